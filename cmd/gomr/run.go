package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
)

func newRunCommand() *cobra.Command {
	var tags string
	cmd := &cobra.Command{
		Use:   "run [flags] PACKAGE [ARG...]",
		Short: "Build a job for this machine and for the cluster, and run it",
		Long: `Build a job's main package with the Go tool, and run it with the arguments.

Unless this machine is like the cluster's nodes, a second, static Linux binary is
built for them. So a job can be submitted from macOS or Windows. The nodes are
taken to be amd64, unless gomr.cluster.arch says otherwise.`,
		Example: `  gomr run . in out
  gomr run ./cmd/report -D gomr.cluster.arch=arm64 in out`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := conf.FromEnv()
			if err != nil {
				return err
			}
			_, _ = c.ParseArgs(args[1:]) // mistakes in them are for the job to report
			arch := strings.ToLower(settings.ClusterArch.Get(c))
			return buildAndRun(cmd.Context(), args[0], args[1:], arch, tags)
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&tags, "tags", "", "build tags, separated by commas")
	return cmd
}

func buildAndRun(ctx context.Context, pkg string, args []string, arch, tags string) error {
	dir, err := os.MkdirTemp("", "gomr-run-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if dir, err = filepath.Abs(dir); err != nil { // $TMPDIR may be relative
		return err
	}
	from, target := "", pkg
	if info, err := os.Stat(pkg); err == nil && info.IsDir() {
		from, target = pkg, "." // it may be a module of its own
	}
	build := func(goos, goarch string) (string, error) {
		out := filepath.Join(dir, goos+"-"+goarch) + string(filepath.Separator) // so Go names the binary
		cmd := exec.CommandContext(ctx, "go", "build", "-tags="+tags, "-o", out, "--", target)
		cmd.Dir = from
		cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
		cmd.Stderr = os.Stderr
		if err := cmd.Run(); err != nil {
			return "", fmt.Errorf("build %s for %s/%s: %w", pkg, goos, goarch, err)
		}
		built, err := os.ReadDir(out)
		if len(built) != 1 {
			return "", cmp.Or(err, fmt.Errorf("%s names %d main packages, not one", pkg, len(built)))
		}
		return out + built[0].Name(), nil
	}

	own, err := build(runtime.GOOS, runtime.GOARCH)
	if err != nil {
		return err
	}
	job := exec.CommandContext(ctx, own, args...)
	job.Stdin, job.Stdout, job.Stderr = os.Stdin, os.Stdout, os.Stderr
	if runtime.GOOS != "linux" || runtime.GOARCH != arch {
		theirs, err := build("linux", arch)
		if err != nil {
			return err
		}
		job.Env = append(os.Environ(), "GOMR_JOB_BINARY="+theirs)
	}
	// The job must be left to kill its application. A terminal sends it Ctrl-C
	// itself, and it would take a second signal as an order to exit at once.
	job.Cancel = func() error {
		if term.IsTerminal(int(os.Stdin.Fd())) {
			return nil
		}
		return job.Process.Signal(os.Interrupt)
	}
	err = job.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 {
		return exitCode(exit.ExitCode())
	}
	return err
}
