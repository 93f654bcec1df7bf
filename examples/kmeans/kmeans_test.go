package kmeans_test

import (
	"slices"
	"testing"

	"github.com/gomr-project/gomr/examples/kmeans"
	"github.com/gomr-project/gomr/gomrtest"
)

func TestTwoClusters(t *testing.T) {
	files := gomrtest.Files{"points": "0,0\n1,1\n2,2\n100,100\n102,104\n"}
	result := gomrtest.Run(t, kmeans.Flow, kmeans.Params{K: 2, In: "points", Out: "out"}, files)
	want := []string{"1.0\t1.0", "101.0\t102.0"}
	if got := slices.Sorted(slices.Values(result.Lines("out"))); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
