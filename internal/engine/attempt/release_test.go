package attempt_test

import (
	"errors"
	"testing"

	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
)

func TestAttemptFailsBeforeItOpensItsOutputs(t *testing.T) {
	broken := errors.New("broken")
	a := attempt.New(t.Context(), newHost(t), &protocol.Assignment{Stage: plan.Stage{Outputs: []plan.Edge{{Parts: 1}}}})
	if err := a.Run(code(func(*attempt.Attempt) error { return broken })); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}
