package java

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A Calendar is a lenient java.util.GregorianCalendar in the en_US locale:
// months count from 0, weeks start on Sunday, a field that is out of range
// carries over, and dates before 15 October 1582 are Julian.
type Calendar struct {
	at      time.Time
	pending *civil // fields that were set since at was last worked out
}

// A civil is a wall clock's reading. Its fields may be out of range.
type civil struct{ year, month, day, hour, minute, second, milli int }

// The fields of a [Calendar], with Java's numbers.
const (
	Year        = 1
	Month       = 2
	WeekOfYear  = 3
	WeekOfMonth = 4
	DayOfMonth  = 5
	DayOfYear   = 6
	DayOfWeek   = 7
	AmPm        = 9
	Hour        = 10
	HourOfDay   = 11
	Minute      = 12
	Second      = 13
	Millisecond = 14
)

var gregorianStart = time.Date(1582, 10, 15, 0, 0, 0, 0, time.UTC)

// julianLag returns by how many days the Julian calendar trails the Gregorian.
func julianLag(year, month int) int {
	year += FloorDiv(month-2, 12) // a leap day ends the year that starts in March
	return FloorDiv(year, 100) - FloorDiv(year, 400) - 2
}

func (c civil) in(zone *time.Location) time.Time {
	date := func(lag int) time.Time {
		return time.Date(c.year, time.Month(c.month+1), c.day+lag, c.hour, c.minute, c.second+c.milli/1000, c.milli%1000*1e6,
			time.UTC)
	}
	wall := date(0)
	if wall.Before(gregorianStart) {
		wall = date(julianLag(c.year, c.month))
	}
	// Java reads a skipped time by the old offset, and a repeated one by the new.
	_, before := wall.Add(-24 * time.Hour).In(zone).Zone()
	_, after := wall.Add(24 * time.Hour).In(zone).Zone()
	t := wall.Add(-time.Duration(after) * time.Second).In(zone)
	if _, offset := t.Zone(); offset != after {
		t = wall.Add(-time.Duration(before) * time.Second).In(zone)
	}
	return t
}

func civilOf(t time.Time) civil {
	year, month, day := t.Date()
	c := civil{year, int(month) - 1, day, t.Hour(), t.Minute(), t.Second(), t.Nanosecond() / 1e6}
	if midnight := time.Date(year, month, day, 0, 0, 0, 0, time.UTC); midnight.Before(gregorianStart) {
		for c.month += 2; ; c.month-- {
			first := time.Date(year, time.Month(c.month+1), 1+julianLag(year, c.month), 0, 0, 0, 0, time.UTC)
			if !first.After(midnight) {
				c.day = int(midnight.Sub(first)/(24*time.Hour)) + 1
				break
			}
		}
		c.year, c.month = year+FloorDiv(c.month, 12), FloorMod(c.month, 12)
	}
	return c
}

// Now is new Date(): the time to the millisecond.
func Now() time.Time { return time.UnixMilli(time.Now().UnixMilli()) }

// DateString is Date.toString.
func DateString(t time.Time) string {
	return NewDateFormat("EEE MMM dd HH:mm:ss zzz ").Format(t) + strconv.Itoa(t.Local().Year())
}

// Zone is TimeZone.getTimeZone. Like Java, it takes a malformed name for GMT,
// but it panics if this machine lacks a zone of the form Area/City: import
// time/tzdata to carry them all.
func Zone(id string) *time.Location {
	if offset, ok := strings.CutPrefix(id, "GMT"); ok {
		if seconds, rest, ok := parseOffset(offset); ok && rest == "" {
			return time.FixedZone("GMT"+formatOffset(seconds, ":"), seconds)
		}
	}
	if long, ok := shortZones[id]; ok {
		id = long
	}
	zone, err := time.LoadLocation(id)
	if err != nil && strings.Contains(id, "/") {
		panic(err)
	} else if err != nil || id == "" {
		return time.FixedZone("GMT", 0)
	}
	return zone
}

var shortZones = map[string]string{
	"PST": "America/Los_Angeles", "CST": "America/Chicago", "AST": "America/Anchorage", "IST": "Asia/Kolkata",
	"CTT": "Asia/Shanghai", "JST": "Asia/Tokyo", "BST": "Asia/Dhaka", "AET": "Australia/Sydney",
	"ECT": "Europe/Paris", //nolint:misspell // Java's name
}

