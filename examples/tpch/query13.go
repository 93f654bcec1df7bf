package tpch

import (
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/flow"
	"github.com/gomr-project/gomr/writable"
)

type customer struct {
	Key int64 `row:"c_custkey"`
}

type commentedOrder struct {
	Customer int64  `row:"o_custkey"`
	Comment  string `row:"o_comment"`
}

// customerDistribution is query 13: how many customers have each number of ordinary orders.
func customerDistribution(f *flow.Flow, p Params) {
	customers := read(f, p, "customer", func(c customer) (int64, null) { return c.Key, null{} })
	orders := flow.Fold(read(f, p, "orders", countOrdinary), flow.Sum)
	ones := flow.LeftJoin(customers, orders, func(t *gomr.Task[int64, int64], _ int64, _ null, n *int64) error {
		if n == nil {
			n = new(int64)
		}
		t.Emit(*n, 1)
		return nil
	})
	counts := flow.Fold(ones, flow.Sum)
	flow.Top(counts, limit, func(k *writable.Key, orders, customers int64) {
		k.Int64Desc(customers)
		k.Int64Desc(orders)
	}).Write(nil, p.Out)
}

func countOrdinary(o commentedOrder) (customer, count int64) {
	if _, rest, _ := strings.Cut(o.Comment, "special"); strings.Contains(rest, "requests") {
		return o.Customer, 0
	}
	return o.Customer, 1
}
