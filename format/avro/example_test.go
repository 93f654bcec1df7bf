package avro_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format/avro"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// A reader's schema brings an old file up to date: here a field has been renamed
// and another added. A job hands the same formats to gomr.Map and gomr.Reduce.
func Example() {
	type Old struct {
		Store string `avro:"store"`
	}
	type Sale struct {
		Shop     string `avro:"shop"`
		Currency string `avro:"currency"`
	}
	input := avro.Input[Sale]{Schema: `{"type": "record", "name": "Sale", "aliases": ["Old"], "fields": [
		{"name": "shop", "type": "string", "aliases": ["store"]},
		{"name": "currency", "type": "string", "default": "EUR"}]}`}

	dir, err := os.MkdirTemp("", "sales")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	env := task.New(context.Background(), conf.New(), fsys.New(nil))
	w, err := avro.Output[Old]{Codec: "snappy"}.Create(env, dir+"/2019")
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(w.Write(writable.Null{}, Old{"north"}), w.Close()); err != nil {
		log.Fatal(err)
	}

	r, err := input.Open(env, split.Split{Path: dir + "/2019.avro", Length: 1 << 20})
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()
	_, sale, err := r.Read()
	fmt.Println(sale, err)
	// Output: {north EUR} <nil>
}
