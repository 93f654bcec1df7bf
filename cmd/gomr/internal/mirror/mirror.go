// Package mirror makes one tree of files hold what another does, for "gomr sync".
//
// It lists both, plans the steps, and takes them in this order:
//
//  1. Clear the way: remove each _SUCCESS above a change, and make the folders.
//  2. Copy, here or as a job. A file gets its name only when it is whole and checked.
//  3. Join the files that were copied in pieces.
//  4. If nothing has failed, delete, and then copy the _SUCCESS files.
//
// It keeps no state but the target's own files, so a run that was interrupted is
// picked up by the same plan.
package mirror

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/report"
)

// Options are the command's arguments.
type Options struct {
	From, To string

	Delete, SkipTrash bool
	DryRun, Verbose   bool
	Checksum          bool // compare contents even where sizes and times agree
	Preserve          Preserve
	Bandwidth         int64 // in bytes a second, or 0
	PieceSize         int64
	Parallel          int // files or pieces at once, in each process
	Tasks             int
	On                Where
}

// Preserve says which attributes a copy takes from its source.
type Preserve struct{ Owners, Modes, Times bool }

// Where says where the copying is done.
type Where string

// The places.
const (
	Auto   Where = "auto"
	Client Where = "client"
	YARN   Where = "yarn"
)

// A Summary is what a run did, or would do.
type Summary struct {
	Copied, Bytes int64 // Bytes leaves out the pieces that an earlier run had copied
	Same          int64
	Updated       int64 // the files of which only the attributes differed
	Deleted       int64
	Failed        int64
}

// A mirror is one process's part in a run.
type mirror struct {
	Options
	conf     *conf.Config
	names    *fsys.Namespace
	from, to *side
	single   bool          // the source is a file
	limiter  *rate.Limiter // nil if there is no limit
	out, log io.Writer
	tick     func() // shows that bytes are moving

	copied, bytes, same, updated, deleted atomic.Int64

	broken sync.Map // the names of the files of which a piece has failed

	mu       sync.Mutex
	failures []error
}

// burst is the most that is read at once under a limit.
const burst = 64 << 10

func open(ctx context.Context, c *conf.Config, o Options, out, log io.Writer) (_ *mirror, err error) {
	m := &mirror{Options: o, conf: c, out: out, log: log, tick: func() {}}
	own := c.Clone()
	settings.ChecksumMode.Set(own, "COMPOSITE_CRC")
	if settings.TrashInterval.Get(own) <= 0 { // the trash is used even where nobody empties it
		settings.TrashInterval.Set(own, 1)
	}
	m.names = fsys.New(own)
	if o.Bandwidth > 0 {
		m.limiter = rate.NewLimiter(rate.Limit(o.Bandwidth), burst)
	}
	if m.from, err = openSide(ctx, own, m.names, o.From); err == nil {
		m.to, err = openSide(ctx, own, m.names, o.To)
	}
	if err != nil {
		m.names.Close()
		return nil, err
	}
	return m, nil
}

// Run makes o.To hold what o.From does. It goes on past a file that fails, and then returns an error.
func Run(ctx context.Context, c *conf.Config, o Options, out, log io.Writer) (Summary, error) {
	m, err := open(ctx, c, o, out, log)
	if err != nil {
		return Summary{}, err
	}
	defer m.names.Close()
	err = m.run(ctx)
	s := Summary{
		m.copied.Load(), m.bytes.Load(), m.same.Load(), m.updated.Load(), m.deleted.Load(), int64(len(m.failures)),
	}
	switch {
	case ctx.Err() != nil:
		err = errors.New("interrupted: run the same command to go on")
	case err == nil && s.Failed > 0:
		err = fmt.Errorf("%d of the files failed, so nothing more was deleted or marked as complete: "+
			"run the same command to try those again", s.Failed)
	}
	return s, err
}

func (m *mirror) run(ctx context.Context) error {
	if err := m.checkPlace(); err != nil {
		return err
	}
	p, err := m.plan(ctx)
	if err != nil {
		return err
	}
	if m.DryRun {
		m.describePlan(ctx, p)
		return nil
	}
	if err := m.clearWay(ctx, p); err != nil {
		return err
	}
	steps := m.cut(ctx, p)
	if m.isJob(steps) {
		err = m.runJob(ctx, p, steps)
	} else {
		each(ctx, m, steps, m.take)
	}
	if err != nil {
		return err
	}
	each(ctx, m, p.cut, m.join)
	each(ctx, m, p.updates, m.update)
	if len(m.failures) > 0 || ctx.Err() != nil {
		return nil
	}
	each(ctx, m, p.leftovers, m.to.removeLeftover)
	each(ctx, m, p.extra, m.delete)
	for _, marks := range byDepth(p.marks) {
		if len(m.failures) == 0 {
			each(ctx, m, marks, m.mark)
		}
	}
	for _, folders := range byDepth(p.folders) {
		each(ctx, m, folders, m.settleFolder)
	}
	return nil
}

