package appspec

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/journal"
	"github.com/gomr-project/gomr/internal/engine/report"
)

// Journal returns the job's journal for the master of that number.
func (s *Spec) Journal(ns *fsys.Namespace, master int) *journal.Journal {
	return &journal.Journal{FS: ns, Dir: fsys.Join(s.Dir, "journal"), Job: s.Plan.ID, Master: master}
}

// StoreResult keeps a finished job's status, whole or not at all.
func (s *Spec) StoreResult(ctx context.Context, ns *fsys.Namespace, master int, status *report.Status) error {
	data, err := json.Marshal(status)
	if err != nil {
		return err
	}
	aside := fsys.Join(s.Dir, fmt.Sprint("result-", master))
	if err := ns.WriteFile(ctx, aside, data); err != nil {
		return err
	}
	if err := ns.MkdirAll(ctx, fsys.Dir(s.Result)); err != nil {
		return err
	}
	return ns.Rename(ctx, aside, s.Result)
}

// ReadResult reads a finished job's status.
func ReadResult(ctx context.Context, ns *fsys.Namespace, name string) (*report.Status, error) {
	data, err := ns.ReadFile(ctx, name)
	if err != nil {
		return nil, err
	}
	status, err := report.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return status, nil
}
