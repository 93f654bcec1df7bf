package appmaster

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gomr-project/gomr/internal/runner/appspec"
	"github.com/gomr-project/gomr/yarn"
)

// The wait for a reducer's container starts when the maps end, however long a
// wish for another map's has stood.
func TestWaitStartsAgainWithEachPhase(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := &pool{app: &app{Spec: &appspec.Spec{Queue: "etl"}}}
		task := yarn.Resource{MemoryMB: 1024}
		maps, reduces := []yarn.Ask{{Priority: 1, Resource: task}}, []yarn.Ask{{Priority: 2, Resource: task}}
		roomy := yarn.Response{Headroom: task}
		for i, step := range []struct {
			after   time.Duration
			asks    []yarn.Ask
			resp    yarn.Response
			running int
			want    string
		}{
			{0, maps, roomy, 0, ""},
			{time.Minute, maps, roomy, 1, ""},
			{time.Second, reduces, roomy, 0, ""},
			{5 * time.Second, reduces, roomy, 0, "no node has 1024 MB free"},
			{time.Second, reduces, yarn.Response{}, 0, "queue etl is full"},
			{time.Minute, nil, roomy, 0, ""},
		} {
			time.Sleep(step.after)
			if _, got := p.pace(step.asks, step.resp, step.running); !strings.HasPrefix(got, step.want) ||
				step.want == "" && got != "" {
				t.Errorf("step %d: got %q, want %q", i, got, step.want)
			}
		}
	})
}

func TestPollingIsQuickOnlyWhileAGrantIsLikely(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := &pool{app: &app{Spec: new(appspec.Spec)}}
		asks := []yarn.Ask{{Priority: 1}}
		idle, _ := p.pace(nil, yarn.Response{}, 1)
		fresh, _ := p.pace(asks, yarn.Response{}, 1)
		time.Sleep(time.Minute)
		if stale, _ := p.pace(asks, yarn.Response{}, 1); fresh >= idle || fresh >= stale {
			t.Errorf("the pause is %v with no ask, %v with a new one and %v with an old one", idle, fresh, stale)
		}
	})
}
