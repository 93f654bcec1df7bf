package java

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// DriverDirVariable names an environment variable. If it is set, a relative name
// that is not in the working folder is looked for in the folder that it names. So
// the tasks of a local run find their driver's files, as in Hadoop's local runner.
const DriverDirVariable = "GOMR_DRIVER_DIR"

func locate(name string) string {
	if dir := os.Getenv(DriverDirVariable); dir != "" && !filepath.IsAbs(name) {
		if _, err := os.Stat(name); err != nil {
			return filepath.Join(dir, name)
		}
	}
	return name
}

// Open opens a local file, or throws FileNotFoundException.
func Open(name string) *Reader { return NewReader(Must(os.Open(locate(name)))) }

// Stat describes a local file, or returns nil if there is none.
func Stat(name string) fs.FileInfo {
	info, _ := os.Stat(locate(name))
	return info
}

// ListFiles is File.listFiles, in the order of the names. It returns nil for what
// is not a folder.
func ListFiles(dir string) []string {
	entries, err := os.ReadDir(locate(dir))
	if err != nil {
		return nil
	}
	return Apply(entries, func(e fs.DirEntry) string { return filepath.Join(dir, e.Name()) })
}

// ReadLines is Files.readAllLines.
func ReadLines(name string) []string {
	r := Open(name)
	defer r.Close()
	return slices.Collect(r.Lines)
}

// FileLength is File.length, which is 0 for a file that does not exist.
func FileLength(name string) int64 {
	if info := Stat(name); info != nil {
		return info.Size()
	}
	return 0
}
