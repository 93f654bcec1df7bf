package streaming

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/writable"
)

// This file holds the mappers and reducers of org.apache.hadoop.mapred.lib.

type mapFunc func(key, value any, emit func(key, value any)) error

func stockMapper(p *plan, name string) (mapFunc, error) {
	switch name {
	case "Identity", "IdentityMapper":
		return func(key, value any, emit func(any, any)) error { emit(key, value); return nil }, nil
	case "InverseMapper":
		return func(key, value any, emit func(any, any)) error { emit(value, key); return nil }, nil
	case "TokenCountMapper":
		return func(_, value any, emit func(any, any)) error {
			for word := range gomr.Fields(java.Decode(toString(value))) {
				emit(word, int64(1))
			}
			return nil
		}, nil
	case "RegexMapper":
		return regexMapper(p)
	case "FieldSelectionMapReduce":
		s, err := readSelection(p, "map")
		return func(key, value any, emit func(any, any)) error {
			line := toString(value)
			if !p.textInput {
				line = toString(key) + line
			}
			k, v := s.apply(line)
			if len(s.key) == 0 {
				k, v = v, ""
			}
			emit(k, v)
			return nil
		}, err
	}
	return nil, fmt.Errorf("unknown class %s: gomr runs no Java, but has IdentityMapper, InverseMapper, "+
		"TokenCountMapper, RegexMapper and FieldSelectionMapReduce", name)
}

func regexMapper(p *plan) (mapFunc, error) {
	const key = "mapreduce.mapper.regex"
	expr, ok := p.conf.Lookup(key)
	if !ok {
		return nil, fmt.Errorf("RegexMapper needs the setting %s", key)
	}
	pattern, err := java.ParsePattern(expr, 0)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", key, err)
	}
	group, err := settings.RegexGroup.Read(p.conf)
	if err == nil && (group < 0 || group > pattern.Matcher("").GroupCount()) {
		err = fmt.Errorf("%s has no group %d", key, group)
	}
	return func(_, value any, emit func(any, any)) error {
		for m := pattern.Matcher(java.Decode(toString(value))); m.Find(); {
			emit(m.Group(group), int64(1))
		}
		return nil
	}, err
}

func stockReducer[T any](p *plan, name string) (func(*gomr.Task[T, T], T, *gomr.Values[T, T]) error, error) {
	need := func(got, want string) error {
		if got != want {
			return fmt.Errorf("%s takes %s, not %s", name, want, got)
		}
		return nil
	}
	switch name {
	case "Identity", "IdentityReducer":
		return gomr.Identity[T, T], nil
	case aggregateClass:
		return func(t *gomr.Task[T, T], key T, values *gomr.Values[T, T]) error {
			return aggregate(t, key, values, false)
		}, nil
	case "LongSumReducer":
		return func(t *gomr.Task[T, T], key T, values *gomr.Values[T, T]) error {
			var sum int64
			for v := range values.All() {
				sum += any(v).(int64)
			}
			t.Emit(key, any(sum).(T))
			return nil
		}, need(p.mapped.value, writable.LongClass)
	case "FieldSelectionMapReduce":
		s, err := readSelection(p, "reduce")
		if err != nil {
			return nil, err
		}
		return func(t *gomr.Task[T, T], key T, values *gomr.Values[T, T]) error {
			for value := range values.All() {
				k, v := s.apply(toString(key) + s.separator + toString(value))
				t.Emit(any(k).(T), any(v).(T))
			}
			return nil
		}, need(p.mapped.key+" and "+p.mapped.value, writable.TextClass+" and "+writable.TextClass)
	}
	return nil, fmt.Errorf("unknown class %s: gomr runs no Java, but has IdentityReducer, LongSumReducer, "+
		"FieldSelectionMapReduce and aggregate", name)
}

// A selection picks fields for a key and a value, as in "3,0-1:2,5-".
type selection struct {
	separator  string
	pattern    *java.Pattern // Hadoop cuts by the separator as a regular expression.
	key, value []int
	rest       int // the value also has the fields from here on, unless it is -1
}

func readSelection(p *plan, stage string) (s selection, err error) {
	setting := "mapreduce.fieldsel." + stage + ".output.key.value.fields.spec"
	s.separator = settings.SelectionSeparator.Get(p.conf)
	if s.pattern, err = java.ParsePattern(s.separator, 0); err != nil {
		return s, fmt.Errorf("the field separator: %w", err)
	}
	key, value, _ := strings.Cut(p.conf.Get(setting, "0-:"), ":")
	if s.key, _, err = parseFields(key); err == nil {
		s.value, s.rest, err = parseFields(value)
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w", setting, err)
	}
	return s, nil
}

func parseFields(list string) (fields []int, rest int, err error) {
	rest = -1
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		from, to, isRange := strings.Cut(item, "-")
		first, errFirst := strconv.ParseUint("0"+from, 10, 16)
		last, errLast := strconv.ParseUint("0"+to, 10, 16)
		switch {
		case errFirst != nil || errLast != nil:
			return nil, 0, fmt.Errorf("%q is not a field or a range of fields", item)
		case !isRange:
			fields = append(fields, int(first))
		case to == "":
			rest = int(first)
		default:
			for i := first; i <= last; i++ {
				fields = append(fields, int(i))
			}
		}
	}
	return fields, rest, nil
}

func (s selection) apply(line string) (key, value string) {
	fields := s.pattern.Split(java.Decode(line), 0)
	pick := func(indexes []int, rest int) string {
		picked := make([]string, len(indexes))
		for n, i := range indexes {
			if i < len(fields) {
				picked[n] = fields[i]
			}
		}
		if rest >= 0 {
			picked = append(picked, fields[min(rest, len(fields)):]...)
		}
		return strings.Join(picked, s.separator)
	}
	return pick(s.key, -1), pick(s.value, s.rest)
}
