package worker

import (
	"math"
	"testing"
)

func TestParseMemoryLimit(t *testing.T) {
	for text, want := range map[string]int64{
		"512MiB": 512 << 20, "3GiB": 3 << 30, "100": 100, "7B": 7, "off": math.MaxInt64,
		"": -1, "1GB": -1, "-1": -1, "9999999999TiB": -1,
	} {
		if got, ok := parseMemoryLimit(text); ok != (want >= 0) || ok && got != want {
			t.Errorf("%q: %d, %v", text, got, ok)
		}
	}
}
