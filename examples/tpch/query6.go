package tpch

import (
	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/writable"
)

type discountedItem struct {
	Quantity decimal.Decimal `row:"l_quantity"`
	Price    decimal.Decimal `row:"l_extendedprice"`
	Discount decimal.Decimal `row:"l_discount"`
	Shipped  date.Date       `row:"l_shipdate"`
}

type revenueTask = gomr.Task[writable.Null, decimal.Decimal]

// revenueChange is query 6: the revenue that some small discounts cost in a year.
func revenueChange(p Params) *gomr.Job {
	items := table[discountedItem]{where.All{
		where.AtLeast("l_shipdate", "1994-01-01"), where.Less("l_shipdate", "1995-01-01"),
		where.AtLeast("l_discount", "0.05"), where.AtMost("l_discount", "0.07"),
		where.Less("l_quantity", "24.00"),
	}}
	reduce := gomr.Reduce(sum, format.TextOutput[writable.Null, decimal.Decimal]{})
	reduce.Fold = decimal.Decimal.Add
	return gomr.NewJob(gomr.Map(items, forgone, fsys.Join(p.Dir, "lineitem")), reduce, p.Out)
}

func forgone(t *revenueTask, key writable.Null, item discountedItem) error {
	t.Emit(key, item.Price.Mul(item.Discount))
	return nil
}

func sum(t *revenueTask, key writable.Null, parts *gomr.Values[writable.Null, decimal.Decimal]) error {
	var total decimal.Decimal
	for part := range parts.All() {
		total = total.Add(part)
	}
	t.Emit(key, total)
	return nil
}
