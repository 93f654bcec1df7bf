package fsys_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
)

func TestGlob(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a[1]") // the working folder is no pattern
	ns := fsys.New(nil)
	for _, name := range []string{"x/1", "x/2", "y/1", "y/sub/3", "100% a:b?", "st*r"} {
		if err := ns.WriteFile(t.Context(), filepath.Join(dir, name), nil); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	ns = fsys.New(nil)
	for pattern, want := range map[string]string{
		"*/1": "x/1 y/1", "?/[!1]": "x/2", "{y/sub,x}/[^1]": "x/2 y/sub/3", "{x,y}": "x y", "x/{1,{2,3}}": "x/1 x/2",
		"**/3":  "",
		`st\*r`: "st*r", "100% a:b?": "100% a:b?", "x/1/*": "", "x/../y/sub/": "y/sub", "none*": "",
	} {
		infos, err := ns.Glob(t.Context(), pattern)
		var got []string
		for _, info := range infos {
			got = append(got, strings.TrimPrefix(info.Path, "file:"+dir+"/"))
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s gave %q, %v; want %q", pattern, got, err, want)
		}
	}
	if _, err := ns.Glob(t.Context(), "none"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing name gave %v", err)
	}
	for pattern, want := range map[string]string{"x/[1": "illegal", strings.Repeat("{a/b,c/d}", 30): "more than"} {
		if _, err := ns.Glob(t.Context(), pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", pattern, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	ctx, ns, dir := t.Context(), fsys.New(nil), t.TempDir()
	if err := errors.Join(ns.WriteFile(ctx, dir+"/a", nil), ns.WriteFile(ctx, dir+"/b", nil)); err != nil {
		t.Fatal(err)
	}
	if err := ns.Rename(ctx, dir+"/a", dir+"/b"); !errors.Is(err, fs.ErrExist) {
		t.Errorf("renaming onto a file gave %v", err)
	}
	if _, err := ns.Stat(ctx, "abfs://box/key"); !errors.Is(err, errors.ErrUnsupported) ||
		!strings.Contains(err.Error(), "abfs://") {
		t.Errorf("an unknown scheme gave %v", err)
	}
	if _, err := ns.Stat(ctx, "hdfs://nn/a"); err == nil || !strings.Contains(err.Error(), "import") {
		t.Errorf("HDFS, which this program does not link, gave %v", err)
	}
	if ns.RemoveAll(ctx, "") == nil {
		t.Error("an empty name was taken for the working folder")
	}
}

func FuzzAbs(f *testing.F) {
	for _, seed := range []string{"a", "file:///a//b/../c", "a:b", "FILE:/x", "//", "file://localhost"} {
		f.Add(seed)
	}
	ns := fsys.New(nil)
	f.Fuzz(func(t *testing.T, name string) {
		abs, err := ns.Abs(t.Context(), name)
		if again, againErr := ns.Abs(t.Context(), abs); err == nil && (again != abs || againErr != nil) {
			t.Errorf("%q gives %q, and that gives %q, %v", name, abs, again, againErr)
		}
	})
}

func ExampleJoin() {
	fmt.Println(fsys.Join("hdfs://nn:8020/logs/", "2026", "*.gz"))
	fmt.Println(fsys.Dir("hdfs://nn:8020/logs"))
	// Output:
	// hdfs://nn:8020/logs/2026/*.gz
	// hdfs://nn:8020/
}

func ExampleNamespace() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)

	ctx, ns := context.Background(), fsys.New(conf.New())
	defer ns.Close()
	fmt.Println(ns.WriteFile(ctx, dir+"/2026/a.txt", []byte("hello")))
	files, err := ns.Glob(ctx, dir+"/*/*.txt")
	fmt.Println(files[0].Name(), files[0].Size, err)
	// Output:
	// <nil>
	// a.txt 5 <nil>
}
