// Package ledger keeps track of the files that a task writes below its output
// folders, so that the commit can tell if one of them has gone or been cut. A
// Ledger travels in a context, so it sees the files of every format.
package ledger

import (
	"context"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/gomr-project/gomr/internal/base/paths"
)

// A File is what was written under one name.
type File struct {
	Size   int64
	Closed bool // with no error
	Shared bool // it was created again while it was open
}

// A Ledger is safe for concurrent use. A nil Ledger keeps track of nothing.
type Ledger struct {
	dirs []string

	mu    sync.Mutex
	files map[string]*File // by URI
}

// New returns a Ledger of the files below dirs, which are full URIs.
func New(dirs ...string) *Ledger { return &Ledger{dirs: dirs, files: map[string]*File{}} }

type key struct{}

// With returns a context that carries l.
func With(ctx context.Context, l *Ledger) context.Context { return context.WithValue(ctx, key{}, l) }

// From returns the context's Ledger, or nil.
func From(ctx context.Context) *Ledger {
	l, _ := ctx.Value(key{}).(*Ledger)
	return l
}

func (l *Ledger) covers(uri string) bool {
	return l != nil && slices.ContainsFunc(l.dirs, func(dir string) bool { return paths.Within(uri, dir) })
}

// Created notes a new file, and returns the writer to use in place of w.
func (l *Ledger) Created(uri string, w io.WriteCloser) io.WriteCloser {
	if !l.covers(uri) {
		return w
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if open := l.files[uri]; open != nil && !open.Closed {
		open.Shared = true
		return w
	}
	l.files[uri] = new(File)
	return &writer{w, l, l.files[uri]}
}

// Renamed notes that a file or folder has moved.
func (l *Ledger) Renamed(from, to string) {
	for uri, f := range l.cut(from) {
		if l.covers(to) {
			l.mu.Lock()
			l.files[to+uri[len(from):]] = f
			l.mu.Unlock()
		}
	}
}

// Removed notes that the task has removed a file or folder on purpose.
func (l *Ledger) Removed(uri string) { l.cut(uri) }

// cut takes the files at or below uri out of the Ledger.
func (l *Ledger) cut(uri string) map[string]*File {
	if !l.covers(uri) {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	cut := map[string]*File{}
	maps.DeleteFunc(l.files, func(name string, f *File) bool {
		if paths.Within(name, uri) {
			cut[name] = f
		}
		return cut[name] != nil
	})
	return cut
}

// Files returns the files by their URIs.
func (l *Ledger) Files() map[string]File {
	l.mu.Lock()
	defer l.mu.Unlock()
	files := make(map[string]File, len(l.files))
	for uri, f := range l.files {
		files[uri] = *f
	}
	return files
}

type writer struct {
	w      io.WriteCloser
	ledger *Ledger
	file   *File
}

func (w *writer) Write(p []byte) (int, error) {
	n, err := w.w.Write(p)
	w.ledger.mu.Lock()
	defer w.ledger.mu.Unlock()
	w.file.Size += int64(n)
	return n, err
}

func (w *writer) Close() error {
	err := w.w.Close()
	w.ledger.mu.Lock()
	defer w.ledger.mu.Unlock()
	w.file.Closed = w.file.Closed || err == nil // closing twice is an error, and a harmless one
	return err
}
