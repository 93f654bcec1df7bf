package report

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/task"
)

func TestFilterWhereverWritesAreCut(t *testing.T) {
	const text, want = "é\x1b[2J\r\n€\u009b\xff\a\tend\n", "é�[2J\n€���\tend\n"
	for cut := range len(text) {
		var b strings.Builder
		f := &filter{w: &b}
		_, _ = f.Write([]byte(text[:cut]))
		_, _ = f.Write([]byte(text[cut:]))
		if b.String() != want {
			t.Errorf("cut at %d: got %q", cut, &b)
		}
	}
}

func TestTailKeepsTheStartOfACrash(t *testing.T) {
	if got := Tail("chatter\nfatal error: concurrent map writes\n" + strings.Repeat("goroutine\n",
		100)); !strings.HasPrefix(got, "fatal error") {
		t.Errorf("got %q", got)
	}
}

func TestProgress(t *testing.T) {
	start := time.Unix(0, 0)
	s := &Status{State: Running, Start: start, Now: start.Add(10 * time.Second), Progress: 0.25,
		Maps: Phase{Total: 8, Done: 2, Progress: 0.36}, Reduces: Phase{Total: 2},
		Counters: task.Counters{task.InputGroup: {"BYTES_READ": 1 << 30}}}
	const line = "map 36% reduce 0%  2/8 maps, 0/2 reduces  102.4 MB/s"
	for width, want := range map[int]string{0: line + "\n", 100: line + "\r\x1b[K" + line} {
		var b strings.Builder
		p := &Printer{w: &b, width: width}
		p.Update(s)
		p.Update(s)
		if b.String() != want {
			t.Errorf("width %d: got %q", width, &b)
		}
	}
}

func TestOutcomeFollowsTheCounters(t *testing.T) {
	var b strings.Builder
	NewPrinter(&b).End(&Status{ID: "job_1", State: Succeeded, Counters: task.Counters{"mine": {"SEEN": 7}}})
	if !strings.HasSuffix(b.String(), "SEEN=7\nJob job_1 completed successfully in 0s\n") {
		t.Errorf("got %q", &b)
	}
}

// Ten seconds of maps are followed by reducers that fetch in one second, which
// is a fifth of their progress, and reduce for forty. Then they get stuck.
func TestTimeLeft(t *testing.T) {
	want := map[int]string{
		2: "", 5: "about 5s of mapping left", 9: "about 1s of mapping left",
		10: "", 12: "", 13: "about 38s left", 26: "about 25s left", 41: "about 10s left", 100: "",
	}
	var b strings.Builder
	p := &Printer{w: &b, width: 200}
	for second := range 101 {
		s := &Status{
			State:   Running,
			Start:   time.Unix(0, 0),
			Now:     time.Unix(int64(second), 0),
			Maps:    Phase{Total: 10, Done: min(second, 10)},
			Reduces: Phase{Total: 2},
		}
		s.Maps.Progress = float64(s.Maps.Done) / 10
		if second > 10 {
			s.Reduces.Progress = 0.2 + 0.8*float64(min(second, 45)-11)/40
		}
		b.Reset()
		p.Update(s)
		_, got, _ := strings.Cut(b.String(), "reduces")
		if want, ok := want[second]; ok && strings.TrimSpace(got) != want {
			t.Errorf("at %d s: got %q, want %q", second, got, want)
		}
	}
}

func TestParseRefusesALaterVersion(t *testing.T) {
	if _, err := Parse([]byte(`{"start":"soon","state":7,"version":2}`)); !errors.Is(err, ErrNewer) {
		t.Errorf("a later format gave %v", err)
	}
	if _, err := Parse([]byte(`{}`)); err == nil || errors.Is(err, ErrNewer) {
		t.Errorf("no format gave %v", err)
	}
}
