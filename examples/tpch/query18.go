package tpch

import (
	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/flow"
	"github.com/gomr-project/gomr/writable"
)

type countedItem struct {
	Order    int64           `row:"l_orderkey"`
	Quantity decimal.Decimal `row:"l_quantity"`
}

type pricedOrder struct {
	Customer int64           `row:"o_custkey"`
	Key      int64           `row:"o_orderkey"`
	Date     date.Date       `row:"o_orderdate"`
	Price    decimal.Decimal `row:"o_totalprice"`
}

type namedCustomer struct {
	Key  int64  `row:"c_custkey"`
	Name string `row:"c_name"`
}

type largeOrder struct {
	Customer, Key   int64
	Date            date.Date
	Price, Quantity decimal.Decimal
}

// largeOrders is query 18: the hundred dearest orders of more than 300 things.
func largeOrders(f *flow.Flow, p Params) {
	items := read(f, p, "lineitem", func(i countedItem) (int64, decimal.Decimal) { return i.Order, i.Quantity })
	orders := read(f, p, "orders", func(o pricedOrder) (int64, pricedOrder) { return o.Key, o })
	customers := read(f, p, "customer", func(c namedCustomer) (int64, string) { return c.Key, c.Name })

	many := decimal.New(300, 0)
	quantities := flow.Fold(items, decimal.Decimal.Add)
	large := quantities.Filter(func(_ int64, n decimal.Decimal) bool { return n.Compare(many) > 0 })
	byCustomer := flow.Join(orders, large,
		func(t *gomr.Task[int64, largeOrder], _ int64, o pricedOrder, quantity decimal.Decimal) error {
			t.Emit(o.Customer, largeOrder{o.Customer, o.Key, o.Date, o.Price, quantity})
			return nil
		})
	byName := flow.Join(customers, byCustomer,
		func(t *gomr.Task[string, largeOrder], _ int64, name string, o largeOrder) error {
			t.Emit(name, o)
			return nil
		})
	flow.Top(byName, 100, func(k *writable.Key, _ string, o largeOrder) {
		k.ValueDesc(o.Price)
		k.Value(o.Date)
	}).Write(nil, p.Out)
}
