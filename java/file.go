package java

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// locate looks for a relative name in the driver's folder, which hadoop.Main records, if
// it is not in the working folder. Hadoop's local runner has one folder for both.
func locate(name string) string {
	if dir := os.Getenv("GOMR_DRIVER_DIR"); dir != "" && !filepath.IsAbs(name) {
		if _, err := os.Stat(name); err != nil {
			return filepath.Join(dir, name)
		}
	}
	return name
}

// Open opens a local file, or throws FileNotFoundException. As in Hadoop's local runner,
// the tasks of a local job also find the files in their driver's working folder.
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
	return slices.Collect(r.Lines())
}

// FileLength is File.length, which is 0 for a file that does not exist.
func FileLength(name string) int64 {
	if info := Stat(name); info != nil {
		return info.Size()
	}
	return 0
}