// NewCalendar returns a calendar that shows t, in t's zone.
func NewCalendar(t time.Time) *Calendar { return &Calendar{at: t} }

// Time returns the moment that c shows.
func (c *Calendar) Time() time.Time {
	if c.pending != nil {
		c.at, c.pending = c.pending.in(c.at.Location()), nil
	}
	return c.at
}

// SetTime makes c show t.
func (c *Calendar) SetTime(t time.Time) { c.at, c.pending = t.In(c.at.Location()), nil }

// SetZone makes c show its moment in another zone.
func (c *Calendar) SetZone(zone *time.Location) { c.at = c.at.In(zone) }

// Clear makes c show midnight on 1 January 1970, and returns it.
func (c *Calendar) Clear() *Calendar {
	c.pending = &civil{year: 1970, day: 1}
	return c
}

// Get returns a field.
func (c *Calendar) Get(field int32) int32 {
	t := c.Time()
	f, weekday := civilOf(t), int(t.Weekday())
	switch field {
	case Year:
		return int32(max(f.year, 1-f.year))
	case WeekOfYear: // the first is the one that holds 1 January
		return (NewCalendar(t.AddDate(0, 0, 6-weekday)).Get(DayOfYear) + 6) / 7
	case WeekOfMonth:
		return int32(f.day+12-weekday) / 7
	case DayOfYear:
		first, today := civil{year: f.year, day: 1}, civil{year: f.year, month: f.month, day: f.day}
		return int32(today.in(time.UTC).Sub(first.in(time.UTC))/(24*time.Hour)) + 1
	case DayOfWeek:
		return int32(weekday + 1)
	case AmPm:
		return int32(f.hour / 12)
	case Hour:
		return int32(f.hour % 12)
	}
	return int32(*f.field(field))
}

func (c *civil) field(field int32) *int {
	p := map[int32]*int{
		Year: &c.year, Month: &c.month, DayOfMonth: &c.day,
		HourOfDay: &c.hour, Minute: &c.minute, Second: &c.second, Millisecond: &c.milli,
	}[field]
	if p == nil {
		panic(fmt.Sprintf("java: Calendar field %d is not supported here", field))
	}
	return p
}

// Set sets a field. Fields carry over only when one is next read.
func (c *Calendar) Set(field, value int32) {
	if field == DayOfWeek || field == WeekOfYear || field == WeekOfMonth || field == AmPm {
		c.Add(field, value-c.Get(field))
		return
	}
	if c.pending == nil {
		c.pending = new(civilOf(c.at))
	}
	switch field {
	case DayOfYear:
		c.pending.month, c.pending.day = 0, int(value)
	case Hour:
		c.pending.hour = c.pending.hour/12*12 + int(value)
	default:
		*c.pending.field(field) = int(value)
	}
}

// SetDate sets the year, month and day, then as many as are given of the hour,
// minute and second. It returns c.
func (c *Calendar) SetDate(values ...int32) *Calendar {
	for i, v := range values {
		c.Set([]int32{Year, Month, DayOfMonth, HourOfDay, Minute, Second}[i], v)
	}
	return c
}

// Add adds to a field. Adding months or years keeps the day within the month.
func (c *Calendar) Add(field, amount int32) {
	t := c.Time()
	f := civilOf(t)
	switch field {
	case Year, Month:
		*f.field(field) += int(amount)
		f.day = min(f.day, f.daysInMonth())
	case WeekOfYear, WeekOfMonth:
		f.day += 7 * int(amount)
	case DayOfMonth, DayOfYear, DayOfWeek:
		f.day += int(amount)
	default:
		millis, ok := map[int32]int64{AmPm: 12 * 3600e3, Hour: 3600e3, HourOfDay: 3600e3, Minute: 60e3, Second: 1e3}[field]
		if !ok {
			f.field(field)
			millis = 1
		}
		c.SetTime(time.UnixMilli(t.UnixMilli() + millis*int64(amount)))
		return
	}
	c.pending = &f
}

func (c civil) daysInMonth() int {
	return civilOf(civil{year: c.year, month: c.month + 1, day: 1}.in(time.UTC).AddDate(0, 0, -1)).day
}

// DaysInMonth is getActualMaximum(DAY_OF_MONTH).
func (c *Calendar) DaysInMonth() int32 { return int32(civilOf(c.Time()).daysInMonth()) }
