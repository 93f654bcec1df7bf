package schedule

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
)

var update = flag.Bool("update", false, "rewrite the transcripts' answers")

// TestTranscripts plays the files in testdata. A line that begins with > is what the
// Scheduler answers to the command before it. The commands are:
//
//	job [KEY=VALUE]...     a new Scheduler; see configure
//	plan STAGE... [free=N] m3 is three maps, m:a,b two with their hosts, r2<0,1 two reducers that read stages 0 and 1
//	at SECONDS             moves the clock, and ticks
//	launch, join WORKER... a1 is a worker on node a; a1/m runs only maps, and a1/free costs nothing
//	leave, die, mute WORKER   it goes without blame, with blame, or after a long silence
//	crash WORKER           it is launched, and dies before it joins
//	want WORKER            the cluster wants it back
//	progress ATTEMPT SHARE, fetched, finish, commit, done (finish and commit), fail ATTEMPT...
//	gone, unreachable, isolated, busy, damaged ATTEMPT TASK...
//	recover ATTEMPT NODE, lose NODE, abort, demand
//
// A stage that ends in + leaves output. A StageDone is answered at once with no new stages,
// unless the job has planner=1.
func TestTranscripts(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txt")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			want, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			got := play(t, string(want))
			if *update {
				if err := os.WriteFile(name, []byte(got), 0o666); err != nil {
					t.Fatal(err)
				}
				return
			}
			wantLines := strings.Split(string(want), "\n")
			for i, line := range strings.Split(got, "\n") {
				if i >= len(wantLines) || line != wantLines[i] {
					t.Fatalf("%s:%d: got %q, want %q", name, i+1, line, wantLines[min(i, len(wantLines)-1)])
				}
			}
		})
	}
	if len(names) == 0 {
		t.Error("there are no transcripts")
	}
}

type player struct {
	t       *testing.T
	s       *Scheduler
	now     time.Duration
	planner bool
	said    []string
}

func play(t *testing.T, script string) string {
	p := &player{t: t}
	var out strings.Builder
	for line := range strings.Lines(script) {
		if strings.HasPrefix(line, ">") {
			continue
		}
		out.WriteString(line)
		if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
			p.said = nil
			p.run(words[0], words[1:])
			if p.said != nil {
				fmt.Fprintln(&out, ">", strings.Join(p.said, "; "))
			}
		}
	}
	return out.String()
}

func (p *player) number(s string) int {
	n, err := strconv.Atoi(s)
	if err != nil {
		p.t.Fatal(err)
	}
	return n
}

// attempt parses m3_0.
func (p *player) attempt(s string) plan.Attempt {
	task, n, _ := strings.Cut(s[1:], "_")
	return plan.Attempt{Kind: plan.Kind(strings.Index("mr", s[:1])), Task: p.number(task), N: p.number(n)}
}

func short(a plan.Attempt) string { return fmt.Sprintf("%.1s%d_%d", a.Kind, a.Task, a.N) }

func (p *player) configure(args []string) {
	o := map[string]int{"nodes": 4, "attempts": 4, "strikes": 2, "reuse": 1}
	for _, arg := range args {
		key, value, _ := strings.Cut(arg, "=")
		o[key] = p.number(value)
	}
	phase := plan.Phase{
		Attempts:      o["attempts"],
		FailedPercent: o["skip"],
		Limit:         o["limit"],
		Speculate:     o["speculate"] > 0,
	}
	p.now, p.planner = 0, o["planner"] > 0
	p.s = New(Config{Nodes: o["nodes"], Pin: o["pin"] > 0, Overlap: o["overlap"] > 0, Settings: plan.Settings{
		Phases:       [2]plan.Phase{phase, phase},
		NodeFailures: o["strikes"],
		Reuse:        o["reuse"] > 0,
		Timeout:      time.Duration(o["timeout"]) * time.Second,
		Fetch:        plan.Fetch{Retry: 30 * time.Second},
	}})
}

var stageSpec = regexp.MustCompile(`^([mr])(\d*)(?::([a-z,]+))?(?:<([\d,]+))?(\+?)$`)

// plan gives a stage output if it ends in +.
func (p *player) plan(args []string) {
	var e Planned
	for _, arg := range args {
		if id, ok := strings.CutPrefix(arg, "free="); ok {
			e.Free = append(e.Free, p.number(id))
			continue
		}
		m := stageSpec.FindStringSubmatch(arg)
		st := Stage{Kind: plan.Kind(strings.Index("mr", m[1])), Writes: m[5] != ""}
		if m[2] != "" {
			st.Hosts = make([][]string, p.number(m[2]))
		}
		for _, host := range strings.FieldsFunc(m[3], isComma) {
			st.Hosts = append(st.Hosts, []string{host})
		}
		for _, id := range strings.FieldsFunc(m[4], isComma) {
			st.Parents = append(st.Parents, p.number(id))
		}
		e.Stages = append(e.Stages, st)
	}
	p.step(e)
}

