// Package nightly does a warehouse's nightly work. It shows partitioned tables, and a
// day that can be run again.
package nightly

import (
	"cmp"
	"slices"
	"time"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/flow"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/jsonl"
	"github.com/gomr-project/gomr/format/parquet"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/fsys"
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
// daily and top10. It also writes reports/DAY, whose folder _bad keeps the broken lines.
var Flow = flow.Define("nightly", func(f *flow.Flow, p Params) error {
	day := where.All{where.Equal("dt", p.Day)}
	lines := table.Input[event]{Where: day, Format: jsonl.Input[event]{MaxBad: 0.001}}
	events := flow.Read(f, lines, byUser, fsys.Join(p.Data, "events"))
	users := flow.Read(f, parquet.Input[user]{}, byID, fsys.Join(p.Data, "users"))
	rates := flow.Read(f, format.CSVOf[rate]{}, byCurrency, fsys.Join(p.Data, "fx.csv"))

	visits := flow.CoGroup(flow.Lookup(events, rates, inDollars), users, cut)
	sessions := flow.Map(visits, sessionOf)
	days := flow.Map(flow.Fold(flow.Map(sessions, byCountry), addDays), rowOf)
	products := flow.Map(flow.Fold(flow.Map(visits, byProduct), decimal.Decimal.Add), inCountry)
	best := flow.ReduceInOrder(products, mostRevenue, firstTen)

	sessions.Write(replace[session](p, "sessions", day), "")
	days.Write(replace[daily](p, "daily", day), "")
	best.Write(replace[top](p, "top10", day), "")
	f.Overwrite = true
	days.Write(jsonl.Output[daily]{}, fsys.Join(p.Warehouse, "reports", p.Day))
	return nil
})

func replace[T any](p Params, name string, day where.All) table.Output[T] {
	return table.Output[T]{Table: fsys.Join(p.Warehouse, name), By: []string{"dt"}, Mode: table.Replace, Where: day}
}

func byUser(t *gomr.Task[int64, event], _ none, e event) error {
	if e.User != nil {
		t.Emit(*e.User, e)
	}
	return nil
}

func byID(t *gomr.Task[int64, user], _ none, u user) error {
	t.Emit(u.ID, u)
	return nil
}

func byCurrency(t *gomr.Task[string, money], _ none, r rate) error {
	t.Emit(r.Currency, r.USD)
	return nil
}

func inDollars(t *gomr.Task[int64, event], id int64, e event, rates *flow.Table[string, money]) error {
	usd, _ := rates.Get(e.Currency) // an event with no known currency earns nothing
	e.Amount = e.Amount.Mul(usd)
	t.Emit(id, e)
	return nil
}

// cut emits a user's sessions, each with its sales. It drops staff, and events that came twice.
func cut(t *gomr.Task[session, []sale], id int64, es *gomr.Values[int64, event], us *gomr.Values[int64, user]) error {
	var u user
	for u = range us.All() {
		if slices.Contains(u.Tags, "staff") {
			return nil
		}
	}
	events := slices.SortedFunc(es.All(), func(a, b event) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID))
	})
	events = slices.CompactFunc(events, func(a, b event) bool { return a.ID == b.ID })
	var s session
	var sales []sale
	for i, e := range events {
		if s.Events == 0 {
			s = session{Day: e.Day, User: id, Country: cmp.Or(u.Country, "??"), Started: e.At}
		}
		revenue := e.Amount.Sub(e.Amount.Mul(u.Discount)).Round(2)
		if revenue.Sign() > 0 {
			sales = append(sales, sale{e.Product, revenue})
		}
		s.Ended, s.Events, s.Revenue = e.At, s.Events+1, s.Revenue.Add(revenue)
		if i+1 == len(events) || events[i+1].At.Sub(e.At) > 30*time.Minute {
			t.Emit(s, sales)
			s, sales = session{}, nil
		}
	}
	return nil
}

func sessionOf(t *gomr.Task[none, session], s session, _ []sale) error { return rowOf(t, place{}, s) }

func rowOf[T any](t *gomr.Task[none, T], _ place, row T) error {
	t.Emit(none{}, row)
	return nil
}

func byCountry(t *gomr.Task[place, daily], _ none, s session) error {
	t.Emit(place{s.Day, s.Country}, daily{s.Day, s.Country, 1, s.Revenue})
	return nil
}

func addDays(a, b daily) daily {
	return daily{a.Day, a.Country, a.Sessions + b.Sessions, a.Revenue.Add(b.Revenue)}
}

func byProduct(t *gomr.Task[offer, money], s session, sales []sale) error {
	for _, sold := range sales {
		t.Emit(offer{place{s.Day, s.Country}, sold.Product}, sold.Revenue)
	}
	return nil
}

func inCountry(t *gomr.Task[place, sale], o offer, revenue money) error {
	t.Emit(o.Place, sale{o.Product, revenue})
	return nil
}

func mostRevenue(k *writable.Key, s sale) {
	k.ValueDesc(s.Revenue)
	k.Text(s.Product)
}

func firstTen(t *gomr.Task[none, top], p place, sales *gomr.Values[place, sale]) error {
	var rank int64
	for s := range sales.All() {
		rank++
		if rank > 10 {
			break
		}
		t.Emit(none{}, top{p.Day, p.Country, rank, s.Product, s.Revenue})
	}
	return nil
}
