// Package viewfs joins file systems into one tree by a mount table, as Hadoop's viewfs:// does.
package viewfs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
)

// An FS is a mount table. It implements fsys.FS.
type FS struct {
	targets  *fsys.Namespace
	links    map[string]string // URIs, by mount point
	fallback string            // the URI behind what no link covers, or ""
	home     string
}

// Open is the fsys.Driver for viewfs.
func Open(_ context.Context, c *conf.Config, table string) (fsys.FS, error) {
	table = cmp.Or(table, c.Get(settings.MountTables+"default.name.key", "default"))
	prefix := settings.MountTables + table + "."
	id, err := auth.Current(c)
	if err != nil {
		return nil, err
	}
	v := &FS{
		targets: fsys.New(c),
		links:   map[string]string{},
		home:    path.Join("/", c.Get(prefix+"homedir", "/user"), id.User),
	}
	for key, target := range c.All() {
		setting, ok := strings.CutPrefix(key, prefix)
		if !ok || !strings.HasPrefix(setting, "link") {
			continue
		}
		target = strings.TrimSpace(target)
		if scheme, _, _ := fsys.Split(target); scheme == "" || scheme == "viewfs" {
			return nil, fmt.Errorf("%s: %q is not the full URI of another file system", key, target)
		}
		switch kind, point, _ := strings.Cut(setting, "."); kind {
		case "link":
			v.links[path.Join("/", point)] = target
		case "linkFallback", "linkMergeSlash":
			v.fallback = target
		default:
			return nil, fmt.Errorf("%s: gomr has link, linkFallback and linkMergeSlash, but not %s", key, kind)
		}
	}
	if len(v.links) == 0 && v.fallback == "" {
		return nil, fmt.Errorf("the mount table %q is empty: no property starts with %slink", table, prefix)
	}
	return v, nil
}

// Targets returns the URIs that the table leads to, sorted. A job needs a token for each.
func (v *FS) Targets() []string {
	targets := slices.Collect(maps.Values(v.links))
	if v.fallback != "" {
		targets = append(targets, v.fallback)
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

// Target returns the URI behind a path. It reports false where there is none:
// in the folders that only lead to mount points, and beside them.
func (v *FS) Target(name string) (string, bool) {
	for point := name; ; point = path.Dir(point) {
		if target, ok := v.links[point]; ok {
			return fsys.Join(target, strings.TrimPrefix(name, point)), true
		} else if point == path.Dir(point) {
			break
		}
	}
	if v.fallback == "" || len(v.children(name)) > 0 {
		return "", false
	}
	return fsys.Join(v.fallback, name), true
}

// children returns the names in dir that lead to mount points.
func (v *FS) children(dir string) []string {
	var names []string
	for point := range v.links {
		if rest, ok := strings.CutPrefix(point, strings.TrimSuffix(dir, "/")+"/"); ok && rest != "" {
			name, _, _ := strings.Cut(rest, "/")
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// changeable returns the URI behind a path that may be made, moved or removed.
func (v *FS) changeable(op, name string) (string, error) {
	target, ok := v.Target(name)
	if _, isPoint := v.links[name]; isPoint || !ok {
		return "", &fs.PathError{
			Op:   op,
			Path: name,
			Err:  fmt.Errorf("not below a mount point of the ViewFs table: %w", fs.ErrPermission),
		}
	}
	return target, nil
}

// Close closes the file systems behind the table.
func (v *FS) Close() error { return v.targets.Close() }

// WorkDir implements fsys.FS.
func (v *FS) WorkDir() string { return v.home }

// Open implements fsys.FS.
func (v *FS) Open(ctx context.Context, name string) (fsys.File, error) {
	target, ok := v.Target(name)
	if !ok {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return v.targets.Open(ctx, target)
}

// Create implements fsys.FS.
func (v *FS) Create(ctx context.Context, name string) (io.WriteCloser, error) {
	target, err := v.changeable("create", name)
	if err != nil {
		return nil, err
	}
	return v.targets.Create(ctx, target)
}

// Stat implements fsys.FS.
func (v *FS) Stat(ctx context.Context, name string) (fsys.Info, error) {
	if target, ok := v.Target(name); ok {
		info, err := v.targets.Stat(ctx, target)
		info.Path = name
		return info, err
	}
	if len(v.children(name)) == 0 {
		return fsys.Info{}, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
	}
	return fsys.Info{Path: name, IsDir: true}, nil
}

// List implements fsys.FS.
func (v *FS) List(ctx context.Context, name string) ([]fsys.Info, error) {
	if target, ok := v.Target(name); ok {
		return v.listTarget(ctx, name, target)
	}
	if _, err := v.Stat(ctx, name); err != nil {
		return nil, err
	}
	var infos []fsys.Info
	children := v.children(name)
	for _, child := range children {
		infos = append(infos, fsys.Info{Path: path.Join(name, child), IsDir: true})
	}
	if v.fallback != "" {
		others, err := v.listTarget(ctx, name, fsys.Join(v.fallback, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		infos = append(infos, slices.DeleteFunc(others, func(i fsys.Info) bool {
			return slices.Contains(children, i.Name())
		})...)
	}
	slices.SortFunc(infos, func(a, b fsys.Info) int { return cmp.Compare(a.Path, b.Path) })
	return infos, nil
}

func (v *FS) listTarget(ctx context.Context, name, target string) ([]fsys.Info, error) {
	_, _, inner := fsys.Split(target)
	infos, err := v.targets.List(ctx, target)
	for i, info := range infos {
		_, _, full := fsys.Split(info.Path)
		infos[i].Path = path.Join(name, strings.TrimPrefix(full, path.Clean("/"+inner)))
	}
	return infos, err
}

// MkdirAll implements fsys.FS.
func (v *FS) MkdirAll(ctx context.Context, name string) error {
	if target, ok := v.Target(name); ok {
		return v.targets.MkdirAll(ctx, target)
	} else if len(v.children(name)) > 0 {
		return nil
	}
	_, err := v.changeable("mkdir", name)
	return err
}

// Rename implements fsys.FS.
func (v *FS) Rename(ctx context.Context, from, to string) error {
	source, err := v.changeable("rename", from)
	if err != nil {
		return err
	}
	destination, err := v.changeable("rename", to)
	if err != nil {
		return err
	}
	return v.targets.Rename(ctx, source, destination)
}

// RemoveAll implements fsys.FS.
func (v *FS) RemoveAll(ctx context.Context, name string) error {
	if _, ok := v.Target(name); !ok && len(v.children(name)) == 0 {
		return nil
	}
	target, err := v.changeable("remove", name)
	if err != nil {
		return err
	}
	return v.targets.RemoveAll(ctx, target)
}
