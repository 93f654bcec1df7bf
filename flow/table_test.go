package flow_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/flow"
)

// lookUp looks for a key in a table of others, each of which has its place as its value.
func lookUp[K comparable](t *testing.T, key K, stored ...K) string {
	def := define(func(_ *flow.Flow, in data) {
		small := flow.Map(in, func(t *gomr.Task[K, int], _, _ int64) error {
			for i, k := range stored {
				t.Emit(k, i)
			}
			return nil
		})
		flow.Lookup(in, small, func(t *gomr.Task[bool, int], _, _ int64, table *flow.Table[K, int]) error {
			place, ok := table.Get(key)
			t.Emit(ok, place)
			return nil
		}).Write(nil, "out")
	})
	files, _, err := run(t, def, true, map[string]string{"in/a": "1\t1\n"})
	if err != nil {
		return err.Error()
	}
	return folder(files, "out")
}

func TestLookupFindsWhatAJoinWould(t *testing.T) {
	type optional struct{ N *int32 }
	const second, none = "true\t1\n", "false\t0\n"
	d, at := decimal.MustParse, time.Unix(1e9, 0)
	for _, c := range []struct{ name, got, want string }{
		{"scales", lookUp(t, d("1.0"), d("2"), d("1.00"), d("0")), second},
		{"absent", lookUp(t, d("3"), d("2"), d("1.00")), none},
		{"twice", lookUp(t, d("1"), d("1.0"), d("1.00")), "twice"},
		{"zones", lookUp(t, at.In(time.FixedZone("", 3600)), at.Add(1), at), second},
		{"NaN", lookUp(t, math.NaN(), 1, math.NaN()), second},
		{"zeros", lookUp(t, 0, math.Copysign(0, -1), 0), second},
		{"pointers", lookUp(t, optional{new(int32(5))}, optional{}, optional{new(int32(5))}), second},
	} {
		if !strings.Contains(c.got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, c.got, c.want)
		}
	}
}
