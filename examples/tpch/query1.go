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

type billedItem struct {
	Returned string          `row:"l_returnflag"`
	Status   string          `row:"l_linestatus"`
	Quantity decimal.Decimal `row:"l_quantity"`
	Price    decimal.Decimal `row:"l_extendedprice"`
	Discount decimal.Decimal `row:"l_discount"`
	Tax      decimal.Decimal `row:"l_tax"`
	Shipped  date.Date       `row:"l_shipdate"`
}

type itemState struct{ Returned, Status string }

type totals struct {
	Quantity, Price, Discounted, Charged, Discount decimal.Decimal
	Count                                          int64
}

func (a totals) plus(b totals) totals {
	return totals{
		a.Quantity.Add(b.Quantity), a.Price.Add(b.Price), a.Discounted.Add(b.Discounted),
		a.Charged.Add(b.Charged), a.Discount.Add(b.Discount), a.Count + b.Count,
	}
}

type summary struct {
	Quantity, Price, Discounted, Charged  decimal.Decimal
	MeanQuantity, MeanPrice, MeanDiscount decimal.Decimal
	Count                                 int64
}

// pricingSummary is query 1: what was billed for the items in each state.
func pricingSummary(p Params) *gomr.Job {
	items := table[billedItem]{where.All{where.AtMost("l_shipdate", "1998-09-02")}}
	reduce := gomr.Reduce(summarize, format.TextOutput[itemState, summary]{Separator: "\t"})
	reduce.Fold = totals.plus
	return gomr.NewJob(gomr.Map(items, bill, fsys.Join(p.Dir, "lineitem")), reduce, p.Out)
}

var one = decimal.MustParse("1.00")

func bill(t *gomr.Task[itemState, totals], _ writable.Null, item billedItem) error {
	discounted := item.Price.Mul(one.Sub(item.Discount))
	charged := discounted.Mul(one.Add(item.Tax))
	t.Emit(itemState{item.Returned, item.Status}, totals{item.Quantity, item.Price, discounted, charged, item.Discount, 1})
	return nil
}

func summarize(t *gomr.Task[itemState, summary], state itemState, parts *gomr.Values[itemState, totals]) error {
	var sum totals
	for part := range parts.All() {
		sum = sum.plus(part)
	}
	mean := func(total decimal.Decimal) decimal.Decimal { return total.Div(decimal.New(sum.Count, 0), 6) }
	t.Emit(state, summary{
		sum.Quantity, sum.Price, sum.Discounted, sum.Charged,
		mean(sum.Quantity), mean(sum.Price), mean(sum.Discount), sum.Count,
	})
	return nil
}