// byDepth groups pairs by the depth of their names, the deepest first.
func byDepth(pairs []*pair) [][]*pair {
	var groups [][]*pair
	for _, p := range pairs {
		depth := len(ancestors(p.Name))
		for len(groups) <= depth {
			groups = append(groups, nil)
		}
		groups[depth] = append(groups[depth], p)
	}
	slices.Reverse(groups)
	return groups
}

// each calls f for the items, several at a time, and notes its failures.
func each[T any](ctx context.Context, m *mirror, items []T, f func(context.Context, T) error) {
	var g errgroup.Group
	g.SetLimit(m.Parallel)
	for _, item := range items {
		if ctx.Err() != nil {
			break
		}
		g.Go(func() error {
			if err := f(ctx, item); err != nil && ctx.Err() == nil {
				m.fail(err)
			}
			return nil
		})
	}
	_ = g.Wait() // none fails
}

func (m *mirror) fail(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.failures = append(m.failures, err)
	fmt.Fprintln(m.log, "gomr:", report.Printable(err.Error()))
}

// say names a change, under --verbose or --dry-run.
func (m *mirror) say(verb, name string) {
	if !m.Verbose && !m.DryRun {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	fmt.Fprintln(m.out, verb, report.Printable(m.to.uri(name)))
}

func (m *mirror) describePlan(ctx context.Context, p *plan) {
	for _, name := range slices.Concat(p.obstacles, p.extra) {
		m.deleted.Add(1)
		m.say("delete", name)
	}
	for _, name := range p.newFolders {
		m.say("mkdir", name)
	}
	files := slices.Concat(p.files, p.marks)
	each(ctx, m, files, m.compare)
	for _, f := range slices.Concat(files, p.updates) {
		switch {
		case f.Verdict == differs:
			m.copied.Add(1)
			m.bytes.Add(f.From.Size)
			m.say("copy", f.Name)
		case m.needsUpdate(f):
			m.updated.Add(1)
			m.say("update", f.Name)
		default:
			m.same.Add(1)
		}
	}
}

// clearWay ends at its first failure, since the copies depend on it.
func (m *mirror) clearWay(ctx context.Context, p *plan) error {
	each(ctx, m, p.unmark, func(ctx context.Context, name string) error { return m.to.remove(ctx, name) })
	if len(m.failures) == p.refused {
		each(ctx, m, p.obstacles, m.delete)
	}
	for _, name := range p.newFolders { // parents come first
		if len(m.failures) > p.refused {
			break
		}
		m.say("mkdir", name)
		if err := m.to.mkdir(ctx, name, p.source.isEmpty(name), m.keepsMode(p.source.entries[name])); err != nil {
			return err
		}
	}
	if len(m.failures) > p.refused {
		return errors.New("nothing was copied")
	}
	return nil
}

func (m *mirror) delete(ctx context.Context, name string) error {
	var trashed string
	if !m.SkipTrash {
		var err error
		if trashed, err = m.to.Trash(ctx, m.to.path(name)); err != nil {
			return fmt.Errorf("move %s to the trash: %w; --skip-trash deletes it for good", m.to.uri(name), err)
		}
	}
	if trashed == "" {
		if err := m.to.RemoveAll(ctx, m.to.path(name)); err != nil {
			return err
		}
	}
	m.deleted.Add(1)
	m.say("delete", name)
	return nil
}

// mark copies a _SUCCESS, which may only have been taken away for the time of the changes below it.
func (m *mirror) mark(ctx context.Context, p *pair) error {
	if !p.Restored {
		return m.take(ctx, step{File: p})
	}
	m.same.Add(1)
	return m.copyWhole(ctx, p)
}

// ancestors returns the folders above a name, the nearest first. The top is "".
func ancestors(name string) []string {
	var dirs []string
	for name != "" {
		if name = path.Dir(name); name == "." {
			name = ""
		}
		dirs = append(dirs, name)
	}
	return dirs
}
