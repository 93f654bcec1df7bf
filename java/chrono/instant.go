package chrono

import (
	"time"

	"github.com/gomr-project/gomr/java"
)

// An Instant is a [time.Time] in UTC, and a ZonedDateTime is one in its zone.

// OfEpochSecond is Instant.ofEpochSecond.
func OfEpochSecond(seconds int64) time.Time {
	const first, last = -31557014167219200, 31556889864403199
	check(first <= seconds && seconds <= last, "Instant exceeds minimum or maximum instant")
	return time.Unix(seconds, 0).UTC()
}

// EpochMilli is toEpochMilli.
func EpochMilli(t time.Time) int64 {
	seconds, millis := t.Unix(), int64(t.Nanosecond()/1e6)
	if seconds < 0 { // or the earliest would overflow on the way
		seconds, millis = seconds+1, millis-1000
	}
	return java.AddExact(java.MultiplyExact(seconds, 1000), millis)
}

// Local returns the LocalDateTime that a clock in t's zone shows.
func Local(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// Add is plusHours and its kin, for a unit of some seconds that divides a day.
func Add(t time.Time, n, unit int64) time.Time {
	perDay := secondsPerDay / unit
	return AddDays(t.Add(time.Duration(n%perDay*unit)*time.Second), n/perDay)
}

// Zone is ZoneId.of, for the name of a region. For any other name it fails in a way that no catch hides.
func Zone(name string) *time.Location {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		panic("chrono: the time zone " + name + " is not known")
	}
	return zone
}
