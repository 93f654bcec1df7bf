package staging

import (
	"cmp"
	"context"
	"crypto/sha256"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/runner/staging/internal/rebuild"
	"github.com/gomr-project/gomr/yarn"
)

// BinaryLink is the binary's name in a container.
const BinaryLink = "gomr-job"

var machines = map[string]elf.Machine{
	"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64, "ppc64le": elf.EM_PPC64, "s390x": elf.EM_S390,
	"riscv64": elf.EM_RISCV,
}

// ClusterBinary returns the program that the user has named to run on the
// cluster in place of this one, or "". "gomr run" sets the variable.
func ClusterBinary(c *conf.Config) string {
	return settings.JobBinary.Or(os.Getenv("GOMR_JOB_BINARY")).Get(c)
}

// Program returns the file that the cluster's nodes are to run for the program at path. That is path itself, if they
// can run it. If they cannot and it is the running program, it is a static build of the same source, and log is told
// of the wait. So whatever the go command builds can run jobs.
func Program(ctx context.Context, c *conf.Config, path string, log io.Writer) (string, error) {
	arch := strings.ToLower(settings.ClusterArch.Get(c))
	if _, ok := machines[arch]; !ok {
		return "", fmt.Errorf("%s is %q: set it to the nodes' GOARCH, such as amd64 or arm64", settings.ClusterArch.Key, arch)
	}
	allowDynamic, err := settings.DynamicBinary.Read(c)
	if err != nil {
		return "", err
	}
	fault, err := inspect(path, arch, allowDynamic)
	if err != nil || fault == "" {
		return path, err
	}
	refusal := fmt.Sprintf("%s cannot run on the cluster: it %s.\n", path, fault)
	if self, err := os.Executable(); err == nil && self == path {
		static, err := rebuild.ForLinux(ctx, arch, cmp.Or(log, io.Discard))
		if err == nil {
			return static, nil
		}
		refusal += fmt.Sprintf("A static one could not be built: %v\n", err)
	}
	return "", fmt.Errorf(`%sUse "gomr run", or build it with: CGO_ENABLED=0 GOOS=linux GOARCH=%s go build`, refusal, arch)
}

// inspect says why nodes of that architecture could not run a program, or returns "".
func inspect(path, arch string, allowDynamic bool) (fault string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("the job's binary: %w", err)
	}
	defer file.Close()
	switch f, err := elf.NewFile(file); {
	case err != nil || f.OSABI != elf.ELFOSABI_NONE && f.OSABI != elf.ELFOSABI_LINUX:
		return "is not a Linux program", nil
	case f.Machine != machines[arch]:
		return fmt.Sprintf("is built for %s, and the nodes are %s (if they are not, set %s)",
			f.Machine, arch, settings.ClusterArch.Key), nil
	case dynamic(f) && !allowDynamic:
		return fmt.Sprintf("needs this machine's C libraries (if the nodes have the same, set %s=true)",
			settings.DynamicBinary.Key), nil
	}
	return "", nil
}

func dynamic(f *elf.File) bool {
	return slices.ContainsFunc(f.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
}

// keep is how long binaries and results stay.
const keep = 60 * 24 * time.Hour

// Binary stages a program, unless the same bytes were staged this month. The
// nodes then still have their copies too.
func (s *Stage) Binary(ctx context.Context, path string) (yarn.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return yarn.File{}, err
	}
	defer f.Close()
	sum := sha256.New()
	size, err := io.Copy(sum, f)
	if err != nil {
		return yarn.File{}, err
	}
	// With the month in its name, a binary is out of use long before it is pruned.
	home := fsys.Join(s.Dir, "..", "..", ".gomr")
	uri := fsys.Join(home, "bin", fmt.Sprintf("%s-%x", time.Now().UTC().Format("200601"), sum.Sum(nil)[:16]))
	if staged, err := s.file(ctx, uri, yarn.VisibleToUser); !errors.Is(err, fs.ErrNotExist) {
		return staged, err
	}
	aside := fsys.Join(s.Dir, BinaryLink)
	if err := errors.Join(s.write(ctx, aside, io.NewSectionReader(f, 0, size)),
		s.fs.MkdirAll(ctx, fsys.Dir(uri))); err != nil {
		return yarn.File{}, err
	}
	if err := s.fs.Rename(ctx, aside, uri); err != nil && !errors.Is(err, fs.ErrExist) { // another job's client was first
		return yarn.File{}, err
	}
	s.prune(ctx, fsys.Join(home, "bin"))
	s.prune(ctx, fsys.Join(home, "results"))
	return s.file(ctx, uri, yarn.VisibleToUser)
}

// prune removes a folder's old files. What it misses, a later call gets.
func (s *Stage) prune(ctx context.Context, dir string) {
	files, _ := s.fs.List(ctx, dir)
	for _, f := range files {
		if time.Since(f.ModTime) > keep {
			_ = s.fs.RemoveAll(ctx, f.Path)
		}
	}
}
