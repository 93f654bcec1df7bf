package worker

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/protocol"
)

// RunShared runs all c.Sharers workers of a container, and returns when they have
// stopped. The first runs in this process, since a Go process that only watched the
// others would take a worker's share of the container's virtual memory. So if the
// first fails, or leaves an attempt hung, this process must exit and end them all.
func RunShared(ctx context.Context, c Config, build attempt.Builder) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(".")
	if err != nil {
		return err
	}
	var children sync.WaitGroup
	for _, id := range protocol.Sharers(c.ID, c.Sharers)[1:] {
		own := c
		own.ID = id
		dir, err := linkFolder(entries)
		if err != nil {
			return err
		}
		child, err := StartChild(binary, dir, own, os.Stdout, os.Stderr)
		if err != nil {
			return err
		}
		children.Go(func() {
			exit := child.Wait()
			// If the master cannot be told, it notices that the worker has gone silent.
			if conn, err := protocol.Dial(ctx, c.Master, c.Secret, protocol.Hello{Worker: id, Exit: &exit}); err == nil {
				conn.Close()
			}
		})
	}
	switch err := run(ctx, c, build); {
	case errors.Is(err, errHung):
		return nil
	case err != nil:
		return err
	}
	children.Wait()
	return nil
}

// linkFolder makes a working folder with links to the files that YARN put in this one.
// A task may write files there under fixed names, as it could in a container of its own.
func linkFolder(entries []os.DirEntry) (string, error) {
	dir, err := os.MkdirTemp(".", ".worker")
	if err != nil {
		return "", err
	}
	for _, e := range entries {
		name := filepath.Join(dir, e.Name())
		if e.IsDir() { // YARN's tmp; what it localizes are links
			err = os.Mkdir(name, 0o700)
		} else {
			err = os.Symlink(filepath.Join("..", e.Name()), name)
		}
		if err != nil {
			return "", err
		}
	}
	return dir, nil
}
