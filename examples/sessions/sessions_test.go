package sessions_test

import (
	"slices"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/examples/sessions"
	"github.com/gomr-project/gomr/gomrtest"
)

func TestSessions(t *testing.T) {
	files := gomrtest.Files{"clicks": "a\t1800\nb\t5\na\t3601\r\n\na\t0\n"}
	result := gomrtest.Run(t, sessions.Flow, gomr.Paths{In: []string{"clicks"}, Out: "out"}, files)
	want := []string{"a\t0\t1800\t2", "a\t3601\t3601\t1", "b\t5\t5\t1"}
	if got := slices.Sorted(slices.Values(result.Lines("out/all"))); !slices.Equal(got, want) {
		t.Errorf("all: got %q", got)
	}
	if got := result.Lines("out/busiest"); !slices.Equal(got, want) {
		t.Errorf("busiest: got %q", got)
	}
}
