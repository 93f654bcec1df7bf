package crcfile

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"testing/iotest"
)

func write(t *testing.T, name string, data []byte) {
	t.Helper()
	if err := os.WriteFile(name, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

func read(name string) ([]byte, error) {
	f, err := Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(f)
}

func TestKnownSum(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, ".a.crc", []byte("crc\x00\x00\x00\x02\x00\xcb\xf4\x39\x26")) // CRC-32's published check value
	for text, sound := range map[string]bool{"123456789": true, "123456780": false, "": false} {
		write(t, "a", []byte(text))
		if _, err := read("a"); (err == nil) != sound {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestEveryChunkIsChecked(t *testing.T) {
	t.Chdir(t.TempDir())
	random := rand.NewChaCha8([32]byte{})
	for _, size := range []int{1, 511, 512, 513, 3000} {
		data := make([]byte, size)
		_, _ = random.Read(data)
		write(t, "a", data)
		if err := Write("a"); err != nil {
			t.Fatal(err)
		}
		f, err := Open("a")
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(iotest.TestReader(f, data), f.Close()); err != nil {
			t.Errorf("%d bytes: %v", size, err)
		}
		for at := size - 1; at >= 0; at -= 300 {
			damaged := bytes.Clone(data)
			damaged[at]++
			write(t, "a", damaged)
			if _, err := read("a"); err == nil || !strings.Contains(err.Error(), ".a.crc") {
				t.Errorf("%d bytes, damaged at %d: %v", size, at, err)
			}
		}
	}
}

func TestSumsFollowTheirFile(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "old", []byte("old"))
	write(t, "new", []byte("new"))
	write(t, ".other.crc", []byte("somebody's own file"))
	if err := errors.Join(Write("old"), Rename("old", "target"), Rename("new", "target")); err != nil {
		t.Fatal(err)
	}
	Remove("other")
	entries, _ := os.ReadDir(".")
	if len(entries) != 2 || entries[0].Name() != ".other.crc" || entries[1].Name() != "target" {
		t.Errorf("left %v", entries)
	}
}
