package tpch

import (
	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/flow"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/writable"
)

type segmentCustomer struct {
	Key     int64  `row:"c_custkey"`
	Segment string `row:"c_mktsegment"`
}

type openOrder struct {
	Key      int64     `row:"o_orderkey"`
	Customer int64     `row:"o_custkey"`
	Date     date.Date `row:"o_orderdate"`
	Priority int32     `row:"o_shippriority"`
}

type unshippedItem struct {
	Order    int64           `row:"l_orderkey"`
	Price    decimal.Decimal `row:"l_extendedprice"`
	Discount decimal.Decimal `row:"l_discount"`
	Shipped  date.Date       `row:"l_shipdate"`
}

type orderValue struct {
	Revenue  decimal.Decimal
	Date     date.Date
	Priority int32
}

func (a orderValue) plus(b orderValue) orderValue {
	a.Revenue = a.Revenue.Add(b.Revenue)
	return a
}

// shippingPriority is query 3: the ten most valuable orders that are yet to be shipped.
func shippingPriority(f *flow.Flow, p Params) {
	const day = "1995-03-15"
	builders := read(f, p, "customer", func(c segmentCustomer) (int64, null) { return c.Key, null{} },
		where.Equal("c_mktsegment", "BUILDING"))
	orders := read(f, p, "orders", func(o openOrder) (int64, openOrder) { return o.Customer, o },
		where.Less("o_orderdate", day))
	items := read(f, p, "lineitem",
		func(i unshippedItem) (int64, decimal.Decimal) { return i.Order, net(i.Price, i.Discount) },
		where.More("l_shipdate", day))

	wanted := flow.Map(flow.SemiJoin(orders, builders), func(t *gomr.Task[int64, orderValue], _ int64, o openOrder) error {
		t.Emit(o.Key, orderValue{Date: o.Date, Priority: o.Priority})
		return nil
	})
	parts := flow.Join(items, wanted,
		func(t *gomr.Task[int64, orderValue], order int64, revenue decimal.Decimal, v orderValue) error {
			v.Revenue = revenue
			t.Emit(order, v)
			return nil
		})
	values := flow.Fold(parts, orderValue.plus)
	flow.Top(values, 10, func(k *writable.Key, _ int64, v orderValue) {
		k.ValueDesc(v.Revenue)
		k.Value(v.Date)
	}).Write(nil, p.Out)
}
