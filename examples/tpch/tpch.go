// Package tpch answers queries of the TPC-H benchmark. It shows flows over tables:
// rows as structs, exact decimals and dates, conditions that the input applies, and joins.
package tpch

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/flow"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/writable"
)

// Params names a query, the folder of the tables, and the output.
type Params struct {
	Query    int
	Dir, Out string
}

const usage = gomr.UsageError("N DIR OUT")

var queries = map[int]func(*flow.Flow, Params){
	1:  pricingSummary,
	3:  shippingPriority,
	5:  localVolume,
	6:  revenueChange,
	13: customerDistribution,
	18: largeOrders,
}

// Parse reads the command line.
func Parse(args []string) (Params, error) {
	if len(args) != 3 {
		return Params{}, usage
	}
	n, _ := strconv.Atoi(args[0])
	if queries[n] == nil {
		return Params{}, fmt.Errorf("the query must be one of %v: %w", slices.Sorted(maps.Keys(queries)), usage)
	}
	return Params{n, args[1], args[2]}, nil
}

// Flow writes the rows of a query's answer, with tabs between their columns.
var Flow = flow.Define("TPC-H", func(f *flow.Flow, p Params) error {
	query := queries[p.Query]
	if query == nil {
		return fmt.Errorf("there is no query %d", p.Query)
	}
	query(f, p)
	return nil
})

type null = writable.Null

// read returns what fn makes of each row of a table that meets the conditions.
func read[T, K, V any](
	f *flow.Flow, p Params, name string, fn func(T) (K, V), conditions ...where.Condition,
) flow.Data[K, V] {
	each := func(t *gomr.Task[K, V], _ null, row T) error {
		t.Emit(fn(row))
		return nil
	}
	return flow.Read(f, table[T]{conditions}, each, fsys.Join(p.Dir, name))
}

// limit is more rows than any answer has.
const limit = 1000

var one = decimal.MustParse("1.00")

// net returns a price less its discount.
func net(price, discount decimal.Decimal) decimal.Decimal { return price.Mul(one.Sub(discount)) }
