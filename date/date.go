// Package date is SQL's DATE: a day with no time and no zone.
package date

import (
	"fmt"
	"time"
)

const secondsPerDay = 24 * 60 * 60

// A Date is the number of days since 1970-01-01, in the Gregorian calendar of
// package time. Dates compare with < and ==, and d+1 is the next day.
type Date int32

// New returns a date. As in [time.Date], October 32 is November 1.
func New(year int, month time.Month, day int) Date {
	return Date(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// Of returns the date of t in t's own zone.
func Of(t time.Time) Date { return New(t.Date()) }

// Parse reads a date such as 2024-02-29.
func Parse(s string) (Date, error) {
	t, err := time.Parse(time.DateOnly, s)
	if err != nil {
		return 0, fmt.Errorf("%.50q is not a date such as 2024-02-29", s)
	}
	return Date(t.Unix() / secondsPerDay), nil
}

// Time returns the start of the day in UTC.
func (d Date) Time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// String returns the date in the form 2024-02-29.
func (d Date) String() string { return d.Time().Format(time.DateOnly) }

// MarshalText implements [encoding.TextMarshaler].
func (d Date) MarshalText() ([]byte, error) { return d.Time().AppendFormat(nil, time.DateOnly), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Date) UnmarshalText(text []byte) (err error) {
	*d, err = Parse(string(text))
	return err
}
