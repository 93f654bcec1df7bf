//go:build cgo

package integration

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// TestMigratedJobs runs translations on YARN, and compares their output with that
// of the Java on Hadoop's local runner.
func TestMigratedJobs(t *testing.T) {
	c := Plain(t)
	for _, name := range []string{"old-reader", "pipeline"} {
		t.Run(name, func(t *testing.T) {
			if name == "pipeline" { // three jobs
				testenv.Long(t)
			}
			job, dir := filepath.Join(testenv.Root(), "cmd/gomr-migrate/internal/migrate/testdata/jobs", name), c.Scratch(t)
			c.Gomr(t, "fs", "-put", filepath.Join(job, "in"), dir).OK(t)
			r := Run(t, c.Command(t, translate(t, filepath.Join(job, "src")), dir+"/in", dir+"/out"))
			r.OK(t)
			match(t, r.Stderr, `job_\d+_\d+`)
			c.Gomr(t, "diff", "file://"+path.Join(filepath.ToSlash(job), "want/out"), dir+"/out").OK(t)
		})
	}
}

// translate returns the static program that Java source becomes.
func translate(t *testing.T, src string) string {
	dir := filepath.Join(t.TempDir(), "port")
	migrate := exec.CommandContext(t.Context(), "go", "run", "./cmd/gomr-migrate", src, "-o", dir)
	migrate.Dir = testenv.Root()
	Run(t, migrate).OK(t)
	build := exec.CommandContext(t.Context(), "go", "build", "-o", "job")
	build.Dir, build.Env = dir, append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
	Run(t, build).OK(t)
	return filepath.Join(dir, "job")
}

// TestProofOnACluster runs a jar through gomr jar and its port on YARN, and compares the two.
func TestProofOnACluster(t *testing.T) {
	testenv.Long(t)
	c, work := Plain(t), t.TempDir()
	job, dir := filepath.Join(testenv.Root(), "cmd/gomr-migrate/internal/migrate/testdata/jobs/word-count"), c.Scratch(t)
	c.Gomr(t, "fs", "-put", filepath.Join(job, "in"), dir).OK(t)
	source, jar := filepath.Join(job, "src/WordTally.java"), filepath.Join(work, "tally.jar")
	for _, args := range [][]string{
		{"javac", "-proc:none", "-cp", filepath.Join(jars(t), "*"), "-d", work + "/classes", source},
		{"jar", "cf", jar, "-C", work + "/classes", "."},
		{"go", "-C", testenv.Root(), "build", "-o", work, "./cmd/gomr-migrate"},
	} {
		Run(t, exec.CommandContext(t.Context(), args[0], args[1:]...)).OK(t)
	}
	if err := os.Symlink(Build(t, "./cmd/gomr"), filepath.Join(work, "gomr")); err != nil {
		t.Fatal(err)
	}
	proof := c.Command(t, filepath.Join(work, "gomr-migrate"),
		source, "-o", filepath.Join(work, "port"), "--prove", jar, "--launcher-queue", "default",
		"--", dir+"/in", "{out}")
	proof.Env = append(proof.Env, "GOWORK=off")
	match(t, Run(t, proof).OK(t), `The outputs are the same, and so are [1-9]\d* counters`)
}
