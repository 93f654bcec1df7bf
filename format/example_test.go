package format_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/task"
)

// A job hands its formats to gomr.Map and gomr.Reduce. They also work alone.
func Example() {
	dir, err := os.MkdirTemp("", "format")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "trees.csv"), []byte("name;note\nash;\"tall;\nthin\"\nelm;\n"),
		0o666); err != nil {
		log.Fatal(err)
	}

	c := conf.New()
	env := task.New(context.Background(), c, fsys.New(c))
	input := format.CSV{Separator: ';', SkipHeader: 1}
	splits, err := input.Splits(env, []string{dir})
	if err != nil {
		log.Fatal(err)
	}
	r, err := input.Open(env, splits[0])
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()
	for {
		offset, row, err := r.Read()
		if err == io.EOF {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%d %q\n", offset, row)
	}
	// Output:
	// 10 ["ash" "tall;\nthin"]
	// 27 ["elm" ""]
}

// Create and Open are the file handling of a format of your own.
func ExampleCreate() {
	dir, err := os.MkdirTemp("", "format")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	c := conf.New()
	c.Set("mapreduce.output.fileoutputformat.compress", "true")
	c.Set("mapreduce.output.fileoutputformat.compress.codec", "gzip")
	env := task.New(context.Background(), c, fsys.New(c))

	w, err := format.Create(env, fsys.Join(dir, "part-r-00000"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Fprintln(w, "<tree>elm</tree>")
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}

	r, err := format.Open(env, fsys.Join(dir, "part-r-00000.gz"))
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()
	if _, err := io.Copy(os.Stdout, r); err != nil {
		log.Fatal(err)
	}
	// Output: <tree>elm</tree>
}
