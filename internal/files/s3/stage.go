package s3

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/paths"
)

// A Stage is an attempt's folder. A file that is created below it becomes an [Upload] that
// stays pending at its final path, and only the upload's note lies in the folder. A Stage
// travels in a context, so it takes the files of every format.
type Stage struct {
	bucket, dir string
	final       func(name string) string
	outer       *Stage

	mu      sync.Mutex
	uploads map[string]*Upload // that are closed, by their names in dir
}

type stageKey struct{}

// WithStage makes the folder at a full URI a Stage, whose files are to get the paths that
// final gives for their names in it. It has no effect on another kind of file system.
func WithStage(ctx context.Context, uri string, final func(name string) string) (context.Context, *Stage) {
	_, bucket, dir := fsys.Split(uri)
	s := &Stage{bucket: bucket, dir: dir, final: final, uploads: map[string]*Upload{}}
	s.outer, _ = ctx.Value(stageKey{}).(*Stage)
	return context.WithValue(ctx, stageKey{}, s), s
}

// stageOf returns the Stage that is or holds a path, or nil.
func (b *Bucket) stageOf(ctx context.Context, name string) *Stage {
	s, _ := ctx.Value(stageKey{}).(*Stage)
	for s != nil && (s.bucket != b.name || !paths.Within(name, s.dir)) {
		s = s.outer
	}
	return s
}

func (s *Stage) relative(name string) string { return strings.TrimPrefix(name, s.dir+"/") }

func (s *Stage) begin(ctx context.Context, b *Bucket, name string) (*Upload, error) {
	return b.Begin(ctx, Upload{Path: s.final(s.relative(name)), Note: NoteIn(s.dir)}, nil)
}

func (s *Stage) add(name string, u *Upload) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.uploads[s.relative(name)] = u
}

// cut forgets the files at or below a path. Their notes stay, and so their uploads end with the job.
func (s *Stage) cut(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.uploads, func(file string, _ *Upload) bool { return paths.Within(s.dir+"/"+file, name) })
}

// Uploads returns the files that were written and closed, by their names in the folder.
func (s *Stage) Uploads() map[string]*Upload {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.uploads)
}

// Adopt gives an upload to each object that reached the folder by other means, as from a
// Streaming command. The store copies those.
func (s *Stage) Adopt(ctx context.Context, b *Bucket) error {
	objects, err := b.Tree(ctx, s.dir)
	if err != nil {
		return err
	}
	return Each(ctx, objects, func(ctx context.Context, o Object) error {
		if o.IsDir() || IsNote(o.Path) {
			return nil
		}
		u, err := s.begin(ctx, b, o.Path)
		if err != nil {
			return err
		}
		if err := b.copyParts(ctx, o, u); err != nil {
			return err
		}
		s.add(o.Path, u)
		return nil
	})
}

var errStaged = errors.New("on an object store, a task's output can be neither read nor renamed before the job " +
	"commits: write it once, under its final name")

func (b *Bucket) refuseStaged(ctx context.Context, op, name string) error {
	s := b.stageOf(ctx, name)
	if s == nil {
		return nil
	}
	for file := range s.Uploads() {
		if paths.Within(s.dir+"/"+file, name) {
			return b.fail(op, name, errStaged)
		}
	}
	return nil
}
