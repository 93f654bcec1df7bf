//go:build unix

package streaming_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/streaming"
	"github.com/gomr-project/gomr/writable"
)

// Agreement with Hadoop is tested by the cases in the folder conformance.

func TestMain(m *testing.M) {
	gomr.Init()
	os.Exit(m.Run())
}

func Example() {
	dir, err := os.MkdirTemp("", "streaming")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	in, out := filepath.Join(dir, "in"), filepath.Join(dir, "out")
	if err := os.WriteFile(in, []byte("elm ash elm\n"), 0o666); err != nil {
		log.Fatal(err)
	}
	options := streaming.Options{Inputs: []string{in}, Output: out, Mapper: `tr " " \n`, Reducer: "uniq"}
	if _, err := streaming.Job.Run(context.Background(), &gomr.Client{Conf: conf.New()}, options); err != nil {
		log.Fatal(err)
	}
	part, err := os.ReadFile(filepath.Join(out, "part-00000"))
	fmt.Printf("%q %v\n", part, err)
	// Output: "ash\t\nelm\t\n" <nil>
}

// run runs a job on some text, and returns its first part.
func run(ctx context.Context, t *testing.T, input string, args ...string) (string, error) {
	t.Helper()
	c, out := conf.New(), filepath.Join(t.TempDir(), "out")
	c.Set("mapreduce.map.maxattempts", "1")
	c.Set("mapreduce.reduce.maxattempts", "1")
	options, err := streaming.Parse(c, append(args, "-input", ft.File(t, "in", input), "-output", out))
	if err == nil {
		_, err = streaming.Job.Run(ctx, &gomr.Client{Conf: c}, options)
	}
	if err != nil {
		return "", err
	}
	return ft.Content(t, filepath.Join(out, "part-00000")), nil
}

func TestFailuresNameTheirCause(t *testing.T) {
	large := strings.Repeat("a line of the input\n", 100_000)
	for _, c := range []struct {
		args []string
		want []string
	}{
		{[]string{"-mapper", "head -1"}, []string{"head ended without reading all", "minRecWrittenToEnableSkip_=0"}},
		{[]string{"-mapper", "sh -c 'echo the reason >&2; exit 7'"}, []string{"exit status 7", "the reason"}},
		{[]string{"-mapper", "cat", "-reducer", "sh -c 'kill -9 $$'"}, []string{"sh failed", "killed"}},
		{[]string{"-mapper", "cat", "-combiner", "false"}, []string{"combiner", "false failed"}},
		{[]string{"-mapper", "bin/absent.py"}, []string{"bin/absent.py", "-files"}},
		{[]string{"-files", ft.File(t, "dos.sh", "#!/bin/sh\r\ncat\r\n"), "-mapper", "dos.sh"}, []string{"dos.sh", "CRLF"}},
		{
			[]string{"-files", ft.File(t, "env.sh", "#!/usr/bin/env sh\r\ncat\r\n"), "-mapper", "env.sh"},
			[]string{"env.sh", "CRLF"},
		},
		{
			[]string{"-files", ft.File(t, "bom.py", "\ufeff#!/usr/bin/python3\nprint(1)\n"), "-mapper", "bom.py"},
			[]string{"bom.py", "byte order mark"},
		},
		{
			[]string{"-files", ft.File(t, "odd.sh", "#!/no/such/shell\n"), "-mapper", "odd.sh"},
			[]string{"/no/such/shell", "interpreter"},
		},
		{
			[]string{"-D", "big=" + strings.Repeat("x", 2<<20), "-mapper", "cat"},
			[]string{"the longest is big", "truncate.limit"},
		},
		{
			[]string{"-D", "stream.map.output=typedbytes", "-mapper", "yes 0"},
			[]string{"the output of yes", "unknown type code 48"},
		},
		{
			[]string{"-D", "stream.map.output=rawbytes", "-mapper", "sh -c 'cat >/dev/null; echo abc'"},
			[]string{"rawbytes key", "limit"},
		},
		{
			[]string{"-D", "stream.map.output=rawbytes", "-mapper", `sh -c "cat >/dev/null; printf '\0\0\0\0'"`},
			[]string{"rawbytes value", "EOF"},
		},
		{[]string{"-mapper", "cat", "-reducer", "aggregate"}, []string{"a line of the input", "LongValueSum"}},
		{[]string{"-mapper", "org.apache.hadoop.examples.Nonesuch"}, []string{"Nonesuch", "no Java"}},
		{[]string{"-inputformat", "org.apache.orc.mapred.OrcInputFormat"}, []string{"OrcInputFormat"}},
		{[]string{"-partitioner", "com.example.Mine"}, []string{"com.example.Mine"}},
		{[]string{"-inputreader", "StreamXmlRecordReader,begin=line,end=</p>"}, []string{"/in at byte 2", "no </p>"}},
		{[]string{"-io", "json"}, []string{`"json"`, "typedbytes"}},
		{[]string{"-mapper", "cat", "-Dsecret=x"}, []string{"-Dsecret is a generic option"}},
		{[]string{"-mapper", "wc", "-l"}, []string{"unknown option -l"}},
		{[]string{"-mapper", "python", "map.py"}, []string{"map.py", "quotes"}},
		{[]string{"-numreducetasks", "2"}, []string{"-numReduceTasks"}},
		{[]string{"-numReduceTasks", "two"}, []string{`"two"`}},
	} {
		_, err := run(t.Context(), t, large, c.args...)
		ft.WantError(t, err, c.want...)
	}
}

