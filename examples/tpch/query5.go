package tpch

import (
	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/flow"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/writable"
)

type region struct {
	Key  int64  `row:"r_regionkey"`
	Name string `row:"r_name"`
}

type nation struct {
	Key    int64  `row:"n_nationkey"`
	Name   string `row:"n_name"`
	Region int64  `row:"n_regionkey"`
}

type supplier struct {
	Key    int64 `row:"s_suppkey"`
	Nation int64 `row:"s_nationkey"`
}

type nationalCustomer struct {
	Key    int64 `row:"c_custkey"`
	Nation int64 `row:"c_nationkey"`
}

type datedOrder struct {
	Key      int64     `row:"o_orderkey"`
	Customer int64     `row:"o_custkey"`
	Date     date.Date `row:"o_orderdate"`
}

type suppliedItem struct {
	Order    int64           `row:"l_orderkey"`
	Supplier int64           `row:"l_suppkey"`
	Price    decimal.Decimal `row:"l_extendedprice"`
	Discount decimal.Decimal `row:"l_discount"`
}

type (
	// named is a task that emits the name of the nation of a customer or an order.
	named       = gomr.Task[int64, string]
	revenueTask = gomr.Task[string, decimal.Decimal]
)

// localVolume is query 5: each Asian nation's revenue in a year from its own suppliers.
func localVolume(f *flow.Flow, p Params) {
	asia := read(f, p, "region", func(r region) (int64, null) { return r.Key, null{} }, where.Equal("r_name", "ASIA"))
	nations := read(f, p, "nation", func(n nation) (int64, nation) { return n.Region, n })
	suppliers := read(f, p, "supplier", func(s supplier) (int64, int64) { return s.Nation, s.Key })
	customers := read(f, p, "customer", func(c nationalCustomer) (int64, int64) { return c.Nation, c.Key })
	orders := read(f, p, "orders", func(o datedOrder) (int64, int64) { return o.Customer, o.Key },
		where.AtLeast("o_orderdate", "1994-01-01"), where.Less("o_orderdate", "1995-01-01"))
	items := read(f, p, "lineitem", func(i suppliedItem) (int64, suppliedItem) { return i.Order, i })

	asian := flow.Map(flow.SemiJoin(nations, asia), func(t *named, _ int64, n nation) error {
		t.Emit(n.Key, n.Name)
		return nil
	})
	asianOrders := flow.Join(orders, flow.Join(customers, asian, passName), passName)
	sales := flow.Join(items, asianOrders,
		func(t *gomr.Task[int64, sale], _ int64, i suppliedItem, nation string) error {
			t.Emit(i.Supplier, sale{nation, net(i.Price, i.Discount)})
			return nil
		})
	localSales := flow.Join(sales, flow.Join(suppliers, asian, passName), ifLocal)
	revenue := flow.Fold(localSales, decimal.Decimal.Add)
	flow.Top(revenue, limit, func(k *writable.Key, _ string, sum decimal.Decimal) { k.ValueDesc(sum) }).Write(nil, p.Out)
}

type sale struct {
	Nation  string // the customer's
	Revenue decimal.Decimal
}

// passName gives a nation's name to what refers to the key.
func passName(t *named, _, referrer int64, name string) error {
	t.Emit(referrer, name)
	return nil
}

func ifLocal(t *revenueTask, _ int64, s sale, supplierNation string) error {
	if s.Nation == supplierNation {
		t.Emit(s.Nation, s.Revenue)
	}
	return nil
}
