package jobtest

import (
	"strconv"
	"sync"
	"time"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/flow"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/table"
	"github.com/gomr-project/gomr/writable"
)

type tableRow struct {
	ID    int64
	Price decimal.Decimal `row:"price,decimal(12,2)"`
	At    time.Time
	Tags  []*string
	Sizes map[string]*struct{ W *float64 } `row:"sizes,optional"`
	Day   *string
	H     int32
}

// A TableCopy says what CopyTable does.
type TableCopy struct {
	From, To string
	Mode     table.Mode
	Pause    time.Duration // before its first row
	Early    bool          // replace the day d1 with its early rows of hour 0
}

// CopyTable copies a table that is partitioned by day and h.
var CopyTable = flow.Define("copy a table", func(f *flow.Flow, p TableCopy) error {
	in, out := table.Input[tableRow]{}, table.Output[tableRow]{Table: p.To, By: []string{"day", "h"}, Mode: p.Mode}
	if p.Early {
		out.Where = where.All{where.Equal("day", "d1")}
		in.Where = where.All{where.Equal("day", "d1"), where.Less("h", 1), where.Less("id", 30)}
	}
	var once sync.Once
	pass := func(t *gomr.Task[writable.Null, tableRow], key writable.Null, r tableRow) error {
		once.Do(func() { time.Sleep(p.Pause) })
		return flow.Pass(t, key, r)
	}
	flow.Read(f, in, pass, p.From).Write(out, "")
	return nil
})

type scattered struct{ Part, N int }

// Scatter writes rows by turns to as many partitions as test.partitions says, 300 to
// each for each line of its input, and replaces those.
var Scatter = flow.Define("scatter", func(f *flow.Flow, p gomr.Paths) error {
	emit := func(t *gomr.Task[writable.Null, scattered], _ int64, _ string) error {
		partitions, err := strconv.Atoi(t.Conf().Get("test.partitions", ""))
		for n := range 300 * partitions {
			t.Emit(writable.Null{}, scattered{n % partitions, n})
		}
		return err
	}
	out := table.Output[scattered]{Table: p.Out, By: []string{"part"}, Mode: table.Replace}
	flow.Read(f, format.Text{}, emit, p.In...).Write(out, "")
	return nil
})
