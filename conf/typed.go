package conf

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/internal/base/javalang"
)

// Bool returns key's value if it is true or false in any letter case, and def
// otherwise, as Hadoop does.
func (c *Config) Bool(key string, def bool) bool {
	switch v := trim(c.Get(key, "")); {
	case strings.EqualFold(v, "true"):
		return true
	case strings.EqualFold(v, "false"):
		return false
	}
	return def
}

// Int returns key's value as a decimal or 0x integer of 32 bits, or def if it
// has none.
func (c *Config) Int(key string, def int) (int, error) {
	return parse(c, key, def, "a 32-bit integer", func(s string) (int, bool) {
		n, ok := integer(s, 32)
		return int(n), ok
	})
}

// Int64 is like [Config.Int] for 64 bits.
func (c *Config) Int64(key string, def int64) (int64, error) {
	return parse(c, key, def, "an integer", func(s string) (int64, bool) { return integer(s, 64) })
}

// Float returns key's value as a number in Java's syntax, or def if it has none.
func (c *Config) Float(key string, def float64) (float64, error) {
	return parse(c, key, def, "a number", func(s string) (float64, bool) {
		f, err := javalang.ParseFloat(s, 64)
		return f, err == nil
	})
}

// Bytes returns key's value as a size, or def if it has none. A size is an
// integer that may end in k, m, g, t, p or e, which are powers of 1024.
func (c *Config) Bytes(key string, def int64) (int64, error) {
	return parse(c, key, def, "a size such as 4096, 64k or 128m", func(s string) (int64, bool) {
		s, unit := strings.ToLower(s), int64(1)
		if s != "" {
			if i := strings.IndexByte("kmgtpe", s[len(s)-1]); i >= 0 {
				s, unit = s[:len(s)-1], 1<<(10*(i+1))
			}
		}
		return scale(s, unit)
	})
}

// Duration returns key's value as a length of time, or def if it has none. The
// value is an integer that ends in ns, us, ms, s, m, h or d, or else counts
// units of the given size. One too long for a [time.Duration] saturates.
func (c *Config) Duration(key string, def, unit time.Duration) (time.Duration, error) {
	return parse(c, key, def, "a duration such as 500ms, 30s or 2h", func(s string) (time.Duration, bool) {
		s = strings.ToLower(s)
		for _, u := range timeUnits {
			if digits, ok := strings.CutSuffix(s, u.suffix); ok {
				s, unit = digits, u.size
				break
			}
		}
		if d, ok := scale(s, int64(unit)); ok {
			return time.Duration(d), true
		}
		n, err := strconv.ParseInt(s, 10, 64)
		if n < 0 {
			return math.MinInt64, err == nil
		}
		return math.MaxInt64, err == nil
	})
}

var timeUnits = []struct {
	suffix string
	size   time.Duration
}{
	{"ns", time.Nanosecond}, {"us", time.Microsecond}, {"ms", time.Millisecond},
	{"s", time.Second}, {"m", time.Minute}, {"h", time.Hour}, {"d", 24 * time.Hour},
}

// Strings returns key's value split at commas and line breaks, with blanks
// trimmed and empty items dropped.
func (c *Config) Strings(key string) []string {
	var items []string
	for item := range strings.FieldsFuncSeq(c.Get(key, ""), func(r rune) bool { return r == ',' || r == '\n' }) {
		if item = trim(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// parse converts key's trimmed value. On an error it returns def.
func parse[T any](c *Config, key string, def T, want string, convert func(string) (T, bool)) (T, error) {
	s, ok, err := c.lookup(key)
	if !ok || err != nil {
		return def, err
	}
	v, ok := convert(trim(s))
	if !ok {
		return def, fmt.Errorf("%s: value %s is not %s", key, c.quote(key, s), want)
	}
	return v, nil
}

func integer(s string, bits int) (int64, bool) {
	base, sign := 10, ""
	digits, negative := strings.CutPrefix(s, "-")
	if negative {
		sign = "-"
	}
	if strings.HasPrefix(digits, "0x") || strings.HasPrefix(digits, "0X") {
		s, base = sign+digits[2:], 16
	}
	n, err := strconv.ParseInt(s, base, bits)
	return n, err == nil
}

// scale returns digits times unit, and false if that is no int64.
func scale(digits string, unit int64) (int64, bool) {
	n, err := strconv.ParseInt(digits, 10, 64)
	return n * unit, err == nil && (unit == 0 || n*unit/unit == n)
}
