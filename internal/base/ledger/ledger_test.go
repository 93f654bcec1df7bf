package ledger

import (
	"io"
	"maps"
	"testing"
)

type discard struct{ io.Writer }

func (discard) Close() error { return nil }

func TestLedger(t *testing.T) {
	l := New("file:/out")
	create := func(uri string) io.WriteCloser { return l.Created(uri, discard{io.Discard}) }
	w := create("file:/out/tmp/a")
	if _, err := io.WriteString(w, "abc"); err != nil {
		t.Fatal(err)
	}
	w.Close()
	l.Renamed("file:/out/tmp", "file:/out/kept")
	create("file:/out/twice")
	create("file:/out/twice")
	create("file:/out/gone/b")
	l.Removed("file:/out/gone")
	create("file:/outside")
	want := map[string]File{"file:/out/kept/a": {Size: 3, Closed: true}, "file:/out/twice": {Shared: true}}
	if got := l.Files(); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
