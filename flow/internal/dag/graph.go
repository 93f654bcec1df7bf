// Package dag cuts a flow's graph of operators into stages, as the flow runs. It
// knows the operators' shapes and the sizes of what finished stages wrote, and
// nothing of records or their types.
//
// A stage begins at a source: an operator that reads files, or what earlier stages
// wrote. It takes in every operator downstream that can handle records as they
// come, and ends in edges for those that cannot. A join is the one operator that
// can go either way, so the stage that would stream through it is planned only once
// its other side is written and measured.
package dag

import "github.com/gomr-project/gomr/task"

// A Kind is the shape of an operator.
type Kind int

// The kinds.
const (
	Read   Kind = iota // a source of files
	Map                // handles the records of its Inputs as they come; with several it is a union
	Write              // a Map that emits nothing, and whose files need names
	Group              // a source that reads its Inputs sorted
	Join               // a Group of two Inputs, or else a Map of one with the other in memory
	Lookup             // a Map of its first Input, with the second in memory
	Round              // in a loop, the last round's result; at first, its Input
	Exit               // the last round's result, whose operator is its Input
)

// A Node is an operator. A Graph lists each after its Inputs.
type Node struct {
	Kind   Kind
	Name   string // such as "join"; empty for a helper of another operator
	Where  string // in the user's code
	Inputs []int
	Loop   *Loop // that it runs in each round of; for an Exit, that it ends

	Source int  // of a Read: an index into the plan's Maps
	Single bool // a Group has one partition

	// A Join can keep an input in memory, or give several tasks a share of it, only
	// if it does not have to tell which records of one side matched nothing.
	Holds, Splits [2]bool
}

// A Loop repeats some Nodes.
type Loop struct {
	Most int
	Done func(task.Counters) bool // may be nil
}

// A Graph is a flow's operators.
type Graph []Node

// ShareSource reports whether two Nodes have one upstream of them both, or are one.
func (g Graph) ShareSource(a, b int) bool {
	upstream := func(n int) []bool {
		marks := make([]bool, len(g))
		marks[n] = true
		for i := n; i >= 0; i-- {
			for _, in := range g[i].Inputs {
				marks[in] = marks[in] || marks[i]
			}
		}
		return marks
	}
	ofA := upstream(a)
	for i, marked := range upstream(b) {
		if marked && ofA[i] {
			return true
		}
	}
	return false
}

// estimates guesses each Node's size from those of the files. They choose only which
// side of a join is written first, and never change while the flow runs.
func (g Graph) estimates(read func(source int) int64) []int64 {
	const groupShrinks = 10
	sizes := make([]int64, len(g))
	for i, n := range g {
		for _, in := range n.Inputs {
			if n.Kind == Map {
				sizes[i] += sizes[in]
			} else {
				sizes[i] = max(sizes[i], sizes[in])
			}
		}
		switch n.Kind {
		case Read:
			sizes[i] = read(n.Source)
		case Group:
			sizes[i] /= groupShrinks
		}
	}
	return sizes
}
