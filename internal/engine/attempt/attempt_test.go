package attempt_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/sorter"
)

type code func(*attempt.Attempt) error

func (c code) Run(a *attempt.Attempt) error { return c(a) }
func (code) Outputs() []commit.Output       { return nil }

func newHost(t *testing.T) *attempt.Host {
	c := conf.New()
	settings, err := plan.ReadSettings(c, true)
	if err != nil {
		t.Fatal(err)
	}
	return &attempt.Host{
		Job:    &plan.Job{ID: "job_1_0001", Conf: c, Settings: settings},
		FS:     fsys.New(c),
		Secret: protocol.NewSecret(),
		Node:   "here",
		Dirs:   []string{t.TempDir()},
		Store:  func(int) protocol.Store { return protocol.Store{Node: "here"} },
	}
}

// runMap runs a map that emits its number for each key, and returns where its output is.
func runMap(t *testing.T, h *attempt.Host, number int, keys ...string) protocol.Source {
	id := plan.Attempt{Task: number}
	stage := plan.Stage{Outputs: []plan.Edge{{Parts: 1}}}
	a := attempt.New(t.Context(), h, &protocol.Assignment{Attempt: id, Stage: stage})
	err := a.Run(code(func(a *attempt.Attempt) error {
		c := a.Collect(0, nil, sorter.Options{})
		for _, key := range keys {
			c.Add(0, key, string(rune('0'+number)))
		}
		return nil
	}))
	result, commitErr := a.Commit()
	if err := errors.Join(err, commitErr); err != nil {
		t.Fatal(err)
	}
	return protocol.Source{Attempt: id, Files: result.Written[0].Files}
}

func newReducer(ctx context.Context, h *attempt.Host, sources ...protocol.Source) *attempt.Attempt {
	return attempt.New(ctx, h, &protocol.Assignment{
		Attempt: plan.Attempt{Kind: plan.ReduceTask},
		Stage:   plan.Stage{Kind: plan.ReduceTask, Inputs: []plan.Input{{}}},
		Feeds:   []protocol.Feed{{Parts: plan.Range{End: 1}, Sources: sources}},
	})
}

// reduce returns the attempt's records. Like a user's code, it takes any end for the end.
func reduce(a *attempt.Attempt) (records string, err error) {
	err = a.Run(code(func(a *attempt.Attempt) error {
		m, err := a.Merge(0, 0, nil)
		if err != nil {
			return err
		}
		for key, values, ok := m.Next(); ok; key, values, ok = m.Next() {
			value, _ := sorter.CutValue(values)
			records += key + value + " "
		}
		return nil
	}))
	return records, err
}

func TestValuesKeepTheOrderOfMapsThatFinishOutOfOrder(t *testing.T) {
	h := newHost(t)
	a := newReducer(t.Context(), h, protocol.Source{Pending: true}, runMap(t, h, 1, "b", "a"))
	a.Update([]protocol.Feed{{Sources: []protocol.Source{runMap(t, h, 0, "c", "b")}}})
	if got, err := reduce(a); got != "a1 b0 b1 c0 " || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestDamageIsBlamedOnItsWriter(t *testing.T) {
	h := newHost(t)
	sound, damaged := runMap(t, h, 0, "a"), runMap(t, h, 1, "b")
	names, _ := filepath.Glob(h.Dirs[0] + "/output/*m_000001*/file.out")
	data, err := os.ReadFile(names[0])
	if err != nil {
		t.Fatal(err)
	}
	data[len(data)-1] ^= 1
	if err := os.WriteFile(names[0], data, 0o600); err != nil {
		t.Fatal(err)
	}
	_, err = reduce(newReducer(t.Context(), h, sound, damaged))
	if e, ok := errors.AsType[*attempt.DamageError](err); !ok || e.Task != damaged.Attempt {
		t.Errorf("got %v", err)
	}
}

func TestAttemptFailsThoughItsCodeReturnsNil(t *testing.T) {
	for want, f := range map[string]func(*attempt.Attempt, context.CancelCauseFunc){
		"stopped":  func(_ *attempt.Attempt, cancel context.CancelCauseFunc) { cancel(errors.New("stopped")) },
		"no space": func(a *attempt.Attempt, _ context.CancelCauseFunc) { a.Env().Fail(errors.New("no space")) },
		"oops":     func(*attempt.Attempt, context.CancelCauseFunc) { panic("oops") },
	} {
		h := newHost(t)
		ctx, cancel := context.WithCancelCause(t.Context())
		err := attempt.New(ctx, h, new(protocol.Assignment)).Run(code(func(a *attempt.Attempt) error {
			f(a, cancel)
			return nil
		}))
		cancel(nil)
		left, _ := os.ReadDir(h.Dirs[0])
		if err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("got %v, want %q; left on the disk: %v", err, want, left)
		}
	}
}
