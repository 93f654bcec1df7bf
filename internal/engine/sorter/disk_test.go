package sorter

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func put(d Disk, size int) (string, error) {
	name, w, err := d.Create()
	if err != nil {
		return "", err
	}
	defer w.Close()
	_, err = w.Write(make([]byte, size))
	return name, err
}

func TestFilesGoToDisksWithRoom(t *testing.T) {
	full, roomy, other := t.TempDir(), t.TempDir(), t.TempDir()
	broken := filepath.Join(t.TempDir(), "gone")
	d := NewDisks(t.Context(), []string{full, broken, roomy, other}, "m_0", Limits{-1, -1})
	d.free = func(dir string) int64 { return map[string]int64{full: 10, broken: 1000, roomy: 1000, other: 500}[dir] }
	used := map[string]int{}
	for range 200 {
		name, err := put(d, 1)
		if err != nil {
			t.Fatal(err)
		}
		used[filepath.Dir(filepath.Dir(name))]++
	}
	if used[full] > 0 || used[other] == 0 || used[roomy] == 0 {
		t.Errorf("%d files on the full disk, and %d and %d on the others", used[full], used[roomy], used[other])
	}
	d.Close()
	if left, _ := os.ReadDir(roomy); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestDiskLimits(t *testing.T) {
	d := NewDisks(t.Context(), []string{t.TempDir(), t.TempDir()}, "r_0", Limits{OneDisk: 100, Written: 450})
	for range 2 { // what is removed makes room, but has been written
		first, firstErr := put(d, 100)
		second, secondErr := put(d, 100)
		if err := errors.Join(firstErr, secondErr, d.Remove(first), d.Remove(second)); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := put(d, 60); err == nil || !strings.Contains(err.Error(), "write-limit.bytes") {
		t.Errorf("past the limit on writing: %v", err)
	}
	if _, err := put(d, 101); err == nil || !strings.Contains(err.Error(), "single-disk-limit.bytes") {
		t.Errorf("past the limit on one disk: %v", err)
	}
}
