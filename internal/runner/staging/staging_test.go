package staging

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/testing/fakehadoop"
	"github.com/gomr-project/gomr/security"
	"github.com/gomr-project/gomr/yarn"
)

const home = "/tmp/hadoop-yarn/staging/ann"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func newStage(t *testing.T, c *fakehadoop.Cluster) (*Stage, *hdfs.Client) {
	client, err := yarn.NewClient(c.Conf)
	check(t, err)
	h, err := hdfs.New(c.Conf, "")
	check(t, err)
	ns := fsys.New(c.Conf)
	t.Cleanup(func() { check(t, errors.Join(client.Close(), h.Close(), ns.Close())) })
	s, err := New(t.Context(), c.Conf, ns, client)
	check(t, err)
	return s, h
}

func TestFoldersArePrivate(t *testing.T) {
	s, h := newStage(t, fakehadoop.NewCluster(t, 1))
	check(t, h.MkdirAll(t.Context(), home+"/.staging", 0o755))
	check(t, s.Create(t.Context()))
	for _, dir := range []string{"/.staging", "/.staging/job_1700000000000_0001", "/.gomr"} {
		info, err := h.Stat(t.Context(), home+dir)
		check(t, err)
		if info.Mode().Perm() != 0o700 {
			t.Errorf("%s has mode %v", dir, info.Mode())
		}
	}
	check(t, h.Chown(t.Context(), home+"/.gomr", "eve", ""))
	wantError(t, s.Create(t.Context()), "belongs to eve, not to ann")
}

func TestFilesAreStagedOnceAndWidely(t *testing.T) {
	c := fakehadoop.NewCluster(t, 1)
	c.Conf.Set("mapreduce.client.submit.file.replication", "7")
	s, h := newStage(t, c)
	check(t, s.Create(t.Context()))
	local := filepath.Join(t.TempDir(), "my lib.tar.gz")
	check(t, os.WriteFile(local, []byte("bytes"), 0o600))
	check(t, h.WriteFile(t.Context(), "/shared", nil, 0o644))

	files, err := s.Cache(t.Context(), []plan.CacheFile{
		{URI: "file://" + filepath.ToSlash(local), Link: "lib", Archive: true},
		{URI: h.URI() + "/shared", Link: "shared"},
	})
	check(t, err)
	if f := files["lib"]; !f.Archive || !strings.HasSuffix(f.URI, "my_lib.tar.gz") {
		t.Errorf("the local file became %+v", f)
	}
	if f := files["shared"]; f.URI != h.URI()+"/shared" {
		t.Errorf("the file on HDFS became %+v", f)
	}
	binary, err := s.Binary(t.Context(), local)
	check(t, err)
	for _, f := range []yarn.File{files["lib"], binary} {
		info, err := h.Stat(t.Context(), strings.TrimPrefix(f.URI, h.URI()))
		check(t, err)
		if info.Replication() != 7 || info.Size() != 5 || !info.ModTime().Equal(f.ModTime) {
			t.Errorf("%+v has %d replicas of %d bytes", f, info.Replication(), info.Size())
		}
	}
	created := c.HDFS.Calls("create")
	if again, err := s.Binary(t.Context(), local); again != binary || c.HDFS.Calls("create") != created {
		t.Errorf("the same program was staged again: %+v, %v", again, err)
	}

	c.HDFS.Fail("create", fakehadoop.Exception("DSQuotaExceededException", "over quota"))
	_, err = s.Cache(t.Context(), []plan.CacheFile{{URI: "file://" + filepath.ToSlash(local)}})
	wantError(t, err, "over quota")
}

func TestLaunchersTokensArePassedOn(t *testing.T) {
	c := fakehadoop.NewCluster(t, 1)
	fakehadoop.GiveTokens(t, security.Token{Kind: "HIVE_DELEGATION_TOKEN", Service: "metastore"},
		security.Token{Kind: auth.KindMaster, Service: "master"}, security.Token{Kind: "mapreduce.job", Service: "job_1"})
	s, _ := newStage(t, c)
	app, err := s.Application(t.Context(), "name", "MAPREDUCE")
	check(t, err)
	check(t, s.Submit(t.Context(), app))

	var got security.Credentials
	submitted := c.YARN.App().Submission
	check(t, got.UnmarshalBinary(submitted.GetMaster().GetTokens()))
	if names := slices.Sorted(maps.Keys(got.Tokens)); !slices.Equal(names, []string{"metastore"}) {
		t.Errorf("the master has tokens for %v", names)
	}
	if submitted.GetCancelTokens() {
		t.Error("the launcher's token would be cancelled with the job")
	}
}

func TestDoubtfulSubmissionIsKilled(t *testing.T) {
	c := fakehadoop.NewCluster(t, 1)
	s, _ := newStage(t, c)
	app, err := s.Application(t.Context(), "name", "MAPREDUCE")
	check(t, err)
	c.YARN.FailAfter("submitApplication", fakehadoop.Exception("YarnException", "the store is full"))
	wantError(t, s.Submit(t.Context(), app), "the store is full")
	if state := c.YARN.App().Report.GetState(); state != fakehadoop.StateKilled {
		t.Errorf("its state is %d", state)
	}
	wantError(t, s.Fit(yarn.Resource{MemoryMB: 9000}, "key", ""), "key asks for 9000 MB")
}

// A NodeManager writes export NAME="VALUE".
func TestVariablesStayText(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	const text = "a \"b\" `c` $(d) \\"
	c := conf.New()
	c.Set("admin", "A=first,YARN_CONTAINER_RUNTIME_TYPE=docker")
	c.Set("user.A", "$A:"+text)
	c.Set("user.B;false", "x")
	env := Env(c, "admin", "user")
	out, err := exec.Command("sh", "-c", `export A="`+env["A"]+`"; printf %s "$A"`).CombinedOutput()
	if string(out) != "first:"+text || len(env) != 3 {
		t.Errorf("got %q, %v from %q", out, err, env)
	}
	if env := RuntimeEnv(c, "admin", "user"); env["YARN_CONTAINER_RUNTIME_TYPE"] != "docker" || env["A"] != "" {
		t.Errorf("for the runtime: %q", env)
	}
}

func TestContainerFailure(t *testing.T) {
	cause, stderr := ContainerFailure("[2026-01-01 10:00:00.000]Container exited with a non-zero exit code 1. " +
		"Error file: prelaunch.err.\nLast 4096 bytes of prelaunch.err :\nError files: master.stderr, stderr.\n" +
		"Last 4096 bytes of master.stderr :\ngomr: master: why\nFor more detailed output, check")
	if cause != "Container exited with a non-zero exit code 1." || stderr != "gomr: master: why\n" {
		t.Errorf("got %q and %q", cause, stderr)
	}
}
