package ports

import (
	"net"
	"strings"
	"testing"
)

func TestListen(t *testing.T) {
	l, err := Listen("key", " ")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	_, taken, _ := net.SplitHostPort(l.Addr().String())
	for ranges, want := range map[string]string{
		taken:                     "no free port in key",
		taken + " - " + taken:     "no free port in key",
		"9-1":                     `key has "9-1"`,
		"70000":                   `key has "70000"`,
		taken + ", " + "1 to 9 ,": `key has " 1 to 9"`,
	} {
		if _, err := Listen("key", ranges); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", ranges, err)
		}
	}
}
