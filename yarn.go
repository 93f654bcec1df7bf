package gomr

import (
	"context"
	"errors"

	"github.com/gomr-project/gomr/fsys"
	_ "github.com/gomr-project/gomr/internal/mount"
	"github.com/gomr-project/gomr/internal/plan"
)

func startOnYARN(context.Context, *plan.Plan, *fsys.Namespace, string) (running, error) {
	return nil, errors.ErrUnsupported
}