func isComma(r rune) bool { return r == ',' }

func (p *player) launch(spec string) string {
	id, kind, _ := strings.Cut(spec, "/")
	w := Worker{ID: id, Node: id[:1], Host: id[:1], Store: id[:1], Runs: [2]bool{kind != "r", kind != "m"}}
	w.Free = kind == "free"
	if p.s.conf.Pin {
		w.Store = id
	}
	if p.s.starting[id] == nil {
		p.step(Launched{w})
	}
	return id
}

var troubles = map[string]protocol.Trouble{
	"gone": protocol.Gone, "unreachable": protocol.Unreachable, "isolated": protocol.Isolated, "busy": protocol.Busy,
}

func (p *player) run(command string, args []string) {
	trouble, complains := troubles[command]
	switch {
	case command == "job":
		p.configure(args)
	case command == "plan":
		p.plan(args)
	case command == "at":
		p.now = time.Duration(p.number(args[0])) * time.Second
		p.step(Tick{})
	case command == "progress":
		p.step(Progressed{p.attempt(args[0]), float64(p.number(args[1])) / 100})
	case command == "recover":
		p.step(Recovered{Attempt: p.attempt(args[0]), Store: args[1], Skipped: args[1] == "skipped"})
	case command == "abort":
		p.step(Abort{errors.New("aborted")})
	case command == "demand":
		d := p.s.Demand()
		p.said = []string{fmt.Sprintf("%d maps %v, %d reducers", d[0].Count, d[0].Hosts, d[1].Count)}
	case complains || command == "damaged":
		var tasks []plan.Attempt
		for _, arg := range args[1:] {
			tasks = append(tasks, p.attempt(arg))
		}
		if complains {
			p.step(Complained{p.attempt(args[0]), tasks, trouble})
		} else {
			p.step(Damaged{p.attempt(args[0]), tasks})
		}
	default:
		for _, arg := range args {
			p.runOn(command, arg)
		}
	}
}

func (p *player) runOn(command, arg string) {
	switch command {
	case "launch":
		p.launch(arg)
	case "join":
		p.step(Joined{p.launch(arg)})
	case "leave", "die", "mute":
		p.step(Left{Worker: arg, Blame: command != "leave", Silent: command == "mute"})
	case "crash": // before it has joined
		p.step(Left{Worker: p.launch(arg), Blame: true})
	case "want":
		p.step(Wanted{arg})
	case "lose":
		p.step(StoreLost{arg})
	case "fetched":
		p.step(Fetched{p.attempt(arg)})
	case "finish":
		p.step(Finished{p.attempt(arg)})
	case "commit":
		p.step(Committed{p.attempt(arg)})
	case "done":
		p.s.Step(p.now, Finished{p.attempt(arg)})
		p.step(Committed{p.attempt(arg)})
	case "fail":
		p.step(Failed{p.attempt(arg)})
	default:
		p.t.Fatalf("no command %s", command)
	}
}

func (p *player) step(e Event) {
	actions := slices.Clone(p.s.Step(p.now, e))
	for _, action := range actions {
		p.said = append(p.said, describe(action))
	}
	for _, action := range actions {
		if _, ok := action.(StageDone); ok && !p.planner {
			p.step(Planned{})
		}
	}
}

func describe(action Action) string {
	switch a := action.(type) {
	case Start:
		return fmt.Sprint("start ", short(a.Attempt), " on ", a.Worker)
	case Grant:
		return "grant " + short(a.Attempt)
	case Cancel:
		return "cancel on " + a.Worker
	case Stop:
		return "stop " + a.Worker
	case Ended:
		return fmt.Sprint(short(a.Attempt), " ", a.Outcome)
	case Free:
		return fmt.Sprint("free ", a.Stage)
	case Lost:
		return "lost " + short(a.Attempt)
	case Skipped:
		return "skip " + short(a.Attempt)
	case StageDone:
		return fmt.Sprint("stage ", a.Stage, " done")
	case Ban:
		if a.Lift {
			return "lift " + a.Node
		}
		return "ban " + a.Node
	case End:
		if a.Err != nil {
			return "end: " + a.Err.Error()
		}
	}
	return "end"
}
