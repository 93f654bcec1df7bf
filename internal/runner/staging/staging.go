// Package staging puts what an application needs where YARN can fetch it.
//
// Below yarn.app.mapreduce.am.staging-dir, each user has
//
//	<user>/.staging/<job>/      one application's files, until it ends
//	<user>/.gomr/bin/           binaries by content, shared among applications
//	<user>/.gomr/results/       finished jobs' statuses
//
// all private to that user. The last two are pruned as they age.
package staging

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/files/mount"
	"github.com/gomr-project/gomr/yarn"
)

// Tag marks the applications whose master is gomr's.
const Tag = "gomr"

// Root returns the folder that all users stage in.
func Root(c *conf.Config) string {
	return settings.StagingDir.Get(c)
}

// Dir returns an application's staging folder.
func Dir(c *conf.Config, user string, id yarn.ApplicationID) string {
	return fsys.Join(Root(c), user, ".staging", id.JobID())
}

// Result returns the file that a finished job's status is kept in.
func Result(c *conf.Config, user string, id yarn.ApplicationID) string {
	return fsys.Join(Root(c), user, ".gomr", "results", id.JobID()+".json")
}

// A Stage is one application, before it is submitted.
type Stage struct {
	ID    yarn.ApplicationID
	Dir   string // a full URI
	Nodes []yarn.Node

	conf    *conf.Config
	fs      *fsys.Namespace
	client  *yarn.Client
	largest yarn.Resource
}

// New reserves an application's ID. It writes nothing.
func New(ctx context.Context, c *conf.Config, ns *fsys.Namespace, client *yarn.Client) (s *Stage, err error) {
	s = &Stage{conf: c, fs: ns, client: client}
	if s.ID, s.largest, err = client.NewApplication(ctx); err != nil {
		return nil, err
	}
	if s.Nodes, err = client.Nodes(ctx); err != nil {
		return nil, err
	}
	s.Dir, err = ns.Abs(ctx, Dir(c, client.User(), s.ID))
	return s, err
}

// Fit returns an error if the cluster can never grant a container of that size.
// The keys are the settings that chose it.
func (s *Stage) Fit(r yarn.Resource, memoryKey, coresKey string) error {
	node := 0
	for _, n := range s.Nodes {
		node = max(node, n.Capacity.MemoryMB)
	}
	switch {
	case r.MemoryMB > s.largest.MemoryMB:
		return fmt.Errorf("%s asks for %d MB, and the cluster grants at most %d MB: lower it",
			memoryKey, r.MemoryMB, s.largest.MemoryMB)
	case node > 0 && r.MemoryMB > node: // a cluster with no nodes may be about to grow
		return fmt.Errorf("%s asks for %d MB, and the largest node has %d MB: lower it", memoryKey, r.MemoryMB, node)
	case r.Cores > s.largest.Cores:
		return fmt.Errorf("%s asks for %d cores, and the cluster grants at most %d: lower it",
			coresKey, r.Cores, s.largest.Cores)
	}
	return nil
}

