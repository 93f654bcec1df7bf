// Package report describes how a job is going or how it went, and puts that
// into words.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/gomr-project/gomr/task"
)

// Version is the format of a stored Status. Fields may be added within a version.
const Version = 1

// A State is a stage of a job's life.
type State string

// The states.
const (
	Waiting   State = "waiting"
	Running   State = "running"
	Succeeded State = "succeeded"
	Failed    State = "failed"
	Killed    State = "killed"
)

// Done reports whether the job has ended.
func (s State) Done() bool { return s == Succeeded || s == Failed || s == Killed }

// A Status is a job at one moment. A finished job's is stored, as JSON.
type Status struct {
	Version  int           `json:"version"`
	ID       string        `json:"id"`
	Name     string        `json:"name"`
	State    State         `json:"state"`
	Start    time.Time     `json:"start,omitzero"`
	Now      time.Time     `json:"now,omitzero"` // the end, once it is done
	Progress float64       `json:"progress"`
	Maps     Phase         `json:"maps"`
	Reduces  Phase         `json:"reduces"`
	Stages   []Stage       `json:"stages,omitempty"`  // of a flow
	Waiting  string        `json:"waiting,omitempty"` // why tasks are not starting
	Counters task.Counters `json:"counters,omitempty"`
	Failure  *Failure      `json:"failure,omitempty"`
	Retried  *Failure      `json:"retried,omitempty"` // the first attempt that failed
	Skipped  []Failure     `json:"skipped,omitempty"` // tasks that the output lacks
	Advice   []string      `json:"advice,omitempty"`

	// Unknown says that the Failure is the client's: the job may be running, or have succeeded.
	Unknown bool `json:"-"`

	// Unread says why the result of a job that succeeded could not be read.
	Unread string `json:"-"`

	// Only a detailed Status has these.
	Attempts []Attempt         `json:"attempts,omitempty"`
	Settings map[string]string `json:"settings,omitempty"` // secrets hidden
}

// ErrKilled is why a job ends when its user has asked for that.
var ErrKilled = errors.New("the job was killed")

// ErrNewer is matched by the error for a Status in a later format.
var ErrNewer = errors.New("use a newer gomr")

// Parse reads a stored Status.
func Parse(data []byte) (*Status, error) {
	var head struct{ Version int } // alone, since a later format's fields may have other types
	switch err := json.Unmarshal(data, &head); {
	case err != nil:
		return nil, err
	case head.Version > Version:
		return nil, fmt.Errorf("the result is in format %d and this gomr reads format %d: %w",
			head.Version, Version, ErrNewer)
	case head.Version < 1:
		return nil, errors.New("not a gomr job's result")
	}
	s := new(Status)
	if err := json.Unmarshal(data, s); err != nil {
		return nil, err
	}
	return s, nil
}

// A Phase counts the tasks of one kind.
type Phase struct {
	Total    int     `json:"total"`
	Done     int     `json:"done"`
	Running  int     `json:"running"`
	Progress float64 `json:"progress"`
}

// A Stage is one stage of a flow.
type Stage struct {
	Phase
	Name    string    `json:"name"`
	Parents []int     `json:"parents,omitempty"` // indexes into the job's Stages
	Notes   []string  `json:"notes,omitempty"`   // what was chosen for it
	Start   time.Time `json:"start,omitzero"`
	End     time.Time `json:"end,omitzero"`

	RecordsIn   int64 `json:"recordsIn"`
	RecordsOut  int64 `json:"recordsOut"`
	BytesIn     int64 `json:"bytesIn"`
	BytesOut    int64 `json:"bytesOut"`
	MostRecords int64 `json:"mostRecords"` // that one task read
}

// An Attempt is one try at a task.
type Attempt struct {
	Name     string    `json:"name"` // m_000003_0
	Node     string    `json:"node"`
	Worker   string    `json:"worker"`
	Logs     string    `json:"logs,omitempty"` // a URL
	State    string    `json:"state"`
	Start    time.Time `json:"start"`
	End      time.Time `json:"end,omitzero"`
	Progress float64   `json:"progress"`
	Records  int64     `json:"records"` // read
	Status   string    `json:"status,omitempty"`
	Failure  *Failure  `json:"failure,omitempty"`
}

// A HotKey is one of a reducer's largest groups.
type HotKey struct {
	Key     string
	Records int64
}
