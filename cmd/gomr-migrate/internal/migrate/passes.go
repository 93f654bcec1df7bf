package migrate

import (
	"slices"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/emit"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

const (
	maxWalks  = 40 // for the facts to settle
	maxRounds = 8  // of marking what fails the checks
)

const unsettledHint = "the translator could not settle this program's types, so trust none of its output; " +
	"declare exact classes in place of Object, Writable and raw collections, rewrite what else is marked, " +
	"and translate again"

// A pipeline runs the passes over one program.
type pipeline struct {
	main       *types.Method
	translator *emit.Translator
	facts      *analyze.Facts
	compiles   bool // the last draft has passed the type check
}

func newPipeline(main *types.Method) *pipeline {
	return &pipeline{main: main, translator: emit.New(main), facts: analyze.NoFacts()}
}

// run returns the finished draft. What fails a check of the whole program is marked, which changes the flow of
// values, so the facts must settle again.
func (p *pipeline) run() *emit.Draft {
	p.settle(false)
	for round := 1; ; round++ {
		d, settled := p.settle(true)
		if !settled {
			p.compiles = p.translator.Verify(d.Files()) == nil
			d.Obstacles = append(d.Obstacles, syntax.Obstacle{Node: p.main.Node, Hint: unsettledHint})
			return d
		}
		shared := d.Usage.CheckStatics(p.main)
		if round < maxRounds && p.translator.MarkAll(shared) {
			continue
		}
		broken := p.translator.Verify(d.Files())
		if round < maxRounds && p.translator.MarkAll(broken) {
			continue
		}
		p.compiles = broken == nil
		d.Obstacles = slices.Concat(d.Obstacles, shared, broken)
		return d
	}
}

// settle finds the fixed point of the facts, and returns the draft that goes by them.
//
// Types and flows depend on each other: which method x.toString() calls, and so what the program reaches, follows from
// the classes that flow into x. So each walk is analyzed, and the next goes by the result, until that stays the same.
func (p *pipeline) settle(strict bool) (d *emit.Draft, settled bool) {
	for n := range maxWalks {
		d = p.translator.Write(p.facts, strict)
		cautious := n > maxWalks/2
		marked := false
		if cautious && strict {
			// A marked statement hides the values that it moves, which may be the very reason for its mark.
			marked = p.translator.MarkAll(d.Obstacles)
		}
		var changed bool
		p.facts, changed = analyze.Conclude(d.Usage, p.main, p.facts, cautious)
		if !changed && !d.Revised && !marked {
			return d, true
		}
	}
	return d, false
}
