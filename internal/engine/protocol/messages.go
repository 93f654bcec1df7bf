package protocol

import (
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/task"
)

// Hello opens every connection.
type Hello struct {
	Version     int    // plan.Version
	Worker      string // empty for a client
	ShufflePort int    // where the worker serves map output, if it does
	Detail      bool   // the client wants one detailed Status
	Exit        *Exit  // the caller is not the Worker, but its parent, who has seen it end
}

// An Exit is how a worker's process ended.
type Exit struct {
	Cause  string
	Stderr string
	Memory bool // it outgrew its container, or seems to have
}

// ExitedEarly is the cause for a worker that exits with status 0 unasked.
const ExitedEarly = "its worker exited with status 0: return from a task, never call os.Exit"

// Within separates a container's ID from the number of a worker that shares it.
const Within = "+"

// Container returns the container that a worker on YARN is in.
func Container(worker string) string {
	id, _, _ := strings.Cut(worker, Within)
	return id
}

// Sharers returns the IDs of a container's n workers. The first has the container's own.
func Sharers(container string, n int) []string {
	ids := []string{container}
	for i := 2; i <= n; i++ {
		ids = append(ids, container+Within+strconv.Itoa(i))
	}
	return ids
}

// Welcome is the master's answer to a worker's Hello.
type Welcome struct {
	Job     *plan.Job
	DataKey Secret // for spills and map output; it is only ever in memory
}

// An Order tells a worker what to do.
type Order struct {
	Stores []Store // more of the job's stores, which Sources refer to by their places

	// At most one of the rest is set.
	Run     *Assignment
	Update  []Feed         // Sources that replace those of the same tasks in the running attempt
	Commit  bool           // the running attempt
	Cancel  bool           // the running attempt, which is waiting for its input
	Free    []plan.Attempt // remove their output from this node's disks
	Discard []int          // free these partitions of all the map output on this node's disks
	Stop    bool
}

// An Assignment is an attempt and its input.
type Assignment struct {
	Attempt plan.Attempt
	Stage   plan.Stage
	Dirs    []string // where it writes, for each of the job's folders
	Splits  []plan.Split
	Feeds   []Feed // one for each of the stage's Inputs
	Width   int    // how many tasks the stage has
}

// A Feed is what an attempt reads of an edge.
type Feed struct {
	Edge    int
	Parts   plan.Range
	Sources []Source // in the order of their records
}

// A Source is where one task's records of an edge are.
type Source struct {
	Attempt plan.Attempt
	Pending bool // the task has yet to finish, and an Update will follow
	Files   int
	Store   int
}

// A Store is a server of map output.
type Store struct {
	Node   string // a task on this node reads the disk instead
	Addr   string
	Worker bool // it is a worker, not a NodeManager
}

// A State is how far an attempt has come.
type State int

// The states.
const (
	Working State = iota
	Finished
	Committed
	Failed
)

// A Report is an attempt's state. Workers send one at each State and in between.
type Report struct {
	Attempt  plan.Attempt
	State    State
	Progress float64
	Activity int64 // changes while the attempt is alive
	Status   string
	Counters task.Counters
	Enlisted []int // as in commit.Message

	Fetched    bool        // it has all of its Feeds
	Complaints []Complaint // since the last Report

	Result  Result          // once Committed
	Failure *report.Failure // once Failed
	Damaged []plan.Attempt  // the tasks whose output it failed to read
}

// A Complaint says that an attempt cannot fetch some tasks' output from one store.
// The attempt keeps what it has, and goes on waiting.
type Complaint struct {
	Trouble Trouble
	Tasks   []plan.Attempt
	Cause   string
}

// A Trouble is why output cannot be fetched.
type Trouble int

// All but Gone are reported again for as long as they last.
const (
	Gone        Trouble = iota // the store says that it does not have it
	Unreachable                // the store does not answer
	Isolated                   // nor does any other, and the attempt has tried several
	Busy                       // the store says to try later
)

// A Result is what a finished attempt made.
type Result struct {
	commit.Message
	Written    []plan.Written // for each of the stage's Outputs
	Rewritten  int            // its spills, if there were so many that it had to merge them
	PeakMemory int64
	HotKeys    []report.HotKey
}
