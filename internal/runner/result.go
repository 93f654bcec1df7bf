package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/task"
)

// A result is how a run ended, for a scheduler to read. docs/operating.md describes it.
type result struct {
	Version  int           `json:"version"`
	State    report.State  `json:"state"`
	ID       string        `json:"id,omitempty"`
	Name     string        `json:"name"`
	Counters task.Counters `json:"counters,omitempty"`
	Outputs  []string      `json:"outputs,omitempty"`
	Skipped  int           `json:"skippedTasks,omitempty"`
	Failure  *fault        `json:"failure,omitempty"`
}

type fault struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// refusalOf describes a job that never started.
func refusalOf(name string, err error) result {
	kind := "refused"
	switch {
	case errors.Is(err, fs.ErrExist):
		kind = "exists"
	case errors.Is(err, fs.ErrNotExist):
		kind = "missing"
	}
	return result{Version: 1, State: report.Failed, Name: name, Failure: &fault{kind, err.Error()}}
}

func resultOf(s *report.Status, outputs []string) result {
	r := result{
		Version: 1, State: s.State, ID: s.ID, Name: s.Name, Counters: s.Counters, Outputs: outputs, Skipped: len(s.Skipped),
	}
	if s.Failure == nil {
		return r
	}
	r.Failure = &fault{"job", s.Failure.Error()}
	switch {
	case s.Unknown:
		r.State, r.Failure.Kind = "unknown", "unknown"
	case s.State == report.Killed:
		r.Failure.Kind = "killed"
	case s.Failure.Attempt != "":
		r.Failure.Kind = "task"
	}
	return r
}

// clearResult keeps an earlier run's result from passing for that of one that is killed.
func clearResult(c *conf.Config) error {
	name := settings.ResultFile.Get(c)
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return os.Remove(name)
}

func (r result) save(c *conf.Config) error {
	name := settings.ResultFile.Get(c)
	if name == "" {
		return nil
	}
	data, err := json.Marshal(r)
	if err == nil {
		err = os.WriteFile(name, append(data, '\n'), 0o600) // a failure may quote records
	}
	if err != nil {
		return fmt.Errorf("%s: %w", settings.ResultFile.Key, err)
	}
	return nil
}

func (l *launch) outputs() []string {
	if l.twin != nil {
		return outputsOf(l.twin.Plan())
	}
	return outputsOf(&l.plan.Job)
}

// outputsOf returns the folders that a job writes, those of its tables included.
func outputsOf(p *plan.Job) (outputs []string) {
	if p == nil {
		return nil
	}
	for _, f := range p.Folders {
		outputs = append(outputs, f.URI)
	}
	for key, value := range p.Conf.All() {
		var table struct{ Root string }
		if strings.HasPrefix(key, settings.TableTargets) && json.Unmarshal([]byte(value), &table) == nil {
			outputs = append(outputs, table.Root)
		}
	}
	slices.Sort(outputs)
	return outputs
}
