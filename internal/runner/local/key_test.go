package local

import "testing"

func TestKeyHasOneHolder(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	release, err := HoldKey("a")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := HoldKey("a"); err == nil {
		t.Error("a key was held twice")
	}
	if _, err := HoldKey("b"); err != nil {
		t.Error(err)
	}
	release()
	if _, err := HoldKey("a"); err != nil {
		t.Error(err)
	}
}
