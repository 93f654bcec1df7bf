package json

import (
	"math"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/java"
)

// A Source is a value that is being bound to a class. Each library has its own rules for what it makes of a string
// where a number is wanted, and so on.
type Source struct {
	Name string // of a member

	v      *value
	mapper *Mapper // nil for Gson
}

// Read starts fromJson.
func (*Gson) Read(text string) Source { return Source{v: (*value)(Parse(text))} }

// Read starts readValue.
func (m *Mapper) Read(text string) Source {
	s := Source{v: (*value)(ReadTree(text)), mapper: m}
	s.require(s.v.kind != Missing)
	return s
}

func (s Source) require(ok bool) {
	class := "com.google.gson.JsonSyntaxException"
	if s.mapper != nil {
		class = "com.fasterxml.jackson.databind.JsonMappingException"
	}
	if !ok {
		panic(java.NewException(class, "the JSON value does not fit its field: "+s.Name))
	}
}

// IsNull reports whether the value is null.
func (s Source) IsNull() bool { return s.v.kind == Null }

// Members returns those of an object as they were written, even if a name comes twice.
func (s Source) Members() []Source {
	s.require(s.v.kind == Object)
	return java.Apply(s.v.written, func(m member) Source { return Source{m.name, m.value, s.mapper} })
}

// Entries is like Members, for a map. Gson also takes an array of pairs, and refuses a key that has had a value.
func (s Source) Entries() (entries []Source) {
	if s.mapper != nil {
		return s.Members()
	}
	if s.v.kind != Array {
		entries = s.Members()
	}
	for _, pair := range s.v.items {
		s.require(len(pair.items) == 2)
		entries = append(entries, Source{Name: *Source{v: pair.items[0]}.Text(), v: pair.items[1]})
	}
	taken := map[string]bool{}
	for _, e := range entries {
		e.require(!taken[e.Name])
		taken[e.Name] = !e.IsNull()
	}
	return entries
}

// Elements returns those of an array.
func (s Source) Elements() []Source {
	s.require(s.v.kind == Array)
	return java.Apply(s.v.items, func(v *value) Source { return Source{s.Name, v, s.mapper} })
}

// Unknown throws for a member that its class lacks, unless the library is to pass over those.
func (s Source) Unknown() { s.require(s.mapper == nil || s.mapper.ignoresUnknown) }

// Text returns the value for a String.
func (s Source) Text() *string {
	s.require(s.v.kind&(Object|Array) == 0)
	return java.Ptr(s.v.text, !s.IsNull())
}

// scalar returns the text of a value of one of the kinds, or nil for what the library takes for null.
func (s Source) scalar(kinds Kind) *string {
	s.require(s.v.kind&(kinds|Null) != 0)
	if s.mapper == nil {
		return s.Text()
	}
	text := java.Trim(s.v.text)
	s.require(text != "" || s.v.text == "")
	return java.Ptr(text, text != "" && text != "null")
}

// Bool returns the value for a Boolean.
func (s Source) Bool() *bool {
	if s.mapper != nil && s.v.kind == Integer {
		return new(strings.TrimPrefix(s.v.text, "-") != "0")
	}
	text := s.scalar(Bool | String)
	if text == nil {
		return nil
	}
	s.require(s.mapper == nil || slices.Contains([]string{"true", "True", "TRUE", "false", "False", "FALSE"}, *text))
	return new(java.EqualFold(*text, "true"))
}

// Double returns the value for a Double.
func (s Source) Double() *float64 {
	text := s.scalar(Integer | Float | String)
	switch {
	case text == nil:
		return nil
	case s.mapper == nil:
		return new(java.Must(java.ParseDouble(*text)))
	case s.v.kind == Integer && *text == "-0":
		return new(0.0)
	case s.v.text == "INF" || s.v.text == "-INF":
		*text = strings.Replace(*text, "INF", "Infinity", 1)
	}
	f, err := java.ParseDouble(*text)
	s.require(err == nil)
	return &f
}

// Int returns the value for an Integer.
func (s Source) Int() *int32 { return whole(s, java.Int[float64], math.MinInt32, math.MaxInt32) }

// Long returns the value for a Long.
func (s Source) Long() *int64 { return whole(s, java.Long[float64], math.MinInt64, math.MaxInt64) }

// whole reads an integer. Gson takes a fraction only if it is zero, and Jackson drops it unless it is in a string.
func whole[T int32 | int64](s Source, cast func(float64) T, least, most float64) *T {
	text := s.scalar(Integer | Float | String)
	if text == nil {
		return nil
	}
	if n, err := java.ParseRadix[T](*text, 10); err == nil {
		return &n
	}
	f, err := java.ParseDouble(*text)
	if s.mapper == nil {
		s.require(err == nil && float64(cast(f)) == f)
	} else {
		s.require(s.v.kind == Float && least <= f && f <= most)
	}
	return new(cast(f))
}
