package row

import (
	"fmt"
	"math"
	"time"
	_ "time/tzdata" // Files name their writer's zone, and a cluster's nodes may have no list of zones.
)

const (
	day           = 24 * time.Hour
	secondsPerDay = 24 * 60 * 60
)

var units = map[string]time.Duration{
	"second": time.Second, "millisecond": time.Millisecond, "microsecond": time.Microsecond, "nanosecond": time.Nanosecond,
	"millis": time.Millisecond, "micros": time.Microsecond, "nanos": time.Nanosecond,
}

func unitName(unit time.Duration) string {
	switch unit {
	case day:
		return "day"
	case time.Second:
		return "second"
	case time.Millisecond:
		return "millisecond"
	case time.Microsecond:
		return "microsecond"
	}
	return "nanosecond"
}

// FloorDiv divides by a positive number, rounding down, and returns the remainder too.
func FloorDiv(n, by int64) (quotient, rest int64) {
	quotient, rest = n/by, n%by
	if rest < 0 {
		return quotient - 1, rest + by
	}
	return quotient, rest
}

// timeOf returns the time n units after 1970, in UTC.
func timeOf(n int64, unit time.Duration) time.Time {
	switch unit {
	case day:
		return time.Unix(n*secondsPerDay, 0).UTC()
	case time.Second:
		return time.Unix(n, 0).UTC()
	case time.Millisecond:
		return time.UnixMilli(n).UTC()
	case time.Microsecond:
		return time.UnixMicro(n).UTC()
	}
	return time.Unix(0, n).UTC()
}

// countOf returns the whole units from 1970 to t.
func countOf(t time.Time, unit time.Duration) (int64, error) {
	if unit == day {
		days, _ := FloorDiv(t.Unix(), secondsPerDay)
		return days, nil
	}
	n := t.Unix()*int64(time.Second/unit) + int64(t.Nanosecond())/int64(unit)
	if timeOf(n, unit).Unix() != t.Unix() {
		return 0, fmt.Errorf("the year %d is too far from 1970 to count in %ss: use a larger unit", t.Year(), unitName(unit))
	}
	return n, nil
}

// convertUnit turns a span of time into another unit, rounding down.
func convertUnit(n int64, from, to time.Duration) (int64, error) {
	if from <= to {
		n, _ = FloorDiv(n, int64(to/from))
		return n, nil
	}
	by := int64(from / to)
	if n > math.MaxInt64/by || n < math.MinInt64/by {
		return 0, fmt.Errorf("%d %ss are too many to count in %ss: use an int64", n, unitName(from), unitName(to))
	}
	return n * by, nil
}

// wallClock returns the time in UTC whose clock reads as t's does.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// firstGregorianDay is 1582-10-15.
const firstGregorianDay = -141427

// FromJulian mends a count of days that Java's old calendar made. That calendar is
// Julian before October 1582, so its writer meant the day of the same name in ours:
// for 0001-01-01 it stored -719164, which is -719162 here.
func FromJulian(days int64) int64 {
	if days >= firstGregorianDay {
		return days
	}
	const march1OfYear0, fourYears = -719470, 4*365 + 1 // Years that begin in March end with their leap day.
	cycles, rest := FloorDiv(days-march1OfYear0, fourYears)
	years := min(rest/365, 3)
	rest -= 365 * years
	months := (5*rest + 2) / 153
	rest -= (153*months + 2) / 5
	return time.Date(int(4*cycles+years), time.March+time.Month(months), int(rest)+1, 0, 0, 0, 0,
		time.UTC).Unix() / secondsPerDay
}

// year1900 is where the zones of Java's old calendar begin, in seconds.
const year1900 = -2208988800

// OldOffset returns a zone's offset in seconds by Java's old calendar, which
// knows no local mean time: before 1900 it takes today's standard offset.
func OldOffset(seconds int64, zone *time.Location) int64 {
	if seconds >= year1900 {
		_, offset := time.Unix(seconds, 0).In(zone).Zone()
		return int64(offset)
	}
	_, january := time.Date(2037, time.January, 1, 0, 0, 0, 0, zone).Zone()
	_, july := time.Date(2037, time.July, 1, 0, 0, 0, 0, zone).Zone()
	return int64(min(january, july))
}

// FromJulianSeconds is like [FromJulian] for the seconds of a wall clock.
func FromJulianSeconds(seconds int64) int64 {
	days, rest := FloorDiv(seconds, secondsPerDay)
	return FromJulian(days)*secondsPerDay + rest
}

// Rebase mends the values of a Date or Timestamp column that Spark or Hive wrote
// in the old calendar and in a zone. What is kept is the reading of the clock there.
func Rebase(t *Type, values []int64, zone *time.Location) {
	for i, n := range values {
		if t.Kind == Date {
			values[i] = FromJulian(n)
			continue
		}
		perSecond := int64(time.Second / t.Unit)
		seconds, rest := FloorDiv(n, perSecond)
		if seconds >= year1900 {
			continue
		}
		wall := FromJulianSeconds(seconds + OldOffset(seconds, zone))
		instant := time.Date(1970, time.January, 1, 0, 0, int(wall), 0, zone)
		values[i] = instant.Unix()*perSecond + rest
	}
}

// The keys under which Spark names its version and its zone in a file's metadata.
const (
	SparkVersion = "org.apache.spark.version"
	SparkZone    = "org.apache.spark.timeZone"
)

// SparkCalendar reports whether Spark wrote a file's dates and times, and its INT96
// times, in the old calendar. It did before 3.0 and 3.1, and does if it is told to.
func SparkCalendar(metadata map[string]string) (times, int96 bool) {
	_, times = metadata["org.apache.spark.legacyDateTime"]
	_, int96 = metadata["org.apache.spark.legacyINT96"]
	var major, minor int
	if n, _ := fmt.Sscanf(metadata[SparkVersion], "%d.%d", &major, &minor); n == 0 {
		return times, int96
	}
	return times || major < 3, int96 || major < 3 || major == 3 && minor == 0
}

// javaZones has the short names of zones that Java knows and package time does not.
var javaZones = map[string]string{
	"Z": "UTC", "PST": "America/Los_Angeles", "CST": "America/Chicago", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo",
	"CTT": "Asia/Shanghai", "AET": "Australia/Sydney", "BET": "America/Sao_Paulo",
}

// Zone returns the zone that Java calls by a name. The empty name is UTC.
func Zone(name string) (*time.Location, error) {
	if full, ok := javaZones[name]; ok {
		name = full
	}
	for _, layout := range []string{"GMT-07:00", "UTC-07:00", "-07:00"} {
		if t, err := time.Parse(layout, name); err == nil {
			_, offset := t.Zone()
			return time.FixedZone(name, offset), nil
		}
	}
	zone, err := time.LoadLocation(name)
	if err != nil || zone == time.Local {
		return nil, fmt.Errorf("the file was written in the time zone %.50q, which is unknown", name)
	}
	return zone, nil
}
