package prove

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
)

// A result is what one run left.
type result struct {
	output   string
	counters counters
}

// arguments returns the job's arguments for one run, and where that run writes.
func (p *Proof) arguments(name string) (args []string, output string) {
	output = p.Scratch + "/" + name
	return lists.Map(p.Args, func(arg string) string { return strings.ReplaceAll(arg, Output, output) }), output
}

// run runs a command, and returns what it printed, which it also keeps in the folder of logs.
func (p *Proof) run(name string, cmd *exec.Cmd) (string, error) {
	fmt.Fprintf(p.Report, "Running %s ...\n", name)
	out, err := cmd.CombinedOutput()
	log := filepath.Join(p.Logs, name+".log")
	if err := os.WriteFile(log, out, 0o600); err != nil {
		return "", err
	}
	if err != nil {
		return "", fmt.Errorf("%s failed (%w); its log is %s, and ends:\n%s", name, err, log, out[max(0, len(out)-1000):])
	}
	return string(out), nil
}

func (p *Proof) runPort(ctx context.Context) (result, error) {
	program, countersFile := filepath.Join(p.Logs, "port.exe"), filepath.Join(p.Logs, "port.counters")
	defer os.Remove(program)
	build := exec.CommandContext(ctx, "go", "build", "-o", program, ".")
	build.Dir, build.Env = p.Port, append(os.Environ(), "CGO_ENABLED=0")
	if _, err := p.run("go-build", build); err != nil {
		return result{}, err
	}
	if err := os.WriteFile(countersFile, nil, 0o600); err != nil {
		return result{}, err
	}
	args, output := p.arguments("port")
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), "GOMR_COUNTERS_FILE="+countersFile)
	if _, err := p.run("port", cmd); err != nil {
		return result{}, err
	}
	text, err := os.ReadFile(countersFile)
	return result{output, parseCounters(string(text))}, err
}

func (p *Proof) runJava(ctx context.Context, name string, reordered bool) (result, error) {
	args, output := p.arguments(name)
	if p.Class != "" {
		args = append([]string{p.Class}, args...)
	}
	run := p.runHere
	if p.Cluster {
		run = p.runOnCluster
	}
	text, err := run(ctx, name, reordered, args)
	return result{output, parseCounters(text)}, err
}

// submittedJob matches what Hadoop's client logs of each job.
var submittedJob = regexp.MustCompile(`Submitting tokens for job: (job_\d+_\d+)`)

// runOnCluster runs the jar through gomr jar, and returns the counters of its jobs as text.
func (p *Proof) runOnCluster(ctx context.Context, name string, reordered bool, args []string) (string, error) {
	command := []string{"jar"}
	if p.LauncherQueue != "" {
		command = append(command, "--launcher-queue", p.LauncherQueue)
	}
	if reordered {
		command = append(command, "-D", "map.sort.class=org.apache.hadoop.util.HeapSort")
	}
	log, err := p.run(name, exec.CommandContext(ctx, p.Gomr, slices.Concat(command, []string{p.Jar}, args)...))
	if err != nil {
		return "", err
	}
	ids := map[string]bool{}
	for _, m := range submittedJob.FindAllStringSubmatch(log, -1) {
		ids[m[1]] = true
	}
	var text strings.Builder
	for id := range ids {
		out, err := exec.CommandContext(ctx, p.Gomr, "job", "counters", id).CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("read the counters of %s: %w: %s", id, err, out)
		}
		text.Write(out)
	}
	return text.String(), nil
}

//go:embed StableSort.java
var stableSort []byte

const sortSettings = `<configuration>
<property><name>map.sort.class</name><value>StableSort</value></property>
</configuration>`

// logSettings have each task of Hadoop's local runner log its counters, whatever the driver prints.
const logSettings = `log4j.rootLogger=WARN,console
log4j.logger.org.apache.hadoop.mapred.Task=INFO
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.target=System.err
log4j.appender.console.layout=org.apache.log4j.SimpleLayout
`

// runHere runs the jar with Hadoop's local runner, and returns its log.
func (p *Proof) runHere(ctx context.Context, name string, reordered bool, args []string) (string, error) {
	dir := filepath.Join(p.Logs, name)
	files := map[string][]byte{"log4j.properties": []byte(logSettings)}
	if reordered {
		files["StableSort.java"], files["stable-sort.xml"] = stableSort, []byte(sortSettings)
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", err
	}
	for file, text := range files {
		if err := os.WriteFile(filepath.Join(dir, file), text, 0o600); err != nil {
			return "", err
		}
	}
	classPath := strings.Join([]string{dir, p.ClassPath, p.Jar}, string(os.PathListSeparator))
	main := "org.apache.hadoop.util.RunJar"
	if reordered {
		main = "StableSort"
		compile := exec.CommandContext(ctx, "javac", "-proc:none", "-cp", classPath, filepath.Join(dir, "StableSort.java"))
		if _, err := p.run("javac", compile); err != nil {
			return "", err
		}
	}
	command := append([]string{"-Dfile.encoding=UTF-8", "-cp", classPath, main, p.Jar}, args...)
	return p.run(name, exec.CommandContext(ctx, "java", command...))
}
