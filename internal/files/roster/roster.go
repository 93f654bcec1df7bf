// Package roster lists the committers that take part in one attempt's commit, or
// in one job's. It is where package format meets the engine: the engine gives an
// output a context that carries a Roster, and format.Enlist adds to it.
package roster

import (
	"context"
	"slices"
	"sync"
)

// A Member is a format.Committer, and its name within the job.
type Member struct {
	Name      string
	Committer any
}

// A Roster is safe for concurrent use. The zero value is empty.
type Roster struct {
	mu      sync.Mutex
	members []Member
	outputs []int
}

type key struct{}

type entry struct {
	roster *Roster
	output int
}

// With returns the context for one of the job's outputs, by its index.
func With(ctx context.Context, r *Roster, output int) context.Context {
	return context.WithValue(ctx, key{}, entry{r, output})
}

// Output returns the index of the output that ctx belongs to, or 0.
func Output(ctx context.Context) int {
	e, _ := ctx.Value(key{}).(entry)
	return e.output
}

// Enlist is Add for the output that ctx belongs to. It reports false if there is none.
func Enlist(ctx context.Context, name string, committer any) (any, bool) {
	e, ok := ctx.Value(key{}).(entry)
	if !ok {
		return nil, false
	}
	e.roster.mu.Lock()
	if !slices.Contains(e.roster.outputs, e.output) {
		e.roster.outputs = append(e.roster.outputs, e.output)
	}
	e.roster.mu.Unlock()
	return e.roster.Add(name, committer), true
}

// Add adds a committer unless its name is taken, and returns the one of that name.
func (r *Roster) Add(name string, committer any) any {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.members {
		if m.Name == name {
			return m.Committer
		}
	}
	r.members = append(r.members, Member{name, committer})
	return committer
}

// Members returns the committers, in the order in which they were added.
func (r *Roster) Members() []Member {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.members)
}

// Outputs returns the indexes of the outputs that have called Enlist.
func (r *Roster) Outputs() []int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.outputs)
}
