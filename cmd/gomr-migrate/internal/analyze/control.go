package analyze

import (
	"slices"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
)

// This file is the interpreter's control flow. It knows no condition's value, so it takes every way that Java could:
// a loop may run no times, and a try may be left at any point. A world too many costs only a case in the job's
// definition that is never chosen; a world too few would run the wrong classes.

// jumps are the worlds in which a break or a continue has left for one statement.
type jumps struct{ breaks, continues []world }

var loops = []string{"for_statement", "enhanced_for_statement", "while_statement", "do_statement"}

// exec returns the worlds in which a statement completes.
func (in *interpreter) exec(n *syntax.Node, worlds []world) []world {
	if n == nil || worlds == nil || in.Lost != nil { // once lost, every job is marked
		return worlds
	}
	switch {
	case n.Is("if_statement"):
		worlds = in.exec(n.Get("condition"), worlds)
		return in.union(n, in.exec(n.Get("consequence"), worlds), in.exec(n.Get("alternative"), worlds))
	case n.Is(loops...):
		return in.breakable(n, func() []world { return in.loop(n, worlds) })
	case n.Is("switch_expression"):
		return in.breakable(n, func() []world { return in.choose(n, worlds) })
	case n.Is("labeled_statement"):
		return in.breakable(n, func() []world { return in.exec(n.Kid(-1), worlds) })
	case n.Is("break_statement", "continue_statement", "yield_statement"):
		in.jump(n, worlds)
		return nil
	case n.Is("return_statement"):
		for _, w := range worlds {
			in.returned = append(in.returned, in.eval(n.Kid(0), w)...)
		}
		return nil
	case n.Is("throw_statement"):
		return nil
	case n.Is("try_statement", "try_with_resources_statement"):
		return in.try(n, worlds)
	case n.Is("block", "constructor_body", "synchronized_statement", "finally_clause", "switch_block_statement_group",
		"switch_rule"):
		for _, s := range n.Kids {
			worlds = in.exec(s, worlds)
		}
		return worlds
	}
	var after []world
	for _, w := range worlds {
		for _, o := range in.eval(n, w) {
			after = append(after, o.world)
		}
	}
	if in.seen != nil {
		in.seen = in.union(n, in.seen, after)
	}
	return in.union(n, after)
}

// breakable runs a statement that a break may end.
func (in *interpreter) breakable(n *syntax.Node, run func() []world) []world {
	left := new(jumps)
	in.jumped[n] = left
	after := run()
	return in.union(n, after, left.breaks)
}

func (in *interpreter) jump(n *syntax.Node, worlds []world) {
	to := n.Enclosing(loops...)
	if !n.Is("continue_statement") {
		to = n.Enclosing(append([]string{"switch_expression"}, loops...)...)
	}
	if label := n.Kid(0); label != nil && !n.Is("yield_statement") {
		to = n.Enclosing("labeled_statement")
		for to != nil && to.Kid(0).Text != label.Text {
			to = to.Enclosing("labeled_statement")
		}
		if n.Is("continue_statement") {
			to = to.Kid(-1)
		}
	}
	switch left := in.jumped[to]; {
	case left == nil: // not valid Java
	case n.Is("continue_statement"):
		left.continues = append(left.continues, worlds...)
	default:
		left.breaks = append(left.breaks, worlds...)
	}
}

// loop runs a loop until it finds no new world, and returns those in which its condition may end it.
func (in *interpreter) loop(n *syntax.Node, worlds []world) (after []world) {
	for _, part := range append(n.All("init"), n.Get("value")) {
		worlds = in.exec(part, worlds)
	}
	condition := n.Get("condition")
	for turn := range maxTurns {
		known := len(worlds)
		tested := worlds
		if !n.Is("do_statement") {
			tested = in.exec(condition, worlds)
			after = in.union(n, after, tested)
		}
		next := in.exec(n.Get("body"), tested)
		next = in.union(n, next, in.jumped[n].continues)
		for _, update := range n.All("update") {
			next = in.exec(update, next)
		}
		if n.Is("do_statement") {
			next = in.exec(condition, next)
			after = in.union(n, after, next)
		}
		worlds = in.union(n, worlds, next)
		if len(worlds) == known {
			break
		}
		if turn == maxTurns-1 {
			in.Lost = n
		}
	}
	if !n.Is("enhanced_for_statement") && (condition == nil || condition.Is("true")) {
		return nil
	}
	return after
}

// choose runs a switch.
func (in *interpreter) choose(n *syntax.Node, worlds []world) (after []world) {
	worlds = in.exec(n.Get("condition"), worlds)
	var fallen []world
	complete := false
	for _, group := range n.Get("body").Kids {
		complete = complete || slices.ContainsFunc(group.Kids, func(label *syntax.Node) bool { return label.Has("default") })
		fallen = in.exec(group, in.union(n, worlds, fallen))
		if group.Is("switch_rule") {
			after, fallen = append(after, fallen...), nil
		}
	}
	if complete {
		worlds = nil
	}
	return in.union(n, after, fallen, worlds)
}

func (in *interpreter) try(n *syntax.Node, worlds []world) []world {
	outer, returns := in.seen, len(in.returned)
	in.seen = worlds
	after := in.exec(n.Get("body"), in.exec(n.Get("resources"), worlds))
	failed := in.seen
	for _, c := range n.All("catch_clause") {
		after = in.union(n, after, in.exec(c.Get("body"), failed))
	}
	finally := n.Get("finally_clause")
	for _, o := range slices.Clone(in.returned[returns:]) {
		for _, w := range in.exec(finally, []world{o.world}) {
			in.returned = append(in.returned, outcome{w, o.value})
		}
	}
	if finally != nil && in.touchesJobs(finally) {
		after = in.union(n, after, in.seen) // it runs after a jump or an exception too
	}
	if outer != nil {
		outer = in.union(n, outer, in.seen)
	}
	in.seen = outer
	return in.exec(finally, after)
}

// touchesJobs reports whether the code in n may set up or submit a job.
func (in *interpreter) touchesJobs(n *syntax.Node) bool {
	return n.Find(func(call *syntax.Node) bool {
		return isJobCall(in.Entries[call]) || in.relevant[in.Targets[call]]
	}) != nil
}
