package launcher

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/testing/fakehadoop"
	"github.com/gomr-project/gomr/security"
	"github.com/gomr-project/gomr/yarn"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// stage makes the test a launcher's container, for a shell script.
func stage(t *testing.T, script string, tokens ...security.Token) *fakehadoop.Cluster {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	c := fakehadoop.NewCluster(t, 1)
	c.BeMaster(t, 1, tokens...)
	spec := &Spec{Conf: c.Conf, Dir: "/staged", Args: []string{"sh", "-c", script}, Env: map[string]string{"A": "$b c"}}
	data, err := plan.Marshal(spec)
	check(t, err)
	check(t, os.WriteFile(SpecName, data, 0o600))
	check(t, fsys.New(c.Conf).WriteFile(t.Context(), "/staged/file", nil))
	return c
}

func TestEndsAsItsCommandDoes(t *testing.T) {
	for script, want := range map[string]int{`test "$A" = '$b c'`: 0, "exit 42": 42} {
		t.Run(script, func(t *testing.T) {
			c := stage(t, script)
			check(t, run(t.Context()))
			r := c.YARN.App().Report
			if code, _ := ExitCode(r.GetDiagnostics()); code != want ||
				r.GetFinalStatus() == fakehadoop.Succeeded != (want == 0) {
				t.Errorf("got %v", r)
			}
			if _, err := fsys.New(c.Conf).Stat(t.Context(), "/staged"); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("its staging folder: %v", err)
			}
		})
	}
}

func TestCommandGetsSettingsAndTokens(t *testing.T) {
	c := stage(t, `cp -r "$HADOOP_CONF_DIR" seen && cp "$HADOOP_TOKEN_FILE_LOCATION" tokens`,
		security.Token{Kind: auth.KindKMS, Service: "kms://https@127.0.0.1;other:9600/kms"})
	check(t, run(t.Context()))
	seen, err := conf.Load("seen")
	check(t, err)
	if !strings.HasSuffix(seen.Get("fs.defaultFS", ""), c.HDFS.Addr) ||
		seen.Bool("mapreduce.job.complete.cancel.delegation.tokens", true) {
		t.Error("the command lacks the client's settings, or would cancel the tokens")
	}
	data, err := os.ReadFile("tokens")
	check(t, err)
	var got security.Credentials
	check(t, got.UnmarshalBinary(data))
	if len(got.Tokens) != 1 || got.Tokens["127.0.0.1:9600"].Kind != auth.KindKMS {
		t.Errorf("its tokens are %v", got.Tokens)
	}
}

func TestReplacedLauncherStops(t *testing.T) {
	c := stage(t, "while test -e "+SpecName+"; do sleep 0.1; done")
	defer os.Remove(SpecName)
	c.YARN.Fail("allocate", fakehadoop.Exception("ApplicationAttemptNotFoundException", "gone"))
	if err := run(t.Context()); !errors.Is(err, yarn.ErrReplaced) || c.YARN.Calls("finishApplicationMaster") > 0 {
		t.Errorf("got %v", err)
	}
}
