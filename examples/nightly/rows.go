package nightly

import (
	"time"

	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/writable"
)

type (
	none  = writable.Null
	money = decimal.Decimal
)

// The rows that are read. Day is in the names of the events' folders.
type (
	event struct {
		Day      string    `row:"dt"`
		ID       string    `row:"event_id"`
		User     *int64    `row:"user_id"`
		At       time.Time `row:"ts"`
		Product  string    `row:"product,optional"`
		Amount   money     `row:"amount,optional"`
		Currency string    `row:"currency,optional"`
	}
	user struct {
		ID       int64    `row:"user_id"`
		Country  string   `row:"country,omitzero"`
		Discount money    `row:"discount,omitzero"`
		Tags     []string `row:"tags" row-element:",omitzero"`
	}
	rate struct {
		Currency string
		USD      money
	}
)

// The rows that are written.
type (
	session struct {
		Day     string    `row:"dt"`
		User    int64     `row:"user_id"`
		Country string    `row:"country"`
		Started time.Time `row:"started,timestamp(microsecond:local)"`
		Ended   time.Time `row:"ended,timestamp(microsecond:local)"`
		Events  int64     `row:"events"`
		Revenue money     `row:"revenue,decimal(18,2)"`
		Sales   []sale    `row:"-"`
	}
	daily struct {
		Day      string `row:"dt"`
		Country  string `row:"country"`
		Sessions int64  `row:"sessions"`
		Revenue  money  `row:"revenue,decimal(18,2)"`
	}
	sale struct {
		Day     string `row:"dt"`
		Country string `row:"country"`
		Rank    int64  `row:"rank"`
		Product string `row:"product"`
		Revenue money  `row:"revenue,decimal(18,2)"`
	}
)

func (a daily) add(b daily) daily {
	return daily{a.Day, a.Country, a.Sessions + b.Sessions, a.Revenue.Add(b.Revenue)}
}

func (a sale) add(b sale) sale {
	a.Revenue = a.Revenue.Add(b.Revenue)
	return a
}
