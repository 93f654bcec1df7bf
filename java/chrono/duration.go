package chrono

import (
	"regexp"
	"strings"
	"time"

	"github.com/gomr-project/gomr/java"
)

// A Duration is Java's, which reaches much further than Go's. Its nanos are never negative.
type Duration struct{ Seconds, nanos int64 }

// Elapsed is Duration.between.
func Elapsed(from, to time.Time) Duration {
	nanos := int64(to.Nanosecond() - from.Nanosecond())
	return Duration{to.Unix() - from.Unix() + java.FloorDiv(nanos, 1e9), java.FloorMod(nanos, 1e9)}
}

// Millis is toMillis.
func (d Duration) Millis() int64 {
	if d.Seconds < 0 {
		d.Seconds, d.nanos = d.Seconds+1, d.nanos-1e9
	}
	return java.AddExact(java.MultiplyExact(d.Seconds, 1000), d.nanos/1e6)
}

// Truncate is truncatedTo, for a unit of some seconds.
func Truncate(t time.Time, unit int64) time.Time {
	return time.Unix(t.Unix()-java.FloorMod(t.Unix(), unit), 0).UTC()
}

var isoInstant = regexp.MustCompile(
	`^(.*T)(\d\d:\d\d:\d\d)(\.\d{0,9})?(?:Z|([-+])(\d\d):([0-5]\d)(?::([0-5]\d))?)$`)

// ParseInstant is Instant.parse. It takes an offset, the hour 24 and a leap second, as Java does.
func ParseInstant(text string) time.Time {
	m := isoInstant.FindStringSubmatch(strings.NewReplacer("t", "T", "z", "Z").Replace(text))
	var offset time.Duration
	for i, unit := range []time.Duration{time.Hour, time.Minute, time.Second} {
		if m != nil && m[5+i] != "" {
			offset += unit * time.Duration(java.Must(java.ParseInt(m[5+i])))
		}
	}
	if m == nil || offset > 18*time.Hour {
		panic(java.NewException("DateTimeParseException", "Text '"+text+"' could not be parsed"))
	}
	if m[4] == "+" {
		offset = -offset
	}
	switch {
	case m[2] == "24:00:00" && strings.Trim(m[3], ".0") == "":
		m[2], offset = "00:00:00", offset+24*time.Hour
	case m[2] == "23:59:60":
		m[2] = "23:59:59"
	}
	return ParseISO(m[1] + m[2] + strings.TrimSuffix(m[3], ".")).Add(offset)
}
