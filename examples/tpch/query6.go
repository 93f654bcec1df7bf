package tpch

import (
	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/flow"
	"github.com/gomr-project/gomr/format/where"
)

type discountedItem struct {
	Quantity decimal.Decimal `row:"l_quantity"`
	Price    decimal.Decimal `row:"l_extendedprice"`
	Discount decimal.Decimal `row:"l_discount"`
	Shipped  date.Date       `row:"l_shipdate"`
}

// revenueChange is query 6: the revenue that some small discounts cost in a year.
func revenueChange(f *flow.Flow, p Params) {
	forgone := func(item discountedItem) (null, decimal.Decimal) { return null{}, item.Price.Mul(item.Discount) }
	discounts := read(f, p, "lineitem", forgone,
		where.AtLeast("l_shipdate", "1994-01-01"), where.Less("l_shipdate", "1995-01-01"),
		where.AtLeast("l_discount", "0.05"), where.AtMost("l_discount", "0.07"),
		where.Less("l_quantity", "24.00"),
	)
	flow.Fold(discounts, decimal.Decimal.Add).Write(nil, p.Out)
}
