package commit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/files/claim"
)

// A folder is one master's view of an output folder. Each method may be repeated after a fault.
type folder interface {
	uri() string
	// claim makes the job its owner. Of two jobs that try at once, only one succeeds.
	claim(context.Context, claim.Owner) error
	// take fences out the client and earlier masters, and reports whether one of them has sealed it.
	take(context.Context) (sealed bool, err error)
	// attemptDir returns where an attempt writes.
	attemptDir(plan.Attempt) string
	// prepare checks that the winners' files are what their tasks reported. It can be undone.
	prepare(context.Context, map[string]move) error
	// target returns where other committers find a prepared folder, and may add to it.
	target() string
	// seal makes a prepared folder complete for good.
	seal(context.Context) error
	// cleanUp removes the claim of a sealed folder.
	cleanUp(context.Context) error
	// abort removes what the job wrote, unless it is sealed, and nothing of another owner's.
	abort(context.Context) error
}

// A place is what both kinds of folder know.
type place struct {
	plan.Folder
	fs     *fsys.Namespace
	job    string
	master int
	mark   bool // with _SUCCESS
}

func newFolder(p place) folder {
	if p.Store {
		return storeFolder{p}
	}
	return renamedFolder{p}
}

func (f place) uri() string { return f.URI }

func (f place) fail(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("output folder %s: %w", f.URI, err)
}

func (f place) claimError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrExist):
		return exists(f.URI, ": another job has just claimed it")
	}
	return fmt.Errorf("create output folder %s: %w", f.URI, err)
}

// seal seals a folder, and finds out whether that happened if only its answer may have been lost.
func seal(ctx context.Context, f folder) error {
	err := f.seal(ctx)
	if err == nil {
		return nil
	}
	switch sealed, takeErr := f.take(ctx); {
	case errors.Is(takeErr, claim.ErrLost):
		return takeErr
	case sealed:
		return nil
	}
	return err
}

// A move takes a file from an attempt's folder to its final name.
type move struct {
	File
	attempt plan.Attempt
}

// moves returns the winners' files in the folder of that index, by their names.
func moves(winners []Winner, folder int) (map[string]move, error) {
	all := map[string]move{}
	for _, w := range winners {
		for _, file := range w.Files {
			if file.Folder != folder {
				continue
			}
			if _, taken := all[file.Name]; taken {
				return nil, fmt.Errorf("two splits or reducers, one of them in %s, wrote %s: "+
					"put the task's Partition in the name", w.Attempt, file.Name)
			}
			all[file.Name] = move{file, w.Attempt}
		}
	}
	return all, nil
}
