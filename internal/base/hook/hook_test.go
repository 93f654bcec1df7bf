package hook_test

import (
	"testing"

	"github.com/gomr-project/gomr/internal/base/hook"
)

type (
	name  = hook.Field[string]
	owner struct {
		name
		size int
	}
)

func TestWithLeavesTheOriginal(t *testing.T) {
	first := &owner{size: 3}
	hook.Set(first, "first")
	second := hook.With(first, "second")
	if hook.Get(first) != "first" || hook.Get(second) != "second" || second.size != 3 {
		t.Errorf("got %v and %v", first, second)
	}
}
