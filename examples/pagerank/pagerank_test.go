package pagerank_test

import (
	"slices"
	"testing"

	"github.com/gomr-project/gomr/examples/pagerank"
	"github.com/gomr-project/gomr/gomrtest"
)

func TestTwoRounds(t *testing.T) {
	files := gomrtest.Files{"graph": "1\t1000000\t2,3\n2\t1000000\t3\n\n3\t1000000\t1\n4\t1000000\t3\n"}
	result := gomrtest.Run(t, pagerank.Flow, pagerank.Params{Rounds: 2, In: "graph", Out: "out"}, files)
	// The first round gives 1000000, 575000, 2275000 and 150000.
	want := []string{"1\t2083750", "2\t575000", "3\t1191250", "4\t150000"}
	if got := slices.Sorted(slices.Values(result.Lines("out"))); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
