// Bench runs gomr and its peers in turn on the same inputs, checks that their
// outputs agree, and prints a table of ratios. Run it from the repository's top,
// on an idle Linux machine with Java 17, Maven, Python and a C compiler:
//
//	go run ./bench [-only REGEXP] [-peers REGEXP] [-runs 3] [-scale 1]
//
// It keeps inputs and peers in the user's cache folder, and needs 50 GB of disk.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	only  = flag.String("only", "", "run the workloads whose names match")
	peers = flag.String("peers", "", "run the peers whose names match")
	runs  = flag.Int("runs", 3, "take the median of up to this many runs of each program")
	scale = flag.Float64("scale", 1, "multiply the inputs' sizes")
)

// enough is the time after which a program is not run again.
const enough = 30 * time.Second

// A bench is the folder that scripts run in, and what has been done there.
type bench struct {
	dir, repo string
	made      map[string]bool
	measured  map[string][]result // workloads may share a peer's run
}

func main() {
	log.SetFlags(log.Ltime)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	b := &bench{made: map[string]bool{}, measured: map[string][]result{}}
	cache, cacheErr := os.UserCacheDir()
	wanted, onlyErr := regexp.Compile(*only)
	wantedPeers, peersErr := regexp.Compile(*peers)
	b.dir = filepath.Join(cache, "gomr-bench")
	b.repo, err = os.Getwd()
	if err := cmp.Or(err, cacheErr, onlyErr, peersErr, os.MkdirAll(b.dir, 0o777)); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, b.shell(stopStore+cleanUp)) }()
	fmt.Println("| Workload | Program | Seconds | CPU seconds | Peak MB | Container GB-seconds | Time ÷ gomr's |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|")
	var failed []string
	for _, w := range slices.Concat(workloads, tpchWorkloads(), []workload{nightlyWorkload}, storeWorkloads()) {
		if !wanted.MatchString(w.name) {
			continue
		}
		programs := []program{{name: "gomr", script: w.gomr}}
		for _, p := range w.peers {
			if wantedPeers.MatchString(p.name) {
				programs = append(programs, p)
			}
		}
		if err := b.compare(w, programs); err != nil { // the others may have taken an hour
			log.Println(err)
			failed = append(failed, w.name)
		}
	}
	if failed != nil {
		return fmt.Errorf("these workloads failed: %q", failed)
	}
	return nil
}

// compare prints a workload's rows. The first program is gomr. They take turns,
// since a shared machine's speed drifts.
func (b *bench) compare(w workload, programs []program) error {
	for range max(*runs, 1) {
		for _, p := range programs {
			if err := b.sample(w, p); err != nil {
				return fmt.Errorf("%s, %s: %w", w.name, p.name, err)
			}
		}
	}
	ours := b.median(w, programs[0])
	fmt.Printf("| %s | gomr | %s | |\n", w.name, ours)
	for _, p := range programs[1:] {
		theirs := b.median(w, p)
		if !p.reference && (theirs.lines != ours.lines || theirs.ordered != ours.ordered && !p.unordered) {
			return fmt.Errorf("%s: the output of %s is %+v, and gomr's %+v", w.name, p.name, theirs.digest, ours.digest)
		}
		fmt.Printf("| | %s | %s | %.3gx |\n", p.name, theirs, theirs.wall.Seconds()/ours.wall.Seconds())
	}
	return nil
}

// sample runs p once more, unless it has run for long enough.
func (b *bench) sample(w workload, p program) error {
	key := w.needs + p.script
	var spent time.Duration
	for _, r := range b.measured[key] {
		spent += r.wall
	}
	if spent >= enough {
		return nil
	}
	for _, need := range strings.Fields("gomr " + w.needs + " " + p.needs) {
		if !b.made[need] {
			log.Println("preparing", need)
			b.made[need] = true
			if b.shell(cmp.Or(recipes[need], tpchRecipes[need], nightlyRecipes[need], storeRecipes[need])) != nil {
				return fmt.Errorf("cannot prepare %s", need)
			}
		}
	}
	r, err := b.measure(w, p)
	if err != nil {
		return err
	}
	log.Printf("%s, %s: %v", w.name, p.name, r.wall.Round(time.Millisecond))
	b.measured[key] = append(b.measured[key], r)
	return nil
}

// median returns p's middle run, or the faster of the two in the middle.
func (b *bench) median(w workload, p program) result {
	results := b.measured[w.needs+p.script]
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.wall, b.wall) })
	return results[(len(results)-1)/2]
}

func (b *bench) command(script string) *exec.Cmd {
	cmd := exec.Command("bash", "-euo", "pipefail", "-c", prelude+storePrelude+script)
	cmd.Dir, cmd.Stderr = b.dir, os.Stderr
	cmd.Env = append(os.Environ(), "REPO="+b.repo, fmt.Sprint("MEGA=", int(*scale*1e6)), "HADOOP_CONF_DIR=", "LC_ALL=C",
		"TMPDIR="+filepath.Join(b.dir, "tmp"))
	return cmd
}

func (b *bench) shell(script string) error {
	cmd := b.command(script)
	cmd.Stdout = os.Stderr
	return cmd.Run()
}
