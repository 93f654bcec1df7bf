package yarnclient

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/yarn"
)

func TestResultOfALaterFormatIsNotGuessed(t *testing.T) {
	j := &Job{fs: fsys.New(nil), result: filepath.Join(t.TempDir(), "result")}
	if err := os.WriteFile(j.result, []byte(`{"version":2}`), 0o666); err != nil {
		t.Fatal(err)
	}
	s := j.conclude(t.Context(), yarn.Report{State: yarn.StateFinished, Outcome: yarn.Succeeded}, false)
	if !s.Unknown || !strings.Contains(s.Failure.Error(), "format 2 and this gomr reads format 1") {
		t.Errorf("got %+v", s)
	}
}
