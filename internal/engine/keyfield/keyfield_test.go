package keyfield_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/engine/keyfield"
	"github.com/gomr-project/gomr/internal/testing/formattest/peer"
	"github.com/gomr-project/gomr/writable"
)

var padded = regexp.MustCompile(`(^|,)01(,|$)`)

func TestAgainstHadoop(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pick := func(list ...string) string { return list[r.IntN(len(list))] }
	var cases [][]string
	var input strings.Builder
	for i := range 6000 {
		options := pick("", "-r", "-k1,1", "-k 2", "-k2,2r -k1", "-k1.2,2.1", "-k2.2,3 -r -k1,1", "-k3,3 -k1.1,1.2", "-k1,9",
			"-rn")
		separator, field := pick(",", "\t", "::"), func() string { return pick("", "a", "b", "ab", "é", "😀", "10", "9") }
		if i%2 == 0 {
			options, separator = pick("-k1,1n", "-k2,2nr -k1,1n", "-n -k2,2 -k3,3r", "-nr -k3,3"), ","
			field = func() string {
				return pick("", "-") + pick("0", "00", "1", "01", "9", "10", "12",
					"123456789012345678901") + pick("", "", ".0", ".5", ".50", ".05", ".51")
			}
		}
		key := func() string { return strings.Join([]string{field(), field(), field()}[:3-r.IntN(8)/6], separator) }
		cases = append(cases, []string{options, separator, key(), key()})
		fmt.Fprintln(&input, strings.Join(cases[i], "|"))
	}
	answers := strings.NewReader(peer.Program{Source: "testdata/Fields.java"}.Run(t, input.String()))
	compared := 0
	for _, c := range cases {
		var hash, ab, ba int
		if _, err := fmt.Fscanln(answers, &hash, &ab, &ba); err != nil {
			t.Fatal(err)
		}
		spec, err := keyfield.Parse(c[0], c[1])
		if err != nil {
			t.Fatal(err)
		}
		if got := int(spec.Hash(c[2])&math.MaxInt32) % 1000003; got != hash {
			t.Errorf("%q: hash %d, want %d", c, got, hash)
		}
		// Hadoop may put each before the other. It also has 01 < 1, and 1.0 equal to both.
		if both := c[2] + "," + c[3]; ab != -ba || padded.MatchString(both) && strings.Contains(both, "1.0") {
			continue
		}
		compared++
		if cmp.Compare(spec.Compare(c[2], c[3]), 0) != ab {
			t.Errorf("%q: Hadoop compares as %d", c, ab)
		}
	}
	if compared < len(cases)*3/4 {
		t.Errorf("only %d pairs were compared", compared)
	}
}

func TestBadOptions(t *testing.T) {
	for _, options := range []string{"-kx", "-k1,", "-k1.0", "-k1,2x", "-k99999999999"} {
		if _, err := keyfield.Parse(options, "\t"); err == nil || !strings.Contains(err.Error(), options) {
			t.Errorf("%s: got %v", options, err)
		}
	}
}

func FuzzSortKeyAgreesWithCompare(f *testing.F) {
	keys := []string{"", "a", "a,", "-1.5,b", "-1.25,b", "-12,", "0,0", "-0,x", ".5", "007,\x00", "7", "abc,-", "\xff,1e5"}
	for _, options := range []string{"-n", "-k2,2r -k1,1nr", "-k1.2,2.1 -k2n"} {
		for _, a := range keys {
			for _, b := range keys {
				f.Add(options, a, b)
			}
		}
	}
	f.Fuzz(func(t *testing.T, options, a, b string) {
		spec, err := keyfield.Parse(options, ",")
		if err != nil {
			return
		}
		var x, y writable.Key
		spec.SortKey(&x, a)
		spec.SortKey(&y, b)
		if got, want := bytes.Compare(x.Bytes(), y.Bytes()), cmp.Compare(spec.Compare(a, b), 0); got != want {
			t.Errorf("%d by key, %d by Compare", got, want)
		}
	})
}
