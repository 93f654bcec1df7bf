package jsonl_test

import (
	"strings"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format/jsonl"
	"github.com/gomr-project/gomr/gomrtest"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/writable"
)

type event struct {
	N int `json:"n"`
}

func TestMain(m *testing.M) {
	gomr.Init()
	m.Run()
}

type params struct {
	In, Out string
	MaxBad  float64
}

var copyJob = gomr.Define("copy", func(_ *conf.Config, p params) (*gomr.Job, error) {
	keep := func(t *gomr.Task[writable.Null, event], key writable.Null, e event) error {
		t.Emit(key, e)
		return nil
	}
	return gomr.NewMapJob(gomr.Map(jsonl.Input[event]{MaxBad: p.MaxBad}, keep, p.In), jsonl.Output[event]{}, p.Out), nil
})

// All of one file is bad, and a tenth of the input.
func TestShareIsThatOfTheJob(t *testing.T) {
	files := gomrtest.Files{"in/a": strings.Repeat(`{"n":1}`+"\n", 9), "in/b": "\noops\n"}
	result := gomrtest.Run(t, copyJob, params{"in", "out", 0.1}, files)
	kept := ""
	for name, text := range result.Files {
		if strings.HasPrefix(name, "out/_bad/") {
			kept += text
		}
	}
	if result.Counters.Get("gomr", "BAD_RECORDS") != 1 || !strings.Contains(kept, `in/b","line":2,`) ||
		!strings.HasSuffix(kept, `"record":"oops"}`+"\n") {
		t.Errorf("got %v and %v", result.Files, result.Counters)
	}
}

func TestTooManyBadRecords(t *testing.T) {
	in := ft.File(t, "in", strings.Repeat(`{"n":1}`+"\n", 9)+"oops\n")
	_, err := copyJob.Run(t.Context(), &gomr.Client{Conf: conf.New()}, params{in, t.TempDir() + "/out", 0.09})
	ft.WantError(t, err, "1 input records are bad", "allows 0")
}
