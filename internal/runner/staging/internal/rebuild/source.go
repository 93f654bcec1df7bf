package rebuild

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/gomr-project/gomr/internal/base/release"
)

// A source says how the running program was built.
type source struct {
	dir     string   // where the go command is to run
	targets []string // a package, or its files
	flags   []string
	env     []string
	test    bool   // the program is a package's tests
	arch    string // to build for

	built    time.Time         // zero if the source is known to be as it was then
	versions map[string]string // of the modules that were linked
}

func findSource(self string, content []byte) (*source, error) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return nil, errors.New("the program was not built by the go command")
	}
	s := &source{versions: map[string]string{}}
	for _, m := range info.Deps {
		s.versions[m.Path] = m.Version
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "-tags", "-ldflags", "-trimpath":
			s.flags = append(s.flags, setting.Key+"="+setting.Value)
		case "GOEXPERIMENT", "GOFIPS140":
			s.env = append(s.env, setting.Key+"="+setting.Value)
		}
	}
	if !inGoCache(self) {
		stat, err := os.Stat(self)
		if err != nil {
			return nil, err
		}
		s.built = stat.ModTime()
	}

	var pkg string
	pkg, s.test = strings.CutSuffix(info.Path, ".test")
	s.targets = []string{pkg}
	var err error
	switch main := mainFile(); {
	case filepath.IsAbs(main) && pkg == "command-line-arguments":
		s.dir = filepath.Dir(main)
		s.targets, err = namedFiles(s.dir, content)
	case filepath.IsAbs(main):
		s.dir = filepath.Dir(main)
	case info.Main.Path == release.Module: // built with -trimpath, as a release is
		s.dir, err = release.Source()
		if release.Archived() {
			s.built = time.Time{}
		}
	default: // The package can still be found from within its module.
		s.dir, err = os.Getwd()
	}
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(s.dir); err != nil {
		return nil, fmt.Errorf("its source is no longer in %s", s.dir)
	}
	return s, nil
}

// inGoCache reports whether "go run" or "go test" has just built a program, or has found it up to date.
func inGoCache(program string) bool {
	cache := os.Getenv("GOCACHE")
	return strings.Contains(filepath.ToSlash(program), "/go-build") || cache != "" && strings.HasPrefix(program, cache)
}

var mainFrame = regexp.MustCompile(`(?m)^main\.main\(\)\n\t(.+):\d+`)

// mainFile returns the file of func main, as the compiler recorded it. Any goroutine may ask.
func mainFile() string {
	stacks := make([]byte, 1<<20) // The main goroutine comes first or second.
	m := mainFrame.FindSubmatch(stacks[:runtime.Stack(stacks, true)])
	if m == nil {
		return ""
	}
	return string(m[1])
}

var entryPoint = regexp.MustCompile(`(?m)^func (main|init)\(`)

// namedFiles returns the files of a program that was built as "go run a.go b.go". Its folder may hold other programs.
// A file whose code was linked is named in the binary. Any other does no harm, unless it has code that runs by itself.
func namedFiles(dir string, binary []byte) (files []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if filepath.Ext(e.Name()) != ".go" || strings.HasSuffix(e.Name(), "_test.go") {
			continue
		}
		path := filepath.Join(dir, e.Name())
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if bytes.Contains(binary, []byte(filepath.ToSlash(path)+"\x00")) || !entryPoint.Match(text) {
			files = append(files, e.Name())
		}
	}
	return files, nil
}

// A listedPackage is what "go list" says of one.
type listedPackage struct {
	Dir                         string
	Standard                    bool
	GoFiles, SFiles, EmbedFiles []string
	Module                      *struct {
		Path, Version string
		Replace       *struct{}
	}
}

// checkUnchanged fails if a module has another version than the running program's, or a file is newer than it.
func (s *source) checkUnchanged(ctx context.Context) error {
	out, err := s.run(ctx, "list", "-deps", "-json=Dir,Standard,GoFiles,SFiles,EmbedFiles,Module")
	if err != nil {
		return err
	}
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		var p listedPackage
		if err := dec.Decode(&p); err != nil {
			return err
		}
		if changed := s.changeIn(p); changed != "" {
			return fmt.Errorf("%s has changed since this program was built, so the cluster would run other code: "+
				"build or install the program again", changed)
		}
	}
	return nil
}

// changeIn returns the module or the file by which p differs from the running program, or "".
func (s *source) changeIn(p listedPackage) string {
	if p.Standard {
		return ""
	}
	if m := p.Module; m != nil && m.Version != "" && m.Replace == nil {
		if cmp.Or(s.versions[m.Path], m.Version) != m.Version {
			return "the version of " + m.Path
		}
		return "" // A version's files never change.
	}
	for _, name := range slices.Concat(p.GoFiles, p.SFiles, p.EmbedFiles) {
		path := filepath.Join(p.Dir, name)
		if info, err := os.Stat(path); err == nil && !s.built.IsZero() && info.ModTime().After(s.built) {
			return path
		}
	}
	return ""
}
