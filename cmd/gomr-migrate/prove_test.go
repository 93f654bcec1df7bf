//go:build cgo

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/java"
)

// listJob writes each word with its lines, in the order in which Hadoop gives them, and counts the words.
const listJob = `import java.io.IOException; import org.apache.hadoop.fs.Path; import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*; import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;
public class Lists {
  public static class Words extends Mapper<LongWritable, Text, Text, Text> {
    protected void map(LongWritable at, Text line, Context context) throws IOException, InterruptedException {
      for (String word : line.toString().split(" ")) {
        context.write(new Text(word), line);
        context.getCounter("Words", "seen").increment(1);
      } } }
  public static class Lines extends Reducer<Text, Text, Text, Text> {
    protected void reduce(Text word, Iterable<Text> lines, Context context) throws IOException, InterruptedException {
      String all = "";
      for (Text line : lines) all += "|" + line;
      context.write(word, new Text(all)); } }
  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(Lists.class); job.setMapperClass(Words.class); job.setReducerClass(Lines.class);
    job.setOutputKeyClass(Text.class); job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(args[0])); FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(false) ? 0 : 1); } }`

func TestProve(t *testing.T) {
	jars := filepath.Join(testenv.Jars(t), "*")
	testenv.Need(t, "go", "jar")
	dir := t.TempDir()
	run := func(dir string, args ...string) (string, int) {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "HADOOP_CONF_DIR=", "GOWORK=off", "TMPDIR="+t.TempDir())
		out, _ := cmd.CombinedOutput()
		return string(out), cmd.ProcessState.ExitCode()
	}
	for name, text := range map[string]string{"Lists.java": listJob, "distinct": "a b\nc\n", "repeated": "a b\na c\na\n"} {
		java.Check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	for _, command := range [][]string{
		{"go", "-C", testenv.Root(), "build", "-ldflags=-s -w", "-o", dir, "./cmd/gomr", "./cmd/gomr-migrate"},
		{"javac", "-proc:none", "-cp", jars, "-d", "classes", "Lists.java"},
		{"jar", "cf", "lists.jar", "-C", "classes", "."},
	} {
		if out, status := run(dir, command...); status != 0 {
			t.Fatal(out)
		}
	}
	check := func(args string, wantStatus int, want ...string) {
		t.Helper()
		command := []string{
			"./gomr", "migrate", "Lists.java", "-o", "port", "--prove", "lists.jar", "--classpath", jars, "--",
		}
		out, status := run(dir, append(command, strings.Fields(args)...)...)
		if status != wantStatus || slices.ContainsFunc(want, func(s string) bool { return !strings.Contains(out, s) }) {
			t.Errorf("%s: status %d, want %d with %q:\n%s", args, status, wantStatus, want, out)
		}
	}
	check("distinct {out}", 0, "may depend on the order", "are the same, and so are 5 counters")
	if left := java.Must(filepath.Glob(filepath.Join(dir, "gomr-proof-*"))); left != nil {
		t.Errorf("a proof that holds left %q", left)
	}
	if mod := string(java.Must(os.ReadFile(filepath.Join(dir, "port", "go.mod")))); strings.Contains(mod, "cobra") {
		t.Errorf("the port requires what it does not import:\n%s", mod)
	}
	check("distinct out", 1, "write {out}")
	check("repeated {out}", 4, "the Java writes what the port does")

	port := filepath.Join(dir, "port", "lists.go")
	edited := strings.Replace(string(java.Must(os.ReadFile(port))), ".Add(1)", ".Add(2)", 1)
	java.Check(os.WriteFile(port, []byte(edited), 0o666))
	check("repeated {out}", 5, "Words: seen is 5 in Java, and 10 in the port", "The port differs")
}
