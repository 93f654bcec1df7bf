package appspec

import (
	"testing"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/report"
)

// Results that a release has stored must always open.
func TestResultOfVersion1Opens(t *testing.T) {
	s, err := ReadResult(t.Context(), fsys.New(nil), "testdata/result-v1.json")
	if err != nil || s.State != report.Failed || s.Maps.Done != 1 || s.Counters.Get("g", "n") != 7 ||
		s.Failure.Cause != "boom" || s.Attempts[0].Start.Year() != 2026 {
		t.Errorf("got %+v, %v", s, err)
	}
}
