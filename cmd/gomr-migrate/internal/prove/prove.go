// Package prove runs a Java job and its port on the same input, and compares their outputs and counters.
//
// Hadoop gives a key's values in no defined order, and gomr gives them in the order of the input. So where the outputs
// differ, the Java runs once more with its values in another order: locally in gomr's, and on a cluster in that of
// Hadoop's other sorter. What that alone changes is not the port's fault.
package prove

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"math"
	"os/exec"
	"slices"
	"strings"
	"unicode"
)

// Output stands for the output folder in a job's arguments.
const Output = "{out}"

// A Proof says what to run.
type Proof struct {
	Jar, Class string // Class may be empty if the jar names one
	Port       string // the folder of the Go module
	Args       []string

	Gomr      string // the program gomr
	Cluster   bool   // run on YARN, and not on this machine
	ClassPath string // Hadoop's, for a run on this machine
	Scratch   string // a new folder on the default file system, for the outputs
	Logs      string // a local folder
	Report    io.Writer

	LauncherQueue string // for the Java driver on a cluster, if not that of its jobs
}

// A Verdict is the result of a proof.
type Verdict int

// The verdicts, from best to worst.
const (
	Same      Verdict = iota
	OrderOnly         // the job depends on the order of a key's values, and nothing else differs
	Different
)

// Run runs both programs, and tells p.Report what it finds.
func (p *Proof) Run(ctx context.Context) (Verdict, error) {
	if !slices.ContainsFunc(p.Args, func(arg string) bool { return strings.Contains(arg, Output) }) {
		return 0, fmt.Errorf("write %s in the job's arguments where its output folder goes, as in: -- in %[1]s", Output)
	}
	port, err := p.runPort(ctx)
	if err != nil {
		return 0, err
	}
	original, err := p.runJava(ctx, "java", false)
	if err != nil {
		return 0, err
	}
	differences, err := p.compare(ctx, original, port)
	if err != nil {
		return 0, err
	}
	if differences == "" {
		fmt.Fprintf(p.Report, "The outputs are the same, and so are %d counters.\n", len(original.counters))
		return Same, nil
	}
	fmt.Fprint(p.Report, differences)
	return p.explain(ctx, original, port)
}

// explain finds whether the order of values accounts for a difference.
func (p *Proof) explain(ctx context.Context, original, port result) (Verdict, error) {
	reordered, err := p.runJava(ctx, "java-reordered", true)
	if err != nil {
		return 0, err
	}
	fromPort, err := p.compare(ctx, reordered, port)
	if err != nil {
		return 0, err
	}
	if fromPort == "" {
		fmt.Fprintln(p.Report, "The job depends on the order of a key's values, which Hadoop leaves undefined. "+
			"Given them in another order, the Java writes what the port does.")
		return OrderOnly, nil
	}
	missing, changed, err := p.unexplained(ctx, original, reordered, port)
	switch {
	case err != nil:
		return 0, err
	case !changed:
		fmt.Fprintln(p.Report, "The port differs. Sorting the values in another order does not change what the Java writes.")
	case missing > 0:
		fmt.Fprintf(p.Report, "The port differs. The job depends on the order of a key's values, but %d records or "+
			"counters that the Java gives in both orders are not the port's.\n", missing)
	default:
		fmt.Fprintln(p.Report, "The job depends on the order of a key's values, which Hadoop leaves undefined. "+
			"The port agrees with all that the Java gives in two orders.")
		return OrderOnly, nil
	}
	return Different, nil
}

// compare returns what differs between two runs, or "".
func (p *Proof) compare(ctx context.Context, original, port result) (string, error) {
	out, err := exec.CommandContext(ctx, p.Gomr, "diff", original.output, port.output).CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return "", fmt.Errorf("compare the outputs: %w: %s", err, out)
	}
	return string(out) + original.counters.differences(port.counters), nil
}

// unexplained counts the records and counters on which the two runs of the Java agree and the port does not. It
// reports whether those two runs differ at all.
func (p *Proof) unexplained(
	ctx context.Context, original, reordered, port result,
) (missing int, changed bool, err error) {
	between, err := p.compare(ctx, original, reordered)
	if err != nil || between == "" {
		return 0, false, err
	}
	var records [3]map[uint64]int
	for i, r := range []result{original, reordered, port} {
		records[i], err = p.fingerprints(ctx, r.output)
		if err != nil {
			return 0, false, err
		}
	}
	for record, n := range records[0] {
		missing += max(0, min(n, records[1][record])-records[2][record])
	}
	for name, n := range original.counters {
		if reordered.counters[name] == n && port.counters[name] != n {
			missing++
		}
	}
	return missing, true, nil
}

// fingerprints counts the records of an output by a hash that ignores the order of their words, for a list of a key's
// values is the same record in any order.
func (p *Proof) fingerprints(ctx context.Context, output string) (map[uint64]int, error) {
	cmd := exec.CommandContext(ctx, p.Gomr, "fs", "-text", output+"/[^_.]*")
	text, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	counts := map[uint64]int{}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, math.MaxInt32)
	for lines.Scan() {
		var sum uint64
		for word := range strings.FieldsFuncSeq(lines.Text(), isSeparator) {
			sum += maphash.String(seed, word)
		}
		counts[sum]++
	}
	if err := errors.Join(lines.Err(), cmd.Wait()); err != nil {
		return nil, fmt.Errorf("read %s: %w", output, err)
	}
	return counts, nil
}

var seed = maphash.MakeSeed()

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '.'
}
