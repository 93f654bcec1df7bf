// Package diff compares the outputs of two jobs, record by record, in bounded memory.
package diff

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/anyrows"
	"github.com/gomr-project/gomr/internal/files/dump"
	"github.com/gomr-project/gomr/internal/files/fileops"
)

// Options says what counts as a difference.
type Options struct {
	// Unordered ignores the order of records, and which file each is in.
	Unordered bool
	// Tolerance is how far two floating-point numbers may be apart, as a share of
	// the larger, or absolutely if both are below 1. Integers must be equal.
	Tolerance float64
	// Limit is how many differences to show before stopping.
	Limit int
	// CSV says how to read CSV that is compared with rows of another format.
	CSV anyrows.CSV
	// Memory is how many bytes to sort in at once.
	Memory int
}

// Compare writes the first differences between two files or folders to w, and
// reports whether there are none. Names that start with _ or . inside a folder are
// skipped, as by a job that reads it.
func Compare(ctx context.Context, w io.Writer, ns *fsys.Namespace, a, b string, o Options) (same bool, err error) {
	c := comparison{Options: o, ctx: ctx, w: w, ns: ns, roots: [2]string{a, b}}
	var files [2]map[string]string
	for i, root := range c.roots {
		files[i] = map[string]string{}
		if err := c.list(root, "", files[i]); err != nil {
			return false, err
		}
	}
	if c.rows, err = c.findRows(files); err != nil {
		return false, err
	}
	if c.rows != nil {
		files = [2]map[string]string{stems(files[0]), stems(files[1])}
	}
	if o.Unordered {
		err = c.unordered(files)
	} else {
		err = c.ordered(files)
	}
	return c.found == 0, cmp.Or(err, c.err)
}

type comparison struct {
	Options
	ctx   context.Context
	w     io.Writer
	ns    *fsys.Namespace
	roots [2]string
	rows  *rows // nil unless the sides are compared as rows
	found int
	err   error // of w
}

// list adds the files below a path by their relative names, which is "" for the root.
func (c *comparison) list(path, name string, files map[string]string) error {
	info, err := c.ns.Stat(c.ctx, path)
	if err != nil || !info.IsDir {
		files[name] = path
		return err
	}
	list, err := fileops.TreeLister(c.ctx, c.ns, info.Path)
	if err != nil {
		return err
	}
	return c.listFolder(list, info.Path, path, name, files)
}

// listFolder is list for a folder, which has a full URI besides the path that the user gave.
func (c *comparison) listFolder(list fileops.Lister, uri, path, name string, files map[string]string) error {
	entries, err := list(c.ctx, uri)
	for _, e := range entries {
		inner, innerName := fsys.Join(path, e.Name()), strings.TrimPrefix(name+"/"+e.Name(), "/")
		switch {
		case err != nil || strings.HasPrefix(e.Name(), "_") || strings.HasPrefix(e.Name(), "."):
		case e.IsDir:
			err = c.listFolder(list, e.Path, inner, innerName, files)
		default:
			files[innerName] = inner
		}
	}
	return err
}

func (c *comparison) records(name string) iter.Seq2[dump.Record, error] {
	if c.rows != nil {
		return c.rows.records(name)
	}
	return dump.Records(c.ctx, c.ns, name)
}

func (c *comparison) done() bool { return c.found >= max(c.Limit, 1) }

func (c *comparison) report(format string, args ...any) {
	_, err := fmt.Fprintf(c.w, format, args...)
	c.found, c.err = c.found+1, cmp.Or(c.err, err)
}

// show quotes a record, so that blanks and control characters can be seen, and
// cuts a long one down to the part around a position.
func show(s string, at int) string {
	const width = 200
	start := max(0, min(at-width/2, len(s)-width))
	end := min(len(s), start+width)
	quoted := strconv.Quote(s[start:end])
	if start > 0 {
		quoted = "..." + quoted
	}
	if end < len(s) {
		quoted += "..."
	}
	return quoted
}

func (c *comparison) ordered(files [2]map[string]string) error {
	all := maps.Clone(files[0])
	maps.Copy(all, files[1])
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch a, b := files[0][name], files[1][name]; {
		case c.done():
		case b == "":
			c.report("only in %s: %q\n", c.roots[0], a)
		case a == "":
			c.report("only in %s: %q\n", c.roots[1], b)
		default:
			if err := c.compareFiles(a, b); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *comparison) compareFiles(a, b string) error {
	nextA, stopA := iter.Pull2(c.records(a))
	defer stopA()
	nextB, stopB := iter.Pull2(c.records(b))
	defer stopB()
	for n := 1; !c.done(); n++ {
		x, errA, moreA := nextA()
		y, errB, moreB := nextB()
		switch err := cmp.Or(errA, errB); {
		case err != nil || !moreA && !moreB:
			return err
		case !moreB:
			c.report("%q ends before record %d\n< %s\n", b, n, show(x.Text, 0))
			return nil
		case !moreA:
			c.report("%q ends before record %d\n> %s\n", a, n, show(y.Text, 0))
			return nil
		case x.Kind != y.Kind:
			c.report("%q and %q are of different kinds\n< %q\n> %q\n", a, b, x.Kind, y.Kind)
			return nil
		case x.Key == y.Key && x.Value == y.Value ||
			c.Tolerance > 0 && near(x.Kind, content(x), content(y), c.Tolerance) && content(x) != content(y):
			continue
		}
		s, t := x.Text, y.Text
		if s == t {
			s, t = x.Key+x.Value, y.Key+y.Value
		}
		at := 0
		for at < min(len(s), len(t)) && s[at] == t[at] {
			at++
		}
		c.report("%q and %q differ at record %d\n< %s\n> %s\n", a, b, n, show(s, at), show(t, at))
	}
	return nil
}

// content returns the text in which numbers are looked for.
func content(r dump.Record) string {
	if r.Kind == "text" {
		return r.Value
	}
	return r.Text
}
