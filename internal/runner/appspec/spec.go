// Package appspec is what a job's client and its master on YARN agree on: the plan
// that one stages for the other, and where the journal and the result lie.
package appspec

import (
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/writable"
	"github.com/gomr-project/gomr/yarn"
)

// The flags that make a job's binary a master, or a worker in a container.
const (
	MasterFlag = "--gomr-master"
	WorkerFlag = "--gomr-container"
)

// Name is the Spec's file, in the staging folder and in the master's.
const Name = "gomr-plan"

// ShuffleService is the NodeManager's server of map output.
const ShuffleService = "mapreduce_shuffle"

// KeptContainers begins the advice of a job that could not use that server.
const KeptContainers = "the job kept its containers to serve map output"

// A Spec is all that the client tells the master.
type Spec struct {
	Plan        plan.Plan
	Secret      protocol.Secret
	Dir, Result string // in the staging area
	User, Queue string
	HistoryURL  string
	Submitted   time.Time
	Nodes       []yarn.Node
	Files       map[string]yarn.File // for every container

	Shared     bool // the master's container has room for a worker
	Registered bool // and was started with ServiceData
	Pin        bool // workers serve map output, whatever the NodeManagers offer
}

// ServiceData registers the job's key with a node's shuffle service.
func (s *Spec) ServiceData() map[string][]byte {
	var id, token writable.Encoder
	id.Text(s.Plan.ID)
	// Java's Token.write
	for _, field := range []string{string(id.Bytes()), string(s.Secret.ShuffleKey()), "mapreduce.job", s.Plan.ID} {
		token.Text(field)
	}
	return map[string][]byte{ShuffleService: token.Bytes()}
}

// Overruled tells the user of the settings for which the site's final values won.
func Overruled(keys []string) []string {
	var notes []string
	for _, key := range keys {
		notes = append(notes, key+" is final on this cluster, so the job's own value for it is ignored")
	}
	return notes
}
