//go:build cgo

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/java"
)

func TestReportCountsEveryJob(t *testing.T) {
	const imports = `import org.apache.hadoop.conf.*; import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.util.*;`
	const run = `public int run(String[] a) throws Exception { Job.getInstance().submit(); return 0; }`
	const tool, main = " extends Configured implements Tool {", "public static void main(String[] a) throws Exception {"
	dir := t.TempDir()
	for name, text := range map[string]string{
		"Base":    "abstract class Base" + tool + run + "}",
		"Plain":   "class Plain extends Base {" + main + "ToolRunner.run(new Plain(), a); } }",
		"Hidden":  "class Hidden" + tool + run + "}",
		"Starter": "class Starter {" + main + "other.Library.start(new Hidden(), a); } }",
		"Lonely":  "class Lonely extends Base {}",
		"Printer": "class Printer {" + main + "other.Library.print(a); } }",
	} {
		java.Check(os.WriteFile(filepath.Join(dir, name+".java"), []byte(imports+text), 0o666))
	}
	var out strings.Builder
	if err := (options{report: true}).run(t.Context(), &out, &out, []string{dir}); err != nil {
		t.Fatal(err)
	}
	const want = "whole       Plain\nno job      Printer\nneeds edits Starter\nno main     Lonely\n" +
		"1 of 3 jobs translate whole\n"
	if got := regexp.MustCompile(`(?m)^    .*\n| \(.*`).ReplaceAllString(out.String(), ""); got != want {
		t.Errorf("got\n%s", out.String())
	}
}