// Create makes the staging folders.
func (s *Stage) Create(ctx context.Context) error {
	staging := fsys.Dir(s.Dir)
	if err := s.fs.MkdirAll(ctx, fsys.Dir(staging)); err != nil {
		return fmt.Errorf("make a staging folder (yarn.app.mapreduce.am.staging-dir says where): %w", err)
	}
	for _, dir := range []string{staging, s.Dir, fsys.Join(fsys.Dir(staging), ".gomr")} {
		if err := s.makePrivate(ctx, dir); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stage) makePrivate(ctx context.Context, dir string) error {
	h, path, err := mount.HDFS(ctx, s.fs, dir)
	if err != nil {
		return err
	}
	if scheme, _, _ := fsys.Split(dir); h == nil && scheme == "file" { // shared by the nodes, one hopes
		return errors.Join(os.MkdirAll(path, 0o700), os.Chmod(path, 0o700))
	} else if h == nil {
		return fmt.Errorf("staging folder %s cannot be made private: put yarn.app.mapreduce.am.staging-dir on HDFS", dir)
	}
	if err := h.MkdirAll(ctx, path, 0o700); err != nil {
		return err
	}
	switch info, err := h.Stat(ctx, path); {
	case err != nil:
		return err
	case info.Owner() != h.User():
		return fmt.Errorf("staging folder %s belongs to %s, not to %s: have it removed, "+
			"or set yarn.app.mapreduce.am.staging-dir", dir, info.Owner(), h.User())
	case info.Mode().Perm() != 0o700:
		return h.Chmod(ctx, path, 0o700)
	}
	return nil
}

// Remove removes the staging folder of an application that was not submitted.
func (s *Stage) Remove(ctx context.Context) error { return s.fs.RemoveAll(ctx, s.Dir) }

// Put stages data.
func (s *Stage) Put(ctx context.Context, name string, data []byte) (yarn.File, error) {
	uri := fsys.Join(s.Dir, name)
	if err := s.fs.WriteFile(ctx, uri, data); err != nil {
		return yarn.File{}, err
	}
	return s.file(ctx, uri, yarn.VisibleToApplication)
}

func (s *Stage) file(ctx context.Context, uri string, v yarn.Visibility) (yarn.File, error) {
	info, err := s.fs.Stat(ctx, uri)
	if err != nil {
		return yarn.File{}, err
	}
	h, path, err := mount.HDFS(ctx, s.fs, uri)
	if h != nil { // the NodeManager may not know the client's mount table
		info.Path = h.URI() + path
	}
	return yarn.File{URI: info.Path, Size: info.Size, ModTime: info.ModTime, Visibility: v}, err
}

var plainName = regexp.MustCompile(`[^a-zA-Z0-9.]`)

// Cache returns the distributed cache by link name. It stages the files that
// are not on HDFS.
func (s *Stage) Cache(ctx context.Context, cache []plan.CacheFile) (map[string]yarn.File, error) {
	files := make([]yarn.File, len(cache))
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(8)
	for i, f := range cache {
		g.Go(func() error {
			var err error
			if files[i], err = s.file(ctx, f.URI, yarn.VisibleToUser); err == nil &&
				!strings.HasPrefix(files[i].URI, "hdfs://") {
				// The name keeps its suffix, which says how to unpack it.
				uri := fsys.Join(s.Dir, "cache", strconv.Itoa(i)+plainName.ReplaceAllString(path.Base(f.URI), "_"))
				if err = s.copy(ctx, f.URI, uri); err == nil {
					files[i], err = s.file(ctx, uri, yarn.VisibleToApplication)
				}
			}
			files[i].Archive = f.Archive
			if err != nil {
				return fmt.Errorf("cache file %s: %w", f.URI, err)
			}
			return nil
		})
	}
	err := g.Wait()
	byLink := map[string]yarn.File{}
	for i, f := range cache {
		byLink[f.Link] = files[i]
	}
	return byLink, err
}

func (s *Stage) copy(ctx context.Context, from, to string) error {
	info, err := s.fs.Stat(ctx, from)
	if err != nil {
		return err
	}
	if info.IsDir {
		entries, err := s.fs.List(ctx, from)
		err = errors.Join(err, s.fs.MkdirAll(ctx, to))
		for i := 0; i < len(entries) && err == nil; i++ {
			err = s.copy(ctx, entries[i].Path, fsys.Join(to, entries[i].Name()))
		}
		return err
	}
	r, err := s.fs.Open(ctx, from)
	if err != nil {
		return err
	}
	defer r.Close()
	return s.write(ctx, to, r)
}

func (s *Stage) write(ctx context.Context, uri string, r io.Reader) error {
	w, err := s.fs.Create(ctx, uri)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, r)
	if err := errors.Join(err, w.Close()); err != nil {
		return err
	}
	return s.replicate(ctx, uri)
}

// replicate spreads a file that every node may fetch at once.
func (s *Stage) replicate(ctx context.Context, uri string) error {
	copies, err := settings.StagedReplication.Read(s.conf)
	if err != nil {
		return err
	}
	h, path, err := mount.HDFS(ctx, s.fs, uri)
	if h == nil {
		return err
	}
	if err := h.SetReplication(ctx, path, copies); err != nil {
		return fmt.Errorf("%s: %w", settings.StagedReplication.Key, err)
	}
	return nil
}
