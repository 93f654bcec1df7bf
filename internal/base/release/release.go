// Package release knows which gomr this is, and where its source lies.
package release

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
)

// Module is gomr's module path.
const Module = "github.com/gomr-project/gomr"

// version is set by the linker in release archives.
var version string

// Version returns this build's version.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// Archived reports whether this program came in a release archive, beside its source.
func Archived() bool { return version != "" }

// Source returns the folder of gomr's source: $GOMR_SOURCE, the one that came in
// this program's archive, or the one that it was built from.
func Source() (string, error) {
	_, file, _, _ := runtime.Caller(0)
	exe, _ := os.Executable()
	if real, err := filepath.EvalSymlinks(exe); err == nil {
		exe = real
	}
	dirs := []string{filepath.Join(exe, "..", "src"), filepath.Join(file, "..", "..", "..", "..")}
	if dir := os.Getenv("GOMR_SOURCE"); dir != "" {
		dirs = []string{dir}
	}
	for _, dir := range dirs {
		mod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
		if err == nil && bytes.HasPrefix(mod, []byte("module "+Module)) {
			return filepath.Abs(dir)
		}
	}
	return "", errors.New("cannot find gomr's source: set GOMR_SOURCE to the folder of a clone")
}

var notInPath = regexp.MustCompile(`[^a-z0-9_-]+`)

// ModuleFiles returns go.mod and go.sum for a module named after dir that builds
// against gomr's source, and so needs no published gomr.
func ModuleFiles(dir string) (map[string][]byte, error) {
	source, err := Source()
	if err != nil {
		return nil, err
	}
	mod, modErr := os.ReadFile(filepath.Join(source, "go.mod"))
	sum, sumErr := os.ReadFile(filepath.Join(source, "go.sum"))
	abs, absErr := filepath.Abs(dir)
	if err := errors.Join(modErr, sumErr, absErr); err != nil {
		return nil, err
	}
	name := strings.Trim(notInPath.ReplaceAllString(strings.ToLower(filepath.Base(abs)), "-"), "-_")
	if name == "" {
		name = "job"
	}
	// It takes over gomr's requirements, so any of gomr's packages can be imported.
	_, rest, _ := strings.Cut(string(mod), "\n")
	rest = regexp.MustCompile(`(?ms)^tool (\(.*?^\)|[^\n]*)\n`).ReplaceAllString(rest, "")
	text := fmt.Sprintf("module example.com/%s\n%s\nrequire %s v0.0.0\n\nreplace %s => %s\n",
		name, rest, Module, Module, strconv.Quote(filepath.ToSlash(source)))
	return map[string][]byte{"go.mod": []byte(text), "go.sum": sum}, nil
}
