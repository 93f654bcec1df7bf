package staging

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"
)

// LogDir returns this container's folder of logs. It reports whether that has the file
// stderr, which [Command] makes in any one of LOG_DIRS.
func LogDir() (dir string, hasStderr bool) {
	dirs := strings.Split(os.Getenv("LOG_DIRS"), ",")
	for _, dir := range dirs {
		if _, err := os.Stat(filepath.Join(dir, "stderr")); err == nil {
			return dir, true
		}
	}
	return dirs[0], false
}

// OpenLastWords returns the function with which an ApplicationMaster says why it fails.
//
// YARN copies the end of a failed master's newest *stderr* file into the application's
// diagnostics, which anyone may read, and the real one holds the output of the user's
// code. So there is a second file, whose time is in the future: it is then the newest
// however the process ends, even by an os.Exit in that code.
func OpenLastWords() func(words ...any) {
	dir, _ := LogDir()
	f, err := os.Create(filepath.Join(dir, "master.stderr"))
	if err != nil {
		return func(...any) {}
	}
	postdate := func() {
		_ = os.Chtimes(f.Name(), time.Time{}, time.Now().AddDate(1, 0, 0)) // the file is this process's own
	}
	postdate()
	_ = debug.SetCrashOutput(f, debug.CrashOptions{}) // the crash is in the real one all the same
	return func(words ...any) {
		fmt.Fprintln(f, words...)
		postdate()
	}
}
