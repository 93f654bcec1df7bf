package journal

import (
	"testing"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
)

func settled(task, n int) Entry {
	return Entry{Records: []*Record{{Attempt: plan.Attempt{Task: task, N: n}}}}
}

func TestSuccessorReadsAllAndFencesTheOldMaster(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	master := func(n int) *Journal { return &Journal{FS: fsys.New(nil), Dir: dir, Job: "job_1_0001", Master: n} }
	if err := master(0).Create(ctx); err != nil {
		t.Fatal(err)
	}
	first := master(1)
	if _, err := first.Take(ctx); err != nil {
		t.Fatal(err)
	}
	for _, e := range []Entry{
		settled(7, 0), {Restart: true}, settled(1, 0), settled(0, 0), settled(1, 1), {Commit: commit.Progress{Begun: true}},
		{},
	} {
		if err := first.Append(ctx, e); err != nil {
			t.Fatal(err)
		}
	}
	past, err := master(2).Take(ctx)
	if err != nil || !past.Commit.Begun {
		t.Fatalf("got %+v, %v", past, err)
	}
	latest := Latest(past.Records)
	if len(latest) != 2 || latest[0].Attempt != (plan.Attempt{}) || latest[1].Attempt != (plan.Attempt{Task: 1, N: 1}) {
		t.Errorf("the latest records are %v", latest)
	}
	if err := first.Append(ctx, Entry{Killed: true}); err == nil {
		t.Error("the old master could still write")
	}
}
