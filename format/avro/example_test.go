package avro_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format/avro"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// A job hands these formats to gomr.Map and gomr.Reduce. They also work alone.
func Example() {
	type Sale struct {
		Shop  string  `avro:"shop"`
		Price float64 `avro:"price"`
	}
	type JustPrice struct {
		Price float64 `avro:"price"`
	}
	dir, err := os.MkdirTemp("", "sales")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	c := conf.New()
	env := task.New(context.Background(), c, fsys.New(c))

	w, err := avro.Output[Sale]{Codec: "snappy"}.Create(env, filepath.Join(dir, "part"))
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(w.Write(writable.Null{}, Sale{"north", 2.5}), w.Close()); err != nil {
		log.Fatal(err)
	}

	input := avro.Input[JustPrice]{}
	splits, err := input.Splits(env, []string{dir})
	if err != nil {
		log.Fatal(err)
	}
	r, err := input.Open(env, splits[0])
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()
	_, sale, err := r.Read()
	fmt.Println(sale, err)
	// Output: {2.5} <nil>
}
