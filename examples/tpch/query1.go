package tpch

import (
	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/flow"
	"github.com/gomr-project/gomr/format/where"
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
func pricingSummary(f *flow.Flow, p Params) {
	bills := read(f, p, "lineitem", bill, where.AtMost("l_shipdate", "1998-09-02"))
	sums := flow.Fold(bills, totals.plus)
	byState := func(k *writable.Key, state itemState, _ summary) { k.Value(state) }
	flow.Top(flow.Map(sums, summarize), limit, byState).Write(nil, p.Out)
}

func bill(item billedItem) (itemState, totals) {
	discounted := net(item.Price, item.Discount)
	charged := discounted.Mul(one.Add(item.Tax))
	return itemState{item.Returned, item.Status}, totals{item.Quantity, item.Price, discounted, charged, item.Discount, 1}
}

func summarize(t *gomr.Task[itemState, summary], state itemState, sum totals) error {
	mean := func(total decimal.Decimal) decimal.Decimal { return total.Div(decimal.New(sum.Count, 0), 6) }
	t.Emit(state, summary{
		sum.Quantity, sum.Price, sum.Discounted, sum.Charged,
		mean(sum.Quantity), mean(sum.Price), mean(sum.Discount), sum.Count,
	})
	return nil
}
