package conf

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/internal/testing/testenv"
)

func writeFiles(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func site(body string) string {
	return `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">` + body + "</configuration>"
}

// TestAgainstHadoop gives the same files and options to Hadoop's own classes.
func TestAgainstHadoop(t *testing.T) {
	testenv.Java(t)
	jars, oracle := testenv.Jars(t), filepath.Join(testenv.Root(), "conf", "testdata", "Show.java")
	t.Setenv("CONF_SET", "set")
	t.Setenv("CONF_EMPTY", "")
	writeFiles(t, map[string]string{
		"etc/one.xml": "\uFEFF" + site(`<property name="attr" value=""/><property><name> a
			</name><value> &amp;<![CDATA[<c>]]> </value></property><property name="fixed" value="1" final="true"/>
			<property><name>barred</name><final>true</final></property><property name="mapred.reduce.tasks" value="7"/>
			<property><name>loose</name><value>1</value><final>TRUE</final></property><xi:include href="more/b.xml"/>
			<xi:include href="no.xml"><xi:fallback><property name="fell" value="back"/></xi:fallback></xi:include>`),
		"etc/more/b.xml": site(`<xi:include href="more/c.xml">` +
			`<xi:fallback><property name="unused" value="x"/></xi:fallback></xi:include>`),
		"etc/more/c.xml": `<?xml version="1.0" encoding="ISO-8859-1"?>` + site("<property name='deep' value='\xe9'/>"),
		"two.xml": `<!DOCTYPE c [<!ENTITY who "me">]>` + site(`<property><name>a</name><value/></property>`+
			`<property name="fixed" value="2"/>
			<property name="barred" value="2"/><property name="loose" value="&who;"/><property name="d" value="file"/>`),
	})
	keys := []string{
		"attr", "a", "fixed", "barred", "loose", "fell", "unused", "deep", "mapreduce.job.reduces", "fs.default.name",
	}
	args := []string{"-conf", "etc/one.xml", "--conf=two.xml", "-fs", "local", "-D", "ignored"}
	for i, v := range []string{"x=y", "${d}${k0}", "${k2}", "<${k2}>", "${no}${k0}", "${ k0}$${k0}${}", "${k${k7}}", "0",
		"${user.name}",
		"${env.CONF_SET}${env.CONF_EMPTY:-a}${env.CONF_EMPTY-b}${env.CONF_NO-c-d}${env.CONF_NO}", strings.Repeat("${k7}", 19),
		strings.Repeat("${k7}", 20),
		" 0x1F ", "-0X10", "+5", "2147483648", "1_0", "3K", "8e", "7e", " TrUe", "1.5", "2h", "15MS", "1d", ""} {
		keys, args = append(keys, fmt.Sprint("k", i)), append(args, fmt.Sprintf("-Dk%d=%s", i, v))
	}
	args = append(append(args, "-D", "d=option", "stop", "-D", "late=1"), keys...)

	cmd := exec.Command("java", append([]string{
		"-Dfile.encoding=UTF-8", "-cp", filepath.Join(jars, "*"), oracle,
	}, args...)...)
	want, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	c := New()
	rest, err := c.ParseArgs(args)
	if err != nil {
		t.Fatal(err)
	}
	show := func(v any, err error) any {
		if err != nil {
			return "!"
		}
		return v
	}
	lines := strings.Split(strings.TrimSuffix(string(want), "\n"), "\n")
	if len(lines) != len(rest) {
		t.Fatalf("arguments left: %q\nHadoop:\n%s", rest, want)
	}
	for i, key := range rest {
		one := &Config{props: c.snapshot()} // without the errors of other keys
		text := one.Get(key, "null")
		d, err := c.Duration(key, 0, time.Second)
		got := fmt.Sprintln(key, show(text, one.Err()), show(c.Int(key, 0)), show(c.Bytes(key, 0)),
			show(d.Milliseconds(), err), c.Bool(key, false))
		if got != lines[i]+"\n" {
			t.Errorf("got  %qwant %q", got, lines[i])
		}
	}
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "no <configuration>",
		site("<property>"):                       "line 1",
		site("") + site(""):                      "more follows",
		site(`<xi:include href="absent.xml"/>`):  "absent.xml",
		site(`<xi:include href="bad.xml"/>`):     "includes itself",
		site(`<xi:include href="ftp://h/a"/>`):   "only local files",
		`<?xml version="1.0" encoding="x"?><a/>`: "UTF-8",
	} {
		writeFiles(t, map[string]string{"bad.xml": text})
		if err := New().AddFile("bad.xml"); err == nil || !strings.Contains(err.Error(), want) ||
			!strings.Contains(err.Error(), "bad.xml") {
			t.Errorf("%q: got %v, want the file's name and %q", text, err, want)
		}
	}
}

