package java_test

import (
	"runtime/debug"
	"slices"
	"testing"

	"github.com/gomr-project/gomr/java"
)

const visit = "https://www.shop.example/help/articles/12/9f86d081884c7d65.html\t1700012345\t77 of them\t4096.5"

var (
	sink   int
	counts = java.NewHashMap[string, int32](java.HashCode, java.Same)
	fields = java.Compile(`(\S+)\t(\d+)\t`)
)

// perRecord is what translated tasks do for each record, and how often each may allocate.
var perRecord = []struct {
	name   string
	allocs float64
	run    func()
}{
	{"Split", 0, func() { sink += len(java.Split(java.Decode(visit), "\t")) }},
	{"SplitEscaped", 0, func() { sink += len(java.Split(visit, `\.`)) }},
	{"SplitClass", 0, func() { sink += len(java.Split(visit, `\s+`)) }},
	{"Substring", 0, func() { sink += len(java.SubstringFrom(visit, java.LastIndexOf(visit, "/")+1)) }},
	{"Matches", 0, func() { sink += java.CompareBool(java.Matches("1700012345", `\d+`), true) }},
	{"ReplaceAll", 1, func() { sink += len(java.ReplaceAll(visit, `[^a-z]`, "")) }},
	{"Find", 1, func() {
		if m := fields.Matcher(visit); m.Find() {
			sink += len(m.Group(2))
		}
	}},
	{"ParseLong", 0, func() { sink += int(java.Must(java.ParseLong("1700012345"))) }},
	{"ParseDouble", 0, func() { sink += int(java.Must(java.ParseDouble("4096.5"))) }},
	{"Concat", 0, func() { sink += len(java.Concat(visit[:21], ":", java.FormatInt(sink&0xFFFFF))) }},
	{"FormatDouble", 1, func() { sink += len(java.FormatDouble(4096.53)) }},
	{"Format", 3, func() { sink += len(java.Format("%.2f", 4096.53)) }},
	{"Tokenizer", 0, func() {
		for t := java.NewTokenizer(visit, java.Blanks); t.More(); {
			sink += len(t.Next())
		}
	}},
	{"HashMap", 0, func() { counts.Put("articles", java.Or(java.Ptr(counts.Lookup("articles")), 0)+1) }},
}

func BenchmarkPerRecord(b *testing.B) {
	for _, c := range perRecord {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c.run()
			}
		})
	}
}

func TestAllocations(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); testing.CoverMode() != "" ||
		slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("instrumented code allocates more")
	}
	for _, c := range perRecord {
		if got := testing.AllocsPerRun(100, c.run); got > c.allocs {
			t.Errorf("%s allocates %v times, want at most %v", c.name, got, c.allocs)
		}
	}
}
