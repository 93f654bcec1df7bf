package plan

import "github.com/gomr-project/gomr/task"

// A Stage is tasks that run the same code. A plain job has a stage of maps, and
// usually one of reducers. Stages are joined by edges.
type Stage struct {
	ID    int // counts from 0, so a stage comes after those that it reads
	Name  string
	Kind  Kind
	First int // the Attempt.Task of its first task; the master fills it in

	Inputs  []Input
	Outputs []Edge
	Steps   []Step   // for a flow
	Notes   []string // what was chosen for it, for the user

	Tasks []Task // workers are sent only their own
}

// An Edge is sorted records that some stages write and others read. They lie on
// the disks of the nodes that wrote them.
type Edge struct {
	ID      int
	Parts   int
	Measure bool // its writers report each partition's size
}

// An Input is an edge that a stage reads.
type Input struct {
	Edge int
	From []int // the stages that write it, in the order of their records
}

// A Task is the input of one task.
type Task struct {
	Splits []Split  // are read in turn, and commit together
	Hosts  []string // that have them
	Reads  []Read   // one for each of the stage's Inputs
}

// Length returns the sum of the splits' lengths.
func (t Task) Length() int64 {
	var n int64
	for _, s := range t.Splits {
		n += s.Length
	}
	return n
}

// A Read is some partitions of what some of an edge's writers wrote.
type Read struct {
	Parts   Range
	Writers Range // among the tasks of Input.From, counted straight through
}

// A Range is the numbers from Start up to End.
type Range struct{ Start, End int }

// Len returns how many numbers r holds.
func (r Range) Len() int { return r.End - r.Start }

// A Step is one operator of a flow that runs in a stage. The first step of a stage
// makes its records, and each passes its own on to those in Next.
type Step struct {
	Node   int   // the operator
	Port   int   // which of its inputs the records are
	Inputs []int // indexes into the stage's Inputs that it reads
	Output int   // the index into the stage's Outputs that it writes, for Shuffle and Store
	Tag    int   // if not 0, it sets the names of the step's files apart from other stages'
	Action Action
	Next   []int
}

// An Action is what a Step does.
type Action uint8

// The actions.
const (
	Apply   Action = iota // run the operator
	Shuffle               // sort the records for the operator, which runs in a later stage
	Store                 // keep the operator's own records as they come
	Load                  // read back what Store kept
)

// Written is what one task wrote to one edge.
type Written struct {
	Files int
	Packs int64   // keys with some of their values: between its keys and its records in number
	Sizes []int64 // by partition and before compression, if the edge is measured
}

// A Planner decides a job's stages while it runs. Its answers depend only on the
// calls that it has had, and the journal keeps tasks in the order in which they
// finished. So a new master that replays the journal arrives at the same stages.
type Planner interface {
	// Start returns the first stages.
	Start() (Change, error)
	// Finished takes what each task of a stage wrote to each of its Outputs. The
	// job is done when every stage has finished.
	Finished(stage int, written [][]Written, counters task.Counters) (Change, error)
}

// A Change is a Planner's answer.
type Change struct {
	Stages []*Stage
	Free   []int // stages whose output no other will read
}
