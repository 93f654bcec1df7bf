// Package failure turns what goes wrong in a job's code into words for its user.
package failure

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"

	"github.com/gomr-project/gomr/internal/engine/report"
)

// A crash is a panic in a job's code.
type crash struct {
	value any
	stack string
}

func (c *crash) Error() string { return fmt.Sprintf("panic: %v", c.value) }

// Guard calls a job's code, and returns a panic in it as an error.
func Guard(f func() error) (err error) {
	defer func() {
		if v := recover(); v != nil {
			err = &crash{v, stack()}
		}
	}()
	return f()
}

// IsPanic reports whether err came from a panic, whose stack says where.
func IsPanic(err error) bool {
	_, ok := errors.AsType[*crash](err)
	return ok
}

// stack returns the panicking goroutine's frames down to the last one outside
// the engine. If the engine itself panicked, its frames are at the top.
func stack() string {
	pcs := make([]uintptr, 64)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs)])
	var lines []string
	top := true
	for more := true; more && len(lines) < 12; {
		var f runtime.Frame
		f, more = frames.Next()
		if strings.HasPrefix(f.Function, "runtime.") {
			continue
		}
		engine := isEngine(f.File)
		top = top && engine
		if top || !engine {
			lines = append(lines, fmt.Sprintf("%s (%s:%d)", path.Base(f.Function), f.File, f.Line))
		}
	}
	return strings.Join(lines, "\n")
}

// isEngine judges a frame by its file, since an inlined closure is named for its caller.
func isEngine(file string) bool {
	_, here, _, _ := runtime.Caller(0)
	root := path.Join(here, "../../../..")
	dir := path.Dir(file)
	inside := dir == root || dir == root+"/flow" || strings.HasPrefix(dir, root+"/internal/engine/")
	return inside && !strings.HasSuffix(file, "_test.go")
}

// An InputError is an error and the input that was being processed.
type InputError struct {
	Input string
	Err   error
}

func (e *InputError) Error() string { return e.Err.Error() }
func (e *InputError) Unwrap() error { return e.Err }

// Explain takes an error apart for the user. It returns nil for nil.
func Explain(err error) *report.Failure {
	if err == nil {
		return nil
	}
	f := &report.Failure{Cause: report.Clip(err.Error(), 4000)}
	if e, ok := errors.AsType[*InputError](err); ok {
		f.Input = e.Input
	}
	if c, ok := errors.AsType[*crash](err); ok {
		f.Stack = c.stack
	}
	return f
}
