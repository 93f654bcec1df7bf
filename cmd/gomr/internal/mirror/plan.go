package mirror

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/cmd/gomr/internal/volume"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/tablecommit"
)

// A pair is a file or folder of the source, and what the target has under its name.
type pair struct {
	Name     string
	From, To *entry // To is nil if the target has none
	Verdict  verdict
	Restored bool    // it is a _SUCCESS that was the same, and was removed for the time of the run
	Pieces   *pieces // nil if it is copied whole
}

// A verdict is what is known of a pair's contents.
type verdict int

const (
	differs verdict = iota
	unsure
	same
)

// A plan holds names in their order, so parents before children.
type plan struct {
	source, target *tree

	unmark     []string // the target's _SUCCESS files that a change makes untrue
	obstacles  []string // files where the source has folders, and the reverse
	newFolders []string
	files      []*pair // to copy, or to compare first
	cut        []*pair // those of them that go in pieces
	updates    []*pair // whose contents are the same
	leftovers  []string
	extra      []string // the highest of what only the target has
	marks      []*pair
	folders    []*pair
	refused    int // the failures that were found in planning
}

func (m *mirror) plan(ctx context.Context) (*plan, error) {
	if err := m.aim(ctx); err != nil {
		return nil, err
	}
	p := new(plan)
	g, listing := errgroup.WithContext(ctx)
	g.Go(func() (err error) {
		p.source, err = m.from.list(listing, true)
		return err
	})
	g.Go(func() (err error) {
		p.target, err = m.listTarget(listing)
		return err
	})
	if err := g.Wait(); err != nil {
		return nil, err
	}
	if err := m.checkSource(ctx, p.source); err != nil {
		return nil, err
	}
	pairs := m.match(p)
	each(ctx, m, pairs, m.judge)
	if m.Delete {
		p.findExtra()
	}
	p.sort(pairs)
	p.leftovers = slices.Sorted(maps.Keys(p.target.leftovers))
	p.refused = len(m.failures)
	return p, ctx.Err()
}

// aim settles what the target is, and refuses one that overlaps the source.
func (m *mirror) aim(ctx context.Context) error {
	source, err := m.from.stat(ctx, "")
	if err != nil {
		return err
	}
	if source == nil {
		return fmt.Errorf("the source %s does not exist", m.from.uri(""))
	}
	target, err := m.to.stat(ctx, "")
	switch {
	case err != nil:
		return err
	case !source.IsDir && (target != nil && target.IsDir || strings.HasSuffix(m.To, "/")):
		m.to.root = m.to.path(path.Base(m.from.root))
	case source.IsDir && target != nil && !target.IsDir:
		return fmt.Errorf("the source is a folder, and %s is a file: name a folder", m.to.uri(""))
	}
	a, b := strings.TrimSuffix(m.from.realRoot(), "/")+"/", strings.TrimSuffix(m.to.realRoot(), "/")+"/"
	if volume.Same(m.from.Volume, m.to.Volume) && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a)) {
		return fmt.Errorf("%s and %s are the same, or one is inside the other", m.from.uri(""), m.to.uri(""))
	}
	m.single = !source.IsDir
	if m.to.bucket != nil {
		return m.to.bucket.CheckFolder(ctx, path.Dir(m.to.root))
	}
	return nil
}

// listTarget also finds the leftovers of a single file, which lie beside it.
func (m *mirror) listTarget(ctx context.Context) (*tree, error) {
	t, err := m.to.list(ctx, false)
	if err != nil || !m.single {
		return t, err
	}
	dir := path.Dir(m.to.root)
	err = m.to.List(ctx, dir, func(base string, i *volume.Info) bool {
		if strings.HasPrefix(base, leftoverPrefix(m.to.root)) && isLeftover(base) {
			t.leftovers[path.Join(dir, base)] = i.Size
		}
		return true
	})
	if errors.Is(err, fs.ErrNotExist) {
		return t, nil
	}
	return t, err
}

