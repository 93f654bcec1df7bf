//go:build cgo

package integration

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"testing"

	"github.com/gomr-project/gomr/internal/migrate"
	"github.com/gomr-project/gomr/internal/release"
	"github.com/gomr-project/gomr/internal/testenv"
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
			job, dir := filepath.Join(testenv.Root(), "internal/migrate/testdata/jobs", name), c.Scratch(t)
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
	tree, dir := must(migrate.Load(src))(t), t.TempDir()
	result := tree.Translate(tree.Mains()[0])
	if result.Obstacles != nil {
		t.Fatal(result.Obstacles)
	}
	t.Setenv("GOMR_SOURCE", testenv.Root())
	for _, files := range []map[string][]byte{result.Files, must(release.ModuleFiles(dir))(t)} {
		for name, text := range files {
			check(t, os.WriteFile(filepath.Join(dir, name), text, 0o666))
		}
	}
	build := exec.CommandContext(t.Context(), "go", "build", "-o", "job")
	build.Dir, build.Env = dir, append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
	Run(t, build).OK(t)
	return filepath.Join(dir, "job")
}
