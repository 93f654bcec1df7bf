package settings

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/settings.md")

const manualIntro = `# Settings

<!-- Generated from internal/base/settings by "make golden". -->

Settings come from the site files in ´HADOOP_CONF_DIR´, then ´-conf FILE´, then ´-D key=value´, then the job's own code,
by Hadoop's rules for includes, variables, [´final´](clusters.md#the-sites-rules) and old key names.
Hadoop's properties keep their meaning, and gomr's
own begin with ´gomr.´.

A size is a number of bytes, or is written as ´64k´ or ´128m´. A time is a number of milliseconds, or is written as
´30s´ or ´2h´. A value that does not parse is an error. The exception is Hadoop's: one of its booleans that has nothing
to do with security takes its default, and the job prints a warning. A key that is one letter away from a common one,
such as ´mapreduce.job.reducers´, gets a warning too. One that is a letter away from one of gomr's own is an error.
`

const unhonouredIntro = `
## Not honoured

These would change how a Java job ends. If one is set, the job prints a warning and lists it in its ´Result´. One that
would change which data the job reads, or drop its protection, is an error. Streaming and the ´sort´ example honour some
of them.

| Key | What to do or to know | An error in a job that |
|---|---|---|
`

const unhonouredOutro = `
Resources by YARN's names, such as GPUs in ´mapreduce.map.resource.*´, are not asked for, and get a warning too.

Settings that only tune a JVM or Hadoop's own engine, such as ´mapreduce.map.java.opts´ and
´mapreduce.reduce.shuffle.merge.percent´, are ignored. So are compression levels, which change a file's size and
not its records.
`

func manual() string {
	var b strings.Builder
	b.WriteString(manualIntro)
	for _, g := range groups {
		fmt.Fprintf(&b, "\n## %s\n\n", g.title)
		if g.intro != "" {
			b.WriteString(g.intro + "\n\n")
		}
		b.WriteString("| Key | Default | Values | Meaning |\n|---|---|---|---|\n")
		for _, r := range g.rows {
			fmt.Fprintf(&b, "| `%s` | %s | %s | %s |\n", r.key, strings.TrimSpace(r.def), r.values, r.help)
		}
	}
	b.WriteString(unhonouredIntro)
	for _, u := range unhonoured {
		fmt.Fprintf(&b, "| `%s` | %s | %s |\n", u.key, u.instead, u.refused)
	}
	b.WriteString(unhonouredOutro)
	return strings.ReplaceAll(b.String(), "´", "`") // a raw string cannot hold a backquote
}

func TestManual(t *testing.T) {
	const path = "../../../docs/settings.md"
	if *update {
		if err := os.WriteFile(path, []byte(manual()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if string(page) != manual() {
		t.Error(`docs/settings.md is out of date: run "make golden"`)
	}
}
