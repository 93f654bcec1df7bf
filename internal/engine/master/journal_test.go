package master

import (
	"reflect"
	"testing"
	"time"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
)

var version1 = entry{
	Records: []*Record{{
		Result: protocol.Result{
			Outputs:    []string{"part-r-00003"},
			Files:      2,
			Spills:     9,
			PeakMemory: 1 << 20,
			HotKeys:    []report.HotKey{{Key: "the", Records: 7}},
		},
		Attempt: plan.Attempt{Kind: plan.ReduceTask, Task: 3, N: 1}, Skipped: &report.Failure{Cause: "bad record"},
		StoreID: "node1:8041", Store: protocol.Store{Node: "node1:8041", Addr: "node1:13562", Worker: true},
		Node: "node1:8041", Worker: "container_1_0001_01_000002",
		Start: time.Unix(1, 0).UTC(), End: time.Unix(2, 0).UTC(), Counts: []Count{{&[2]string{"group", "name"}, 5}},
	}},
	Commit: true, Abort: &report.Failure{Summary: "it failed", Cause: "boom"}, Killed: true,
}

// A gob drops a renamed field in silence. If this fails, raise plan.Version.
func TestJournalOfVersion1Opens(t *testing.T) {
	got, err := (&Journal{FS: fsys.New(nil), Dir: "testdata/journal-v1"}).read(t.Context())
	if err != nil || !reflect.DeepEqual(got, version1) {
		t.Errorf("got %+v, %v", got, err)
	}
}
