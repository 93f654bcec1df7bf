// Package released holds this release to the last one's two promises: what that
// stored still opens, and programs that follow its manual still work.
//
// This file uses only that release's API. The program in testdata/write was built
// against it, and wrote Sales to the folders in testdata/stored.
package released

import (
	"time"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/avro"
	"github.com/gomr-project/gomr/format/parquet"
	"github.com/gomr-project/gomr/writable"
)

// A Key is a struct that is a key.
type Key struct {
	Shop string
	Till int32
}

// A Sale has a field of each kind that the release's manual shows.
type Sale struct {
	Shop   string           `avro:"shop" parquet:"shop"`
	Paid   bool             `avro:"paid" parquet:"paid"`
	Count  int64            `avro:"count" parquet:"count"`
	Weight float32          `avro:"weight" parquet:"weight"`
	Price  *float64         `avro:"price" parquet:"price"`
	Code   []byte           `avro:"code" parquet:"code"`
	Items  []int32          `avro:"items" parquet:"items,list"`
	Taxes  map[string]int64 `avro:"taxes" parquet:"taxes"`
	At     time.Time        `avro:"at" parquet:"at,timestamp(microsecond)"`
	Till   Key              `avro:"till" parquet:"till"`
}

// Sales is in the order of its Tills.
var Sales = []Sale{
	{
		Shop: "Åre\t\"1\"", Paid: true, Count: -1 << 63, Weight: 0.1, Price: new(19.99), Code: []byte{0, 255},
		Items: []int32{1, -2}, Taxes: map[string]int64{"": 0, "vat": 25},
		At: time.Date(1969, 12, 31, 23, 59, 59, 1e6, time.UTC), Till: Key{"a", -1},
	},
	{
		Count: 1<<63 - 1, Code: []byte{1}, Items: []int32{0}, Taxes: map[string]int64{"none": -1},
		At: time.Date(2024, 2, 29, 12, 0, 0, 0, time.UTC), Till: Key{"a", 2},
	},
}

// Write writes the Sales once for each line of its input, in the format that Out names.
var Write = gomr.Define("write samples", func(c *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	keyed := gomr.Map(format.Text{}, func(t *gomr.Task[Key, Sale], _ int64, _ string) error {
		for _, s := range Sales {
			t.Emit(s.Till, s)
		}
		return nil
	}, p.In...)
	rows := gomr.Chain(keyed, func(t *gomr.Task[writable.Null, Sale], _ Key, s Sale) error {
		t.Emit(writable.Null{}, s)
		return nil
	})
	c.Set("mapreduce.fileoutputcommitter.marksuccessfuljobs", "false")
	return map[string]*gomr.Job{
		"sequencefile": gomr.NewMapJob(keyed, format.SequenceFileOutput[Key, Sale]{}, p.Out),
		"mapfile":      gomr.NewMapJob(keyed, format.MapFileOutput[Key, Sale]{}, p.Out),
		"avro":         gomr.NewMapJob(rows, avro.Output[Sale]{}, p.Out),
		"parquet":      gomr.NewMapJob(rows, parquet.Output[Sale]{}, p.Out),
	}[p.Out], nil
})