func (m *mirror) checkSource(ctx context.Context, t *tree) error {
	slices.Sort(t.claimed)
	for _, dir := range slices.Compact(t.claimed) {
		if err := claim.RefuseUnfinished(ctx, m.names, m.from.uri(dir)); err != nil {
			return err
		}
		if err := tablecommit.Pending(ctx, m.names, m.from.uri(dir), func(string) bool { return true }); err != nil {
			return err
		}
	}
	for _, e := range t.entries {
		if !e.IsDir {
			return nil
		}
	}
	if m.Delete {
		return fmt.Errorf("the source %s holds no file, so --delete would empty the target: "+
			"if you mean that, use gomr fs -rm", m.from.uri(""))
	}
	return nil
}

// match plans the folders, and returns the pairs of files.
func (m *mirror) match(p *plan) (files []*pair) {
	blocked := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(p.source.entries)) {
		f := &pair{Name: name, From: p.source.entries[name], To: p.target.entries[name]}
		var problem string
		switch {
		case name != "" && blocked[ancestors(name)[0]]:
			blocked[name] = true
			continue
		case f.From.Special:
			problem = m.from.uri(name) + " is a pipe, a device or a link to nothing, and cannot be copied"
		case f.To == nil || f.To.IsDir == f.From.IsDir:
		case m.Delete && name != "":
			p.obstacles, f.To = append(p.obstacles, name), nil
		default:
			problem = m.to.uri(name) + " is a file on one side and a folder on the other: remove it, or use --delete"
		}
		switch {
		case problem != "":
			blocked[name] = true
			m.fail(errors.New(problem))
		case !f.From.IsDir:
			files = append(files, f)
		case f.To == nil:
			p.newFolders = append(p.newFolders, name)
			fallthrough
		default:
			p.folders = append(p.folders, f)
		}
	}
	return files
}

// judge compares a pair of files without reading them.
func (m *mirror) judge(ctx context.Context, p *pair) error {
	if p.To == nil || p.To.Link || p.To.Special || p.To.Size != p.From.Size {
		return nil
	}
	if err := errors.Join(m.from.describe(ctx, p.Name, p.From), m.to.describe(ctx, p.Name, p.To)); err != nil {
		return err
	}
	// An object's own time says only when it was written, which two others may share.
	byTime := !m.Checksum && sameTime(p.From.Time, p.To.Time) && (m.to.bucket == nil || p.To.Stamped)
	if p.From.Size == 0 || p.From.ETag != "" && p.From.ETag == p.To.ETag || byTime {
		p.Verdict = same
	} else {
		p.Verdict = unsure
	}
	return nil
}

// findExtra finds what only the target has. A trash stays, and so do the folders above it.
func (p *plan) findExtra() {
	const trash = ".Trash"
	aboveTrash := map[string]bool{}
	for name := range p.target.entries {
		if path.Base(name) == trash {
			for _, dir := range ancestors(name) {
				aboveTrash[dir] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.target.entries)) {
		if p.source.entries[name] != nil || aboveTrash[name] || slices.Contains(strings.Split(name, "/"), trash) {
			continue
		}
		parent := ancestors(name)[0]
		if e := p.source.entries[parent]; e != nil && e.IsDir || e == nil && aboveTrash[parent] {
			p.extra = append(p.extra, name)
		}
	}
}

// sort puts each pair of files where its verdict has it.
func (p *plan) sort(pairs []*pair) {
	isMark := func(name string) bool { return path.Base(name) == claim.Success }
	changing := map[string]bool{}
	note := func(name string) {
		for _, dir := range ancestors(name) {
			changing[dir] = true
		}
	}
	for _, name := range slices.Concat(p.extra, p.obstacles) {
		note(name)
	}
	for _, f := range pairs {
		if f.Verdict != same && !isMark(f.Name) {
			note(f.Name)
		}
	}
	for _, f := range pairs {
		untrue := isMark(f.Name) && f.To != nil && changing[ancestors(f.Name)[0]]
		switch {
		case untrue:
			p.unmark, f.Restored = append(p.unmark, f.Name), f.Verdict == same
			p.marks = append(p.marks, f)
		case f.Verdict == same:
			p.updates = append(p.updates, f)
		case isMark(f.Name):
			p.marks = append(p.marks, f)
		default:
			p.files = append(p.files, f)
		}
	}
	for _, name := range p.extra {
		if isMark(name) {
			p.obstacles = append(p.obstacles, name)
		}
	}
	p.extra = slices.DeleteFunc(p.extra, isMark)
}
