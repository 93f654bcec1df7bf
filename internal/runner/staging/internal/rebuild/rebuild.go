// Package rebuild builds the running program again, as a static binary for Linux.
//
// The go command links a program with this machine's C libraries if it finds a C compiler, and builds for this
// machine's system. A cluster needs neither. The program's build information and its stack say where its source is,
// and the result is kept under the user's cache folder, by the running program's hash.
//
// The two binaries must be the same program. So a build is refused if the source has changed since the first.
package rebuild

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// ForLinux returns the path of a static build of the running program for linux/arch. It tells log what it is doing.
func ForLinux(ctx context.Context, arch string, log io.Writer) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	content, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "gomr", "static")
	sum := sha256.Sum256(content)
	out := filepath.Join(cache, fmt.Sprintf("%x-%s", sum[:16], arch))
	if err := os.Chtimes(out, time.Now(), time.Now()); err == nil { // which marks it as in use
		fmt.Fprintf(log, "Using the static linux/%s binary that was built for the cluster earlier\n", arch)
		return out, nil
	}

	src, err := findSource(self, content)
	if err != nil {
		return "", err
	}
	src.arch = arch
	if err := src.checkUnchanged(ctx); err != nil {
		return "", err
	}
	fmt.Fprintf(log, "Building a static linux/%s binary for the cluster, from %s\n", arch, src.dir)
	if err := src.build(ctx, out); err != nil {
		return "", err
	}
	prune(cache)
	return out, nil
}

// build makes out in one step, since other clients may be looking for it.
func (s *source) build(ctx context.Context, out string) error {
	if err := os.MkdirAll(filepath.Dir(out), 0o700); err != nil {
		return err
	}
	aside, err := os.MkdirTemp(filepath.Dir(out), "building-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(aside)
	built := filepath.Join(aside, "program")
	verb := []string{"build", "-o", built}
	if s.test {
		verb = []string{"test", "-c", "-o", built}
	}
	if _, err := s.run(ctx, verb...); err != nil {
		return err
	}
	return os.Rename(built, out)
}

// run runs a go command on the source, and returns its output.
func (s *source) run(ctx context.Context, verb ...string) ([]byte, error) {
	// The flags in the middle override those in GOFLAGS that need C libraries, or git.
	args := slices.Concat(verb, []string{"-race=false", "-buildmode=exe", "-buildvcs=false"}, s.flags, s.targets)
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = s.dir
	cmd.Env = slices.Concat(cmd.Environ(), s.env, []string{"CGO_ENABLED=0", "GOOS=linux", "GOARCH=" + s.arch})
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("the go command is not on the PATH")
	} else if err != nil {
		return nil, fmt.Errorf("go %s in %s: %w\n%s", verb[0], s.dir, err, strings.TrimSpace(complaints.String()))
	}
	return out, nil
}

// prune keeps the builds that were used last, and any that another client may be about to stage.
func prune(cache string) {
	const keep = 8
	entries, _ := os.ReadDir(cache)
	var builds []os.FileInfo
	for _, e := range entries {
		if info, err := e.Info(); err == nil {
			builds = append(builds, info)
		}
	}
	slices.SortFunc(builds, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range builds[min(keep, len(builds)):] {
		if time.Since(old.ModTime()) > time.Hour {
			_ = os.RemoveAll(filepath.Join(cache, old.Name())) // a later call tries again
		}
	}
}
