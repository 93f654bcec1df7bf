package meter

import (
	"context"
	"errors"
	"fmt"
	"io"
)

// The counters of bad records, in [Group]. Each record that an input reads earns the
// job its input's MaxBad, in parts of which PerRecord make a whole.
const (
	BadRecords   = "BAD_RECORDS"
	BadAllowance = "BAD_RECORDS_ALLOWED_MILLIONTHS"
	PerRecord    = 1_000_000
)

// BadFolder is where in a job's output its bad records are kept.
const BadFolder = "_bad"

// ErrNoPlace is the error of a job that has nowhere to keep a bad record.
var ErrNoPlace = errors.New("MaxBad needs a job that writes a folder or a table")

// CheckBadRecords refuses a finished stage, by its counters in [Group], if it passed
// over more bad records than its inputs allow.
func CheckBadRecords(counters map[string]int64) error {
	bad, allowed := counters[BadRecords], counters[BadAllowance]/PerRecord
	if bad <= allowed {
		return nil
	}
	return fmt.Errorf("%d input records are bad, and MaxBad allows %d: set it to 0 to see the first, "+
		"or raise it to have them all in the output's folder %s", bad, allowed, BadFolder)
}

// A BadCreator creates a file for an attempt's bad records, which counts if the attempt does.
type BadCreator func(name string) (io.WriteCloser, error)

type badCreatorKey struct{}

// WithBadCreator returns the context of a split's reader in a job that has no output folder.
func WithBadCreator(ctx context.Context, create BadCreator) context.Context {
	return context.WithValue(ctx, badCreatorKey{}, create)
}

// BadCreatorOf returns what was given to [WithBadCreator], or nil.
func BadCreatorOf(ctx context.Context) BadCreator {
	create, _ := ctx.Value(badCreatorKey{}).(BadCreator)
	return create
}
