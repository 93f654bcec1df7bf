package fsys

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
)

// maxAlternatives bounds the paths that braces with slashes may stand for.
const maxAlternatives = 100_000

// Glob returns the files and folders that match a pattern in Hadoop's syntax,
// sorted by path: * ? [a-z] [^a] [!a] {a,b} and \ to escape. No wildcard
// crosses a slash. A name without wildcards that does not exist gives an error
// that matches [fs.ErrNotExist]; a pattern that matches nothing gives none.
func (ns *Namespace) Glob(ctx context.Context, pattern string) ([]Info, error) {
	if !doublestar.ValidatePattern(pattern) {
		return nil, fmt.Errorf(`illegal file pattern %s: close each [ and {, or escape it with \`, pattern)
	}
	f, root, err := ns.resolve(ctx, pattern)
	if err != nil {
		return nil, err
	}
	// The working folder's own name is no pattern.
	if rel := parse(pattern).path; !path.IsAbs(rel) {
		_, wd, err := ns.resolve(ctx, ".")
		if err != nil {
			return nil, err
		}
		root.path = special.ReplaceAllString(wd.path, `\$0`) + "/" + rel
	}
	patterns, err := expand(root.path)
	if err != nil {
		return nil, err
	}
	var matches []Info
	for _, p := range patterns {
		found, err := walk(ctx, f, "/", strings.Split(path.Clean(p), "/")[1:])
		if err != nil {
			return nil, err
		}
		matches = append(matches, found...)
	}
	if len(matches) == 0 && !hasWildcard(root.path) {
		return nil, &fs.PathError{Op: "stat", Path: root.at(path.Clean(unescape(root.path))).String(), Err: fs.ErrNotExist}
	}
	for i := range matches {
		matches[i].Path = root.at(matches[i].Path).String()
	}
	slices.SortStableFunc(matches, func(a, b Info) int { return strings.Compare(a.Path, b.Path) })
	return matches, nil
}

var (
	special = regexp.MustCompile(`[\\*?\[\]{}]`)
	escaped = regexp.MustCompile(`(?s)\\(.)`)
)

func unescape(s string) string { return escaped.ReplaceAllString(s, "$1") }

func hasWildcard(s string) bool { return strings.ContainsAny(escaped.ReplaceAllString(s, ""), "*?[{") }

// A prefixLister lists a whole tree for the price of one folder, as an object store does.
type prefixLister interface {
	// Snapshot returns an FS whose Stat and List know, without asking again, all that
	// lies at or below those entries of dir whose names begin with head.
	Snapshot(ctx context.Context, dir, head string) (FS, error)
}

// walk returns what matches the pattern's remaining elements below dir.
func walk(ctx context.Context, f FS, dir string, elems []string) ([]Info, error) {
	for len(elems) > 0 && !hasWildcard(elems[0]) {
		dir, elems = path.Join(dir, unescape(elems[0])), elems[1:]
	}
	if store, ok := f.(prefixLister); ok && len(elems) > 1 {
		head := elems[0][:strings.IndexAny(elems[0], `\*?[{`)]
		var err error
		if f, err = store.Snapshot(ctx, dir, head); err != nil {
			return nil, err
		}
	}
	self, err := f.Stat(ctx, dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return nil, nil
	case err != nil:
		return nil, err
	case self.IsDir && len(elems) == 0:
		self.Path = dir
		return []Info{self}, nil
	case !self.IsDir && len(elems) > 0:
		return nil, nil
	}
	entries, err := f.List(ctx, dir)
	if err != nil || !self.IsDir { // a file is listed for its block locations
		return entries, err
	}
	var matches []Info
	for _, e := range entries {
		switch {
		case !doublestar.MatchUnvalidated(elems[0], e.Name()):
		case len(elems) == 1:
			matches = append(matches, e)
		case e.Dangling && !strings.HasPrefix(e.Name(), "."): // it may have led to a folder with matches
			return nil, fmt.Errorf("%s is a symbolic link whose target is missing", e.Path)
		case e.IsDir:
			below, err := walk(ctx, f, e.Path, elems[1:])
			if err != nil {
				return nil, err
			}
			matches = append(matches, below...)
		}
	}
	return matches, nil
}

// expand multiplies out the braces that hold a slash, since the rest of the
// matching goes one path element at a time.
func expand(pattern string) ([]string, error) {
	var done []string
	for todo := []string{pattern}; len(todo) > 0; {
		p := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		cuts := slashBraces(p)
		if cuts == nil {
			done = append(done, p)
		}
		for i := 1; i < len(cuts); i++ {
			todo = append(todo, p[:cuts[0]]+p[cuts[i-1]+1:cuts[i]]+p[cuts[len(cuts)-1]+1:])
		}
		if len(done)+len(todo) > maxAlternatives {
			return nil, fmt.Errorf("file pattern %s stands for more than %d paths: use fewer braces", pattern, maxAlternatives)
		}
	}
	return done, nil
}

// slashBraces finds the first outer pair of braces that holds a slash, and
// returns the offsets of its {, its commas and its }.
func slashBraces(p string) []int {
	var cuts []int
	for i, depth := 0, 0; i < len(p); i++ {
		switch c := p[i]; {
		case c == '\\':
			i++
		case c == '{':
			depth++
			if depth == 1 {
				cuts = []int{i}
			}
		case c == ',' && depth == 1:
			cuts = append(cuts, i)
		case c == '}' && depth > 0:
			depth--
			if depth == 0 && strings.Contains(p[cuts[0]:i], "/") {
				return append(cuts, i)
			}
		}
	}
	return nil
}
