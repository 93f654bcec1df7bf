package gomr_test

import (
	"strings"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// The quick paths never encode a record, so they work its size out.
func TestOutputBytesAreTheEncodedSize(t *testing.T) {
	text, err := writable.For[string]()
	if err != nil {
		t.Fatal(err)
	}
	var keys []string
	var size int
	for _, n := range []int{0, 1, 15, 16, 127, 128, 255, 256, 3000, 70000} {
		key := strings.Repeat("k", n)
		encoded, _ := text.Append(nil, key)
		keys, size = append(keys, key), size+len(encoded)+4
	}
	for name, fold := range map[string]func(a, b int32) int32{
		"plain": nil,
		"fold":  func(a, b int32) int32 { return a + b },
	} {
		c, _ := inMemory(t)
		result, err := emitting(func(t *gomr.Task[string, int32]) {
			for _, key := range keys {
				t.Emit(key, 1)
			}
		}, func(r *gomr.Reducer[string, int32]) { r.Fold = fold }).Run(t.Context(), c, true)
		if err != nil {
			t.Fatal(err)
		}
		counts := result.Counters[task.TaskGroup]
		if got, want := counts["MAP_OUTPUT_BYTES"], counts["MAP_INPUT_RECORDS"]*int64(size); got != want || got == 0 {
			t.Errorf("%s: %d bytes, want %d", name, got, want)
		}
	}
}