func TestLoad(t *testing.T) {
	writeFiles(t, map[string]string{
		"etc/core-site.xml":   site(`<property name="a" value="core"/><property name="b" value="core"/>`),
		"etc/mapred-site.xml": site(`<property name="a" value="mapred"/>`),
	})
	t.Setenv("HADOOP_CONF_DIR", "etc")
	c, err := FromEnv()
	if got, want := maps.Collect(c.All()), map[string]string{"a": "mapred", "b": "core"}; err != nil ||
		!maps.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	t.Setenv("HADOOP_CONF_DIR", "absent")
	if _, err := FromEnv(); err == nil {
		t.Error("a missing folder is no error")
	}
}

func TestFileOptions(t *testing.T) {
	writeFiles(t, map[string]string{"a b.txt": "", "lib/x.jar": "", "lib/y.txt": ""})
	c := New()
	rest, err := c.ParseArgs([]string{
		"-files", "a b.txt#link,hdfs://nn/c", "-files", "ignored", "-libjars", "lib/*", "--", "-fs",
	})
	files, jars := c.Strings("tmpfiles"), c.Strings("tmpjars")
	if err != nil || !slices.Equal(rest, []string{"-fs"}) || len(files) != 2 || len(jars) != 1 ||
		!strings.HasPrefix(files[0], "file:///") || !strings.HasSuffix(files[0], "/a%20b.txt#link") ||
		files[1] != "hdfs://nn/c" {
		t.Errorf("got %q, %q, %q, %v", rest, files, jars, err)
	}
	for _, args := range [][]string{{"-files", "absent"}, {"-archives", ",a"}, {"-D"}, {"-conf", "absent"}} {
		if _, err := c.ParseArgs(args); err == nil || !strings.Contains(err.Error(), args[0]) {
			t.Errorf("%q: got %v", args, err)
		}
	}
}

func TestSecretsStayOutOfErrors(t *testing.T) {
	c := New()
	c.Set(secretsKey, "^mine\\.")
	for _, key := range []string{"db.password", "fs.s3a.secret.key", "mine.pin"} {
		c.Set(key, "hunter2")
		if _, err := c.Int(key, 0); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", key, err)
		}
	}
	if c.IsSecret("mapreduce.job.name") {
		t.Error("an ordinary key is a secret")
	}
}

// FuzzRoundTrip checks that the binary form keeps any value, and XML any that
// it accepts. The value also serves as a file, which must not cause a panic.
func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"", " <&\r\n\t", "\x01", "\xff", "${k}${", site(`<property name="a" value="b"/>`)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		_, _ = parseXML([]byte(value))
		c, binary, text := New(), New(), New()
		c.Set("k", value)
		c.Get("k", "")
		data, _ := c.GobEncode()
		if err := binary.GobDecode(data); err != nil || !maps.Equal(binary.props, c.props) {
			t.Fatalf("got %v, %v", binary.props, err)
		}
		var b bytes.Buffer
		if c.WriteXML(&b) != nil {
			return
		}
		path := filepath.Join(t.TempDir(), "job.xml")
		if err := os.WriteFile(path, b.Bytes(), 0o666); err != nil {
			t.Fatal(err)
		}
		err := text.AddFile(path)
		if got, ok := text.Raw("k"); got != value || !ok {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestLiteralIsNeverExpanded(t *testing.T) {
	c := New()
	c.Set("x", "1")
	c.SetLiteral("file", "/in/${x}${file}")
	c.Set("note", "${x} ${file} ${x}")
	all := maps.Collect(c.Clone().All())
	if c.Get("file", "") != "/in/${x}${file}" || all["file"] != "/in/${x}${file}" || all["note"] != "1 /in/${x}${file} 1" {
		t.Errorf("got %q and %q", c.Get("file", ""), all)
	}
	c.Set("file", "${x}")
	if got := c.Get("file", ""); got != "1" {
		t.Errorf("after Set: %q", got)
	}
}
