package settings

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/gomr-project/gomr/conf"
)

// The bounds of a number that has none of its own.
const (
	minInt  = math.MinInt32
	maxInt  = math.MaxInt32
	minSize = math.MinInt64
	maxSize = math.MaxInt64
)

// text declares a string that is taken as it stands, such as a separator.
func (g *Group) text(key, def, help string) *Setting[string] {
	return declare(g, key, def, "", help, func(c *conf.Config, def string) (string, error) {
		return c.Get(key, def), nil
	})
}

// name declares a string whose surrounding blanks are dropped, such as an address or a class.
func (g *Group) name(key, def, help string) *Setting[string] {
	return declare(g, key, def, "", help, func(c *conf.Config, def string) (string, error) {
		return strings.TrimSpace(c.Get(key, def)), nil
	})
}

// list declares items with commas or line breaks between them.
func (g *Group) list(key, help string) *Setting[[]string] {
	return declare(g, key, nil, "a list", help, func(c *conf.Config, def []string) ([]string, error) {
		if items := c.Strings(key); items != nil {
			return items, nil
		}
		return def, nil
	}).shown("")
}

// choice declares one of some words, of which the first is the default. It may be given in any letter case, and is
// returned as it is spelled here.
func (g *Group) choice(key string, words []string, help string) *Setting[string] {
	last := len(words) - 1
	values := strings.Join(words[:last], ", ") + " or " + words[last]
	return declare(g, key, words[0], values, help, func(c *conf.Config, def string) (string, error) {
		given := strings.TrimSpace(c.Get(key, ""))
		if given == "" {
			return def, nil
		}
		for _, word := range words {
			if strings.EqualFold(given, word) {
				return word, nil
			}
		}
		return def, fmt.Errorf("%s is %q: set it to %s", key, given, values)
	})
}

// boolean declares true or false, in any letter case.
func (g *Group) boolean(key string, def bool, help string) *Setting[bool] {
	s := declare(g, key, def, "true or false", help, func(c *conf.Config, def bool) (bool, error) {
		switch given := strings.TrimSpace(c.Get(key, "")); strings.ToLower(given) {
		case "true":
			return true, nil
		case "false":
			return false, nil
		case "":
			return def, nil
		default:
			return def, fmt.Errorf("%s is %q: set it to true or false", key, given)
		}
	})
	s.row.lenient = true
	return s
}

// integer declares a number of 32 bits from lo to hi.
func (g *Group) integer(key string, def, lo, hi int, help string) *Setting[int] {
	return bounded(g, key, def, lo, hi, "a number", help, (*conf.Config).Int)
}

// size declares a number of bytes from lo to hi, which may be written as 64k or 128m.
func (g *Group) size(key string, def, lo, hi int64, help string) *Setting[int64] {
	s := bounded(g, key, def, lo, hi, "a size", help, (*conf.Config).Bytes)
	if def > 0 && def%(1<<20) == 0 {
		s.shown(fmt.Sprint(def>>20, "m"))
	}
	return s
}

func bounded[T int | int64](
	g *Group, key string, def, lo, hi T, values, help string, read func(*conf.Config, string, T) (T, error),
) *Setting[T] {
	switch {
	case hi < maxInt:
		values += fmt.Sprintf(" from %d to %d", lo, hi)
	case lo > minInt:
		values += fmt.Sprintf(" from %d", lo)
	}
	return declare(g, key, def, values, help, func(c *conf.Config, def T) (T, error) {
		n, err := read(c, key, def)
		if err == nil && n != def && (n < lo || n > hi) {
			err = fmt.Errorf("%s is %d: set it between %d and %d", key, n, lo, hi)
		}
		return n, err
	})
}

// number declares a number that may have a fraction.
func (g *Group) number(key string, def float64, help string) *Setting[float64] {
	return declare(g, key, def, "a number", help, func(c *conf.Config, def float64) (float64, error) {
		return c.Float(key, def)
	})
}

// duration declares a length of time from lo up: milliseconds, or a number with a unit, such as 30s.
func (g *Group) duration(key string, def, lo time.Duration, help string) *Setting[time.Duration] {
	return declare(g, key, def, "a time", help, func(c *conf.Config, def time.Duration) (time.Duration, error) {
		d, err := c.Duration(key, def, time.Millisecond)
		if err == nil && d < lo {
			err = fmt.Errorf("%s is %s: set it to %s or more", key, format(d), format(lo))
		}
		return d, err
	}).shown(format(def))
}

// family documents the keys that begin with prefix, such as one for each NameNode, and returns the prefix. In the
// manual, rest stands for what follows it.
func (g *Group) family(prefix, rest, help string) string {
	g.text(prefix+rest, "", help)
	return prefix
}

// perKind declares a setting for maps and one for reducers, in that order. KIND in key stands for map or reduce.
func perKind[T any](key string, declare func(key string) *Setting[T]) [2]*Setting[T] {
	return [2]*Setting[T]{
		declare(strings.Replace(key, "KIND", "map", 1)),
		declare(strings.Replace(key, "KIND", "reduce", 1)),
	}
}

// format writes a value so that its setting, and Hadoop, read it back.
func format(value any) string {
	switch v := value.(type) {
	case []string:
		return strings.Join(v, ",")
	case time.Duration:
		return fmt.Sprint(v.Milliseconds())
	}
	return fmt.Sprint(value)
}
