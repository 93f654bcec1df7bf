// Package nightly does a warehouse's nightly work. It shows partitioned tables, and a
// day that can be run again.
package nightly

import (
	"cmp"
	"slices"
	"time"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/flow"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/parquet"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/table"
	"github.com/gomr-project/gomr/writable"
)

// Params names the folder that has events, users and fx.csv, and the one for the results.
type Params struct{ Data, Warehouse, Day string }

// Parse reads the arguments DATA WAREHOUSE DAY.
func Parse(args []string) (Params, error) {
	if len(args) != 3 {
		return Params{}, gomr.UsageError("DATA WAREHOUSE DAY")
	}
	_, err := time.Parse(time.DateOnly, args[2])
	return Params{args[0], args[1], args[2]}, err
}

// Flow cuts a day's events into sessions, and replaces that day in the tables sessions,
// daily and top10. Broken lines are kept in sessions/_bad.
var Flow = flow.Define("nightly", func(f *flow.Flow, p Params) error {
	lines := table.Input[event]{Where: where.All{where.Equal("dt", p.Day), where.NotNull("user_id")}, MaxBad: 0.001}
	events := flow.ReadBy(f, lines, func(e event) int64 { return *e.User }, p.Data+"/events")
	users := flow.ReadBy(f, parquet.Input[user]{}, func(u user) int64 { return u.ID }, p.Data+"/users")
	rates := flow.ReadBy(f, format.CSVOf[rate]{}, func(r rate) string { return r.Currency }, p.Data+"/fx.csv")

	sessions := flow.CoGroup(flow.Lookup(events, rates, inDollars), users, cut)
	days := flow.Fold(flow.Map(sessions, byCountry), daily.add)
	products := flow.KeyBy(flow.Fold(flow.Map(sessions, byProduct), sale.add), func(s sale) string { return s.Country })

	replaceDay(p, "sessions", sessions)
	replaceDay(p, "daily", flow.Values(days))
	replaceDay(p, "top10", flow.ReduceInOrder(products, mostRevenue, firstTen))
	return nil
})

func replaceDay[T any](p Params, name string, rows flow.Data[none, T]) {
	day := where.All{where.Equal("dt", p.Day)}
	rows.Write(table.Output[T]{Table: p.Warehouse + "/" + name, By: []string{"dt"}, Mode: table.Replace, Where: day}, "")
}

func inDollars(t *gomr.Task[int64, event], id int64, e event, rates *flow.Table[string, rate]) error {
	r, _ := rates.Get(e.Currency) // an event with no known currency earns nothing
	e.Amount = e.Amount.Mul(r.USD)
	t.Emit(id, e)
	return nil
}

// cut emits a user's sessions. It drops staff, and events that came twice.
func cut(t *gomr.Task[none, session], id int64, es *gomr.Values[int64, event], us *gomr.Values[int64, user]) error {
	var u user
	for u = range us.All() {
		if slices.Contains(u.Tags, "staff") {
			return nil
		}
	}
	inOrder := func(a, b event) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) }
	events := slices.SortedFunc(es.All(), inOrder)
	events = slices.CompactFunc(events, func(a, b event) bool { return a.ID == b.ID })
	var s session
	for i, e := range events {
		if s.Events == 0 {
			s = session{Day: e.Day, User: id, Country: cmp.Or(u.Country, "??"), Started: e.At}
		}
		if revenue := e.Amount.Sub(e.Amount.Mul(u.Discount)).Round(2); revenue.Sign() != 0 {
			s.Revenue = s.Revenue.Add(revenue)
			s.Sales = append(s.Sales, sale{Day: s.Day, Country: s.Country, Product: e.Product, Revenue: revenue})
		}
		s.Ended, s.Events = e.At, s.Events+1
		if i+1 == len(events) || events[i+1].At.Sub(e.At) > 30*time.Minute {
			t.Emit(none{}, s)
			s = session{}
		}
	}
	return nil
}

func byCountry(t *gomr.Task[string, daily], _ none, s session) error {
	t.Emit(s.Country, daily{s.Day, s.Country, 1, s.Revenue})
	return nil
}

func byProduct(t *gomr.Task[[2]string, sale], _ none, s session) error {
	for _, sold := range s.Sales {
		if sold.Revenue.Sign() > 0 {
			t.Emit([2]string{sold.Country, sold.Product}, sold)
		}
	}
	return nil
}

func mostRevenue(k *writable.Key, s sale) {
	k.ValueDesc(s.Revenue)
	k.Text(s.Product)
}

func firstTen(t *gomr.Task[none, sale], _ string, sales *gomr.Values[string, sale]) error {
	var rank int64
	for s := range sales.All() {
		rank++
		s.Rank = rank
		if rank <= 10 {
			t.Emit(none{}, s)
		}
	}
	return nil
}
