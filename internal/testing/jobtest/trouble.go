package jobtest

import (
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/task"
)

// Trouble adds up each key's numbers in WriteInput's files. In the attempts whose
// names match the setting test.when, such as "m_000001_0$", it does what
// test.trouble says after 100 records or test.keys keys. The name of the job's commit is "commit".
//
//	error, panic, exit, hang, crawl, hog
//	wait  write its process ID and NodeManager's port to test.gate/NAME, and go on once test.gate/open exists
var Trouble = gomr.Define("trouble", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	m := gomr.MapTask(format.KeyValueText{}, func(t *numbers, records *gomr.Records[string, string]) error {
		seen := 0
		for key, value := range records.All() {
			n, err := strconv.ParseInt(value, 10, 64)
			seen++
			if seen == 100 && err == nil {
				err = trouble(t.Env, t.Conf().Get("mapreduce.task.attempt.id", ""))
			}
			if err != nil {
				return err
			}
			t.Emit(key, n)
		}
		return nil
	}, p.In...)
	r := gomr.ReduceTask(func(t *numbers, groups *gomr.Groups[string, int64]) error {
		seen := 0
		after, err := t.Conf().Int("test.keys", 10)
		if err != nil {
			return err
		}
		for key, values := range groups.All() {
			seen++
			if seen == after {
				if err := trouble(t.Env, t.Conf().Get("mapreduce.task.attempt.id", "")); err != nil {
					return err
				}
			}
			t.Emit(key, total(slices.Collect(values.All())))
		}
		return nil
	}, troubledOutput{})
	return gomr.NewJob(m, r, p.Out), nil
})

var attemptPrefix = regexp.MustCompile(`^attempt_[^_]+_[^_]+_`)

// Markup is text that must never be obeyed by a browser or a terminal.
const Markup = "<script>alert(1)</script>\x1b[31m"

func trouble(env *task.Env, name string) error {
	c := env.Conf()
	if !regexp.MustCompile(c.Get("test.when", "^$")).MatchString(name) {
		return nil
	}
	switch c.Get("test.trouble", "") {
	case "error":
		fmt.Fprintln(os.Stderr, "last words", Markup)
		return errors.New("bad record " + Markup)
	case "panic":
		var m map[string]int
		m[name]++ //nolint:staticcheck // that is the trouble
	case "exit":
		fmt.Fprintln(os.Stderr, c.Get("test.words", ""))
		os.Exit(3)
	case "hang":
		time.Sleep(time.Hour)
	case "crawl":
		for env.Context().Err() == nil {
			env.Progress()
			time.Sleep(100 * time.Millisecond)
		}
	case "hog":
		var kept [][]byte
		for range 130 {
			kept = append(kept, slices.Repeat([]byte{1}, 10<<20))
		}
		time.Sleep(time.Minute)
		runtime.KeepAlive(kept)
	case "wait":
		env.SetStatus("waiting " + Markup)
		env.Counter("group "+Markup[:25], "counter "+Markup[:25]).Add(0)
		return wait(env, c.Get("test.gate", ""), attemptPrefix.ReplaceAllString(name, ""))
	}
	return nil
}

func wait(env *task.Env, gate, name string) error {
	ctx, ns := env.Context(), env.FS()
	aside := fsys.Join(path.Dir(gate), fmt.Sprint("gate.", os.Getpid()))
	if err := errors.Join(ns.WriteFile(ctx, aside, fmt.Append(nil, os.Getpid(), " ", os.Getenv("NM_PORT"))),
		ns.MkdirAll(ctx, gate)); err != nil {
		return err
	}
	_ = ns.Rename(ctx, aside, fsys.Join(gate, name)) // a second master's commit has the same name
	for ctx.Err() == nil {
		if _, err := ns.Stat(ctx, fsys.Join(gate, "open")); err == nil {
			break
		}
		env.Progress()
		time.Sleep(100 * time.Millisecond)
	}
	return nil
}

type troubledOutput struct {
	format.TextOutput[string, int64]
}

func (troubledOutput) SetupJob(*task.Env) error      { return nil }
func (troubledOutput) CommitTask(*task.Env) error    { return nil }
func (troubledOutput) AbortTask(*task.Env) error     { return nil }
func (troubledOutput) AbortJob(*task.Env) error      { return nil }
func (troubledOutput) CommitJob(env *task.Env) error { return trouble(env, "commit") }
