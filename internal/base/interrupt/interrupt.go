// Package interrupt lets a program clean up when it is told to end.
package interrupt

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// Context returns a context that ends at Ctrl-C, SIGTERM or SIGHUP. A second
// Ctrl-C or SIGTERM ends the program at once.
func Context() context.Context {
	ctx := context.Background()
	// Under nohup a hang-up must go on meaning nothing. A closing terminal may send
	// it twice, so it is never given back to its default.
	if !signal.Ignored(syscall.SIGHUP) {
		ctx, _ = signal.NotifyContext(ctx, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
}
