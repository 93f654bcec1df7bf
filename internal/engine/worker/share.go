package worker

import (
	"context"
	"errors"
	"os"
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
	var children sync.WaitGroup
	for _, id := range protocol.Sharers(c.ID, c.Sharers)[1:] {
		own := c
		own.ID = id
		child, err := StartChild(binary, "", own, os.Stdout, os.Stderr)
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
