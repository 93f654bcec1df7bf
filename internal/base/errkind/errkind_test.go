package errkind

import (
	"errors"
	"io/fs"
	"testing"
)

func TestErrorfMatchesItsKindAndKeepsItsWords(t *testing.T) {
	err := Errorf(fs.ErrNotExist, "there is no queue %q", "etl")
	if !errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist) || err.Error() != `there is no queue "etl"` {
		t.Errorf("got %#v", err)
	}
}
