// Package chrono keeps the rules of java.time's local dates and times, for the code that "gomr migrate" generates. A
// LocalDate or LocalDateTime is a [time.Time] in UTC. Where Java throws, these functions panic with a [java.Exception].
package chrono

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/gomr-project/gomr/java"
)

// A DayOfWeek counts from 1 for Monday.
type DayOfWeek int32

// String returns the name of Java's constant.
func (d DayOfWeek) String() string { return strings.ToUpper(time.Weekday(d % 7).String()) }

// Weekday is getDayOfWeek.
func Weekday(t time.Time) DayOfWeek { return DayOfWeek((t.Weekday()+6)%7 + 1) }

// A Month counts from 1 for January.
type Month int32

// String returns the name of Java's constant.
func (m Month) String() string { return strings.ToUpper(time.Month(m).String()) }

const maxYear = 999_999_999

func check(ok bool, message string) {
	if !ok {
		panic(java.NewException("DateTimeException", message))
	}
}

func daysIn(year int, month time.Month) int {
	return time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day()
}

// Of is LocalDateTime.of, which lets no field carry over.
func Of(year, month, day, hour, minute, second int32) time.Time {
	t := time.Date(int(year), time.Month(month), int(day), int(hour), int(minute), int(second), 0, time.UTC)
	given := [...]int{int(year), int(month), int(day), int(hour), int(minute), int(second)}
	check(fields(t) == given && java.Abs(t.Year()) <= maxYear, "invalid date or time")
	return t
}

func fields(t time.Time) [6]int {
	return [...]int{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second()}
}

// AddDays is plusDays.
func AddDays(t time.Time, days int64) time.Time {
	day := java.AddExact(java.FloorDiv(t.Unix(), secondsPerDay), days)
	check(-2*366*maxYear < day && day < 2*366*maxYear, "the date is out of range")
	t = time.Unix(t.Unix()+days*secondsPerDay, int64(t.Nanosecond())).UTC()
	check(java.Abs(t.Year()) <= maxYear, "the date is out of range")
	return t
}

// SubtractDays is minusDays.
func SubtractDays(t time.Time, days int64) time.Time { return AddDays(t, -max(days, -math.MaxInt64)) }

const secondsPerDay = 24 * 60 * 60

// AddMonths is plusMonths, which keeps the day inside its month: a month after 31 January is the end of February.
func AddMonths(t time.Time, months int64) time.Time {
	months += int64(t.Year())*12 + int64(t.Month()) - 1
	year, month := int(java.FloorDiv(months, 12)), time.Month(java.FloorMod(months, 12)+1)
	check(java.Abs(year) <= maxYear, "the date is out of range")
	day := min(t.Day(), daysIn(year, month))
	return time.Date(year, month, day, t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC)
}

// WithDay is withDayOfMonth.
func WithDay(t time.Time, day int32) time.Time {
	check(1 <= day && int(day) <= daysIn(t.Year(), t.Month()), "invalid date")
	return t.AddDate(0, 0, int(day)-t.Day())
}

// Between is ChronoUnit.between, for a unit of some seconds. Dates have no unit less than a day.
func Between(from, to time.Time, unit int64, dates bool) int64 {
	if dates && unit < secondsPerDay {
		panic(java.NewException("UnsupportedTemporalTypeException", "Unsupported unit"))
	}
	seconds := to.Unix() - from.Unix()
	if rest := cmp.Compare(to.Nanosecond(), from.Nanosecond()); seconds*int64(rest) < 0 {
		seconds += int64(rest) // the last second is not whole
	}
	return seconds / unit
}

// Compare is compareTo: the difference of the first of year, month and day that differs, or
// else the order of the times.
func Compare(a, b time.Time) int {
	return cmp.Or(a.Year()-b.Year(), int(a.Month()-b.Month()), a.Day()-b.Day(), a.Compare(b))
}

// HashDate is LocalDate.hashCode.
func HashDate(t time.Time) int32 {
	year := int32(t.Year())
	return year&^0x7FF ^ (year<<11 + int32(t.Month())<<6 + int32(t.Day()))
}
