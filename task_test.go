package gomr_test

import (
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/gomrtest"
)

func TestPipeHandsOnACopy(t *testing.T) {
	spoil := func(t *gomr.Task[string, string], key string, value []byte) error {
		t.Emit(key, string(value))
		value[0] = '!'
		return nil
	}
	twice := func(t *gomr.Task[string, string], key, line string) error {
		piped, value := gomr.Pipe(t, spoil), []byte(line)
		piped.Emit(key, value)
		piped.Emit(key, value)
		return nil
	}
	if got := gomrtest.Map(t, twice, "k", "v"); len(got) != 2 || got[1].Value != "v" {
		t.Errorf("got %v", got)
	}
}
