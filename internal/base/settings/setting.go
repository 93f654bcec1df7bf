// Package settings is the table of the configuration keys that gomr reads: each one's type, default, range and help.
// The table parses values, finds mistakes in a job's configuration, and generates docs/settings.md.
//
// Each file declares one group of keys, and a key is used through its variable:
//
//	n := settings.Reduces.Get(c)                // the default, if the value is bad
//	n, err := settings.LinesPerMap.Read(c)      // or an error that names the key
//	on := settings.MasterWorker.Or(small).Get(c) // with a default known only at run time
//	settings.Reduces.Set(c, 0)
//
// Get is for text, which cannot be bad, and for values that [Check] or [Group.Check] has passed. [Check] runs before
// every job, on gomr's own keys, on those that guard security, and on the groups that all jobs read.
package settings

import (
	"fmt"
	"strings"

	"github.com/gomr-project/gomr/conf"
)

// A Setting is a key whose value is a T.
type Setting[T any] struct {
	Key     string
	Default T

	row   *row
	parse func(c *conf.Config, def T) (T, error)
}

// A row is what the table knows of a setting, whatever its type.
type row struct {
	key, def, values, help string

	check   func(*conf.Config) error
	lenient bool // a bad value means the default, as it does for Hadoop's booleans
	strict  bool // a bad value stops every job
	common  bool // people type it by hand, so a key that is one letter away is a mistake
}

// declare adds a setting to g. Its values describe, for the manual, what parse accepts.
func declare[T any](
	g *Group, key string, def T, values, help string, parse func(*conf.Config, T) (T, error),
) *Setting[T] {
	own := strings.HasPrefix(key, "gomr.")
	r := &row{key: key, def: fmt.Sprint(def), values: values, help: help, strict: own, common: own}
	r.check = func(c *conf.Config) error {
		_, err := parse(c, def)
		return err
	}
	g.rows = append(g.rows, r)
	return &Setting[T]{Key: key, Default: def, row: r, parse: parse}
}

// shown replaces the default that the manual gives.
func (s *Setting[T]) shown(def string) *Setting[T] {
	s.row.def = def
	return s
}

// guard marks a setting of encryption, authentication or ACLs, for which a bad value never means the default.
func (s *Setting[T]) guard() *Setting[T] {
	s.row.strict = true
	return s
}

// common marks a setting that people type by hand.
func (s *Setting[T]) common() *Setting[T] {
	s.row.common = true
	return s
}

// Read returns the setting's value in c. If that is bad, it returns the default and an error that names the key.
// One of Hadoop's booleans is never bad, unless it guards security: [Check] warns of it.
func (s *Setting[T]) Read(c *conf.Config) (T, error) {
	v, err := s.parse(c, s.Default)
	switch {
	case err == nil:
		return v, nil
	case s.row.lenient && !s.row.strict:
		return s.Default, nil
	}
	return s.Default, err
}

// Get is [Setting.Read] without the error.
func (s *Setting[T]) Get(c *conf.Config) T {
	v, _ := s.Read(c)
	return v
}

// IsSet reports whether c has a value for the setting.
func (s *Setting[T]) IsSet(c *conf.Config) bool {
	_, ok := c.Raw(s.Key)
	return ok
}

// Or returns the same setting with another default.
func (s *Setting[T]) Or(def T) *Setting[T] {
	other := *s
	other.Default = def
	return &other
}

// Set gives the setting a value in c. It is read back as it was given: a ${name} in it is never expanded.
func (s *Setting[T]) Set(c *conf.Config, value T) {
	c.SetLiteral(s.Key, format(value))
}
