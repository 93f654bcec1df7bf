package local

import (
	"runtime"
	"testing"

	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/files/claim"
)

// A wrong Dead lets a job take the folder of one that is still writing.
func TestJudge(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells when a process started")
	}
	for about, c := range map[string]struct {
		change func(*claim.Owner)
		want   commit.Life
	}{
		"this process":       {func(*claim.Owner) {}, commit.Alive},
		"another machine":    {func(o *claim.Owner) { o.Host, o.Started = "elsewhere", "1" }, commit.Unknown},
		"another container":  {func(o *claim.Owner) { o.Space, o.Started = "other", "1" }, commit.Unknown},
		"its ID used again":  {func(o *claim.Owner) { o.Started = "0" }, commit.Dead},
		"an ID that is free": {func(o *claim.Owner) { o.PID = 1 << 30 }, commit.Dead},
	} {
		o := owner("job")
		c.change(&o)
		if got := Judge(o); got != c.want {
			t.Errorf("%s: got %v, want %v", about, got, c.want)
		}
	}
}
