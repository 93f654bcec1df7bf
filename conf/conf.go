// Package conf reads and holds Hadoop configuration.
//
// A [Config] follows Hadoop's rules: later files override earlier ones unless a
// property is final, values given to [Config.Set] override every file, old
// property names are aliases of their new names, and ${name} and ${env.NAME}
// expand when a value is read. It has no built-in defaults: each getter takes
// the value to use when the property is absent.
package conf

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A Config is a set of Hadoop properties. It is safe for concurrent use, and
// the zero value is empty. A nil *Config reads as empty too.
type Config struct {
	mu    sync.RWMutex
	props map[string]property // by current name
	err   error
}

// A property's fields are exported for gob.
type property struct {
	Value   string
	Present bool // false if only Final is known
	Final   bool // later files cannot change it
	Pinned  bool // given to Set, so no file can change it
	Literal bool // given to SetLiteral, so it holds no variables

	Filed    string // what the files say, whatever has been given to Set
	HasFiled bool
}

// filed returns p with what it knows of the files, and nothing else.
func (p property) filed() property {
	return property{Final: p.Final, Filed: p.Filed, HasFiled: p.HasFiled}
}

// New returns an empty configuration.
func New() *Config { return &Config{} }

// Get returns the expanded value of key, or def if it has none.
func (c *Config) Get(key, def string) string {
	if v, ok := c.Lookup(key); ok {
		return v
	}
	return def
}

// Lookup returns the expanded value of key and whether it has one. If
// expansion fails, Lookup returns the value as written and [Config.Err]
// reports the failure from then on.
func (c *Config) Lookup(key string) (string, bool) {
	v, ok, _ := c.lookup(key)
	return v, ok
}

func (c *Config) lookup(key string) (string, bool, error) {
	p := c.property(key)
	if !p.Present || p.Literal {
		return p.Value, p.Present, nil
	}
	v, err := c.expand(key, p.Value)
	if err != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.err == nil {
			c.err = err
		}
	}
	return v, true, err
}

// Raw is like [Config.Lookup] but leaves variables unexpanded.
func (c *Config) Raw(key string) (string, bool) {
	p := c.property(key)
	return p.Value, p.Present
}

func (c *Config) property(key string) property {
	if c == nil {
		return property{}
	}
	key = trim(key)
	if names := currentNames()[key]; names != nil {
		key = names[len(names)-1]
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.props[key]
}

// Err returns the first failure to expand a value that was read, such as two
// properties that refer to each other.
func (c *Config) Err() error {
	if c == nil {
		return nil
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.err
}

// Set gives key a value that overrides every file, final or not, whether it
// was added before or is added later.
func (c *Config) Set(key, value string) {
	c.set(key, value, false)
}

// SetLiteral is like [Config.Set] for a value that is data, such as a file's
// name: a ${name} in it is never expanded.
func (c *Config) SetLiteral(key, value string) {
	c.set(key, value, true)
}

func (c *Config) set(key, value string, literal bool) {
	c.update(trim(key), func(p *property) {
		*p = p.filed()
		p.Value, p.Present, p.Pinned, p.Literal = value, true, true, literal
	})
}

// Unset removes key's value.
func (c *Config) Unset(key string) {
	c.update(trim(key), func(p *property) { *p = p.filed() })
}

// Forget is like [Config.Unset], and also drops what the files said of key, so
// that no copy or encoding of c holds the value.
func (c *Config) Forget(key string) {
	c.update(trim(key), func(p *property) { *p = property{} })
}

// ApplyFinal gives c the value of each property that site's files mark final, as
// Hadoop's containers do. The site may be c itself. With prefixes, only the keys
// that begin with one are touched. It returns the keys, in order, for which a
// different value had been given to Set.
func (c *Config) ApplyFinal(site *Config, prefixes ...string) (overruled []string) {
	props := site.snapshot()
	for _, key := range slices.Sorted(maps.Keys(props)) {
		final := props[key].filed()
		chosen := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
		if !final.Final || !chosen && len(prefixes) > 0 {
			continue
		}
		final.Value, final.Present = final.Filed, final.HasFiled
		c.update(key, func(p *property) {
			if p.Pinned && trim(p.Value) != trim(final.Value) {
				overruled = append(overruled, key)
			}
			*p = final
		})
	}
	return overruled
}

// update applies change to the properties that key stands for.
func (c *Config) update(key string, change func(*property)) {
	names := currentNames()[key]
	if names == nil {
		names = []string{key}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.props == nil {
		c.props = make(map[string]property)
	}
	for _, name := range names {
		p := c.props[name]
		change(&p)
		c.props[name] = p
	}
}

// Clone returns an independent copy of c.
func (c *Config) Clone() *Config {
	return &Config{props: c.snapshot(), err: c.Err()}
}

func (c *Config) snapshot() map[string]property {
	if c == nil {
		return nil
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	return maps.Clone(c.props)
}

// All yields every property under its current name, sorted by name, with its
// value expanded. A value that cannot be expanded is yielded as written, and
// is not held against [Config.Err], since nobody may need it.
func (c *Config) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		props := c.snapshot()
		for _, key := range slices.Sorted(maps.Keys(props)) {
			p := props[key]
			if !p.Present {
				continue
			}
			if !p.Literal {
				p.Value, _ = c.expand(key, p.Value)
			}
			if !yield(key, p.Value) {
				return
			}
		}
	}
}

type entry struct {
	Key      string
	Property property
}

// GobEncode lets a Config be one of a job's parameters. It loses nothing: values
// stay unexpanded and may hold any bytes, which XML's may not. The encoding is
// for the processes of one program, and may change between releases.
func (c *Config) GobEncode() ([]byte, error) {
	props := c.snapshot()
	entries := make([]entry, 0, len(props))
	for _, key := range slices.Sorted(maps.Keys(props)) {
		entries = append(entries, entry{key, props[key]})
	}
	var b bytes.Buffer
	err := gob.NewEncoder(&b).Encode(entries)
	return b.Bytes(), err
}

// GobDecode replaces c's contents with what [Config.GobEncode] wrote.
func (c *Config) GobDecode(data []byte) error {
	var entries []entry
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&entries); err != nil {
		return fmt.Errorf("decode configuration: %w", err)
	}
	props := make(map[string]property, len(entries))
	for _, e := range entries {
		props[e.Key] = e.Property
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.props, c.err = props, nil
	return nil
}

// trim is Java's String.trim.
func trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return r <= ' ' })
}
