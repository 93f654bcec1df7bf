package rpc

import (
	"context"
	"sync"
)

type noticeKey struct{}

// WithNotices returns a context whose calls tell notify when they begin a long wait. Each text is told once.
func WithNotices(ctx context.Context, notify func(text string)) context.Context {
	var told sync.Map
	return context.WithValue(ctx, noticeKey{}, func(text string) {
		if _, again := told.LoadOrStore(text, true); !again {
			notify(text)
		}
	})
}

// Notify tells the user why a call is waiting, if ctx came from [WithNotices].
func Notify(ctx context.Context, text string) {
	if notify, ok := ctx.Value(noticeKey{}).(func(string)); ok {
		notify(text)
	}
}