func TestVariablesKeepTheirSpaces(t *testing.T) {
	got, err := run(t.Context(), t, "", "-cmdenv", "A=two words", "-cmdenv", "B=1 C=2", "-mapper",
		`sh -c 'echo "$A,$B,$C"'`, "-reducer", "NONE")
	if got != "two words,1,2\t\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func waitForFile(t *testing.T, path string) {
	for {
		if _, err := os.Stat(path); err == nil {
			return
		}
		select {
		case <-t.Context().Done():
			return
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func TestChildrenThatOutliveTheCommand(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for the children")
	}
	const chatter = `while [ -e "$FLAG" ]; do echo reporter:counter:a,b,1 >&2; sleep 0.05; done`
	for name, c := range map[string]struct{ timeout, script, output, failure string }{
		"late output":  {"600000", `exec 3<&0; (sleep 4; cat <&3) &`, "a\t\n", ""},
		"only stderr":  {"600000", chatter + ` >/dev/null & cat`, "a\t\n", ""},
		"never closed": {"4000", chatter + ` & cat`, "", "mapreduce.task.timeout"},
		"failed":       {"600000", chatter + ` & exit 3`, "", "exit status 3"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			flag := ft.File(t, "flag", "") // The child runs until the test removes this.
			got, err := run(t.Context(), t, "a\n", "-D", "mapreduce.task.timeout="+c.timeout, "-cmdenv", "FLAG="+flag,
				"-mapper", "sh -c '"+c.script+"'")
			if c.failure != "" {
				ft.WantError(t, err, c.failure)
			} else if got != c.output {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestUnreadInputIsReported(t *testing.T) {
	in := ft.File(t, "in", strings.Repeat("line\n", 20_000))
	for mapper, want := range map[string]int64{"cat": 0, "true": 100_000, "sh -c 'read one'": 99_995} {
		var log strings.Builder
		options := streaming.Options{Inputs: []string{in}, Output: filepath.Join(t.TempDir(), "out"), Mapper: mapper}
		result, err := streaming.Job.Run(t.Context(), &gomr.Client{Conf: conf.New(), Log: &log}, options)
		if err != nil {
			t.Fatal(err)
		}
		got := result.Counters.Get("gomr", "UNREAD_INPUT_BYTES")
		if got != want || strings.Contains(log.String(), "input unread") != (want > 0) {
			t.Errorf("%s: %d bytes were counted, want %d\n%s", mapper, got, want, &log)
		}
	}
}

func TestFileNameIsNotExpanded(t *testing.T) {
	in, out := ft.File(t, "${user.name}", "a\n"), filepath.Join(t.TempDir(), "out")
	options := streaming.Options{
		Inputs: []string{filepath.Dir(in)}, Output: out, Mapper: "sh -c 'cat >&2; printenv map_input_file'",
	}
	if _, err := streaming.Job.Run(t.Context(), &gomr.Client{Conf: conf.New()}, options); err != nil {
		t.Fatal(err)
	}
	if got := ft.Content(t, filepath.Join(out, "part-00000")); got != "file:"+in+"\t\n" {
		t.Errorf("got %q", got)
	}
}

func TestCancelEndsTheProgram(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	flag := filepath.Join(t.TempDir(), "started")
	go func() {
		waitForFile(t, flag)
		cancel()
	}()
	_, err := run(ctx, t, strings.Repeat("unread\n", 100_000), "-cmdenv", "FLAG="+flag, "-mapper",
		`sh -c 'echo $$ > "$FLAG.new"; mv "$FLAG.new" "$FLAG"; exec sleep 600'`)
	if err == nil {
		t.Fatal("the job succeeded")
	}
	for status := "/proc/" + strings.TrimSpace(ft.Content(t, flag)) + "/status"; ; time.Sleep(10 * time.Millisecond) {
		if text, err := os.ReadFile(status); err != nil || strings.Contains(string(text), "zombie") {
			return // A program that lives on holds the test until its timeout.
		}
	}
}

func TestParse(t *testing.T) {
	c, script := conf.New(), ft.File(t, "a b.py", "")
	got, err := streaming.Parse(c, []string{
		"-D", "a=b", "-input", "x,{y,z}", "w", "--output", "o", "-file", script, "-io", "rawbytes", "-lazyOutput",
		"-background",
	})
	if want := (streaming.Options{
		Inputs:     []string{"x", "{y,z}", "w"},
		Output:     "o",
		LazyOutput: true,
	}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if c.Get("a", "") != "b" || c.Get("stream.reduce.input", "") != "rawbytes" || !c.Bool("gomr.detach", false) ||
		!strings.HasSuffix(c.Get("tmpfiles", ""), "a%20b.py") {
		t.Error("a setting is missing")
	}
}

func FuzzTypedBytes(f *testing.F) {
	f.Add("\x0a\x00\x00\x00\x01\x07\x00\x00\x00\x01k\x09\x03\x00\x00\x00\x01\x02\x01\xff")
	f.Add("\x08\x7f\xff\xff\xff")
	f.Add(strings.Repeat("\x09", 5000))
	c, err := writable.ForClass("org.apache.hadoop.typedbytes.TypedBytesWritable")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, data string) {
		var e writable.Encoder
		e.String32(data)
		v, err := c.Decode(string(e.Bytes()))
		if err != nil {
			t.Fatal(err)
		}
		if text := c.AppendText(nil, v); len(text) > 10*len(data) {
			t.Errorf("%d bytes print as %d", len(data), len(text))
		}
	})
}

func TestXMLReaderRefusesWhatItCannotSearch(t *testing.T) {
	for kind, input := range map[string]string{"UTF-16": "\xff\xfe<\x00a\x00>\x00", "gzip": "\x1f\x8b\x08\x00"} {
		_, err := run(t.Context(), t, input, "-inputreader", "StreamXmlRecordReader,begin=<a>,end=</a>", "-mapper", "cat")
		ft.WantError(t, err, kind+" format")
	}
}
