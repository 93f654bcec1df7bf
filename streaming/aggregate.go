package streaming

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/java"
)

const aggregateClass = "ValueAggregatorReducer"

// aggregate is the reducer and the combiner of "-reducer aggregate". A key is
// Function:name. The combiner emits values that the function takes again, and
// the reducer the name and the result.
func aggregate[T any](t *gomr.Task[T, T], key T, values *gomr.Values[T, T], combining bool) error {
	function, name, ok := strings.Cut(java.Decode(toString(key)), ":")
	if !combining {
		key = any(name).(T)
	}
	emit := func(result string) { t.Emit(key, any(result).(T)) }
	next := func() (string, bool) {
		v, ok := values.Next()
		return java.Decode(toString(v)), ok
	}
	text := func(s string) (string, error) { return s, nil }
	long := func(n int64) string { return strconv.FormatInt(n, 10) }
	var err error
	switch is := func(f string) bool { return ok && strings.EqualFold(function, f) }; {
	case is("LongValueSum"):
		err = fold(next, emit, java.ParseLong, long, func(a, b int64) int64 { return a + b })
	case is("LongValueMax"):
		err = fold(next, emit, java.ParseLong, long, func(a, b int64) int64 { return max(a, b) })
	case is("LongValueMin"):
		err = fold(next, emit, java.ParseLong, long, func(a, b int64) int64 { return min(a, b) })
	case is("DoubleValueSum"):
		// Hadoop's sum starts from 0, which turns -0 into 0.
		err = fold(next, emit, java.ParseDouble, func(f float64) string {
			return java.FormatDouble(0 + f)
		}, func(a, b float64) float64 { return a + b })
	case is("StringValueMax"):
		err = fold(next, emit, text, toString[string], func(a, b string) string {
			return slices.MaxFunc([]string{a, b}, java.Compare)
		})
	case is("StringValueMin"):
		err = fold(next, emit, text, toString[string], func(a, b string) string {
			return slices.MinFunc([]string{a, b}, java.Compare)
		})
	case is("UniqValueCount"):
		countDistinct(next, emit, combining)
	case is("ValueHistogram"):
		err = histogram(next, emit, combining)
	default:
		return fmt.Errorf("the aggregate key %q must start with LongValueSum, LongValueMax, LongValueMin, DoubleValueSum, "+
			"StringValueMax, StringValueMin, UniqValueCount or ValueHistogram, and a colon", function)
	}
	if err != nil {
		return fmt.Errorf("aggregate %s:%s: %w", function, name, err)
	}
	return nil
}

func fold[N any](
	next func() (string, bool), emit func(string),
	parse func(string) (N, error), format func(N) string, join func(a, b N) N,
) error {
	s, _ := next()
	total, err := parse(s)
	for s, ok := next(); ok && err == nil; s, ok = next() {
		var n N
		n, err = parse(s)
		total = join(total, n)
	}
	if err == nil {
		emit(format(total))
	}
	return err
}

func countDistinct(next func() (string, bool), emit func(string), combining bool) {
	seen := make(map[string]bool)
	for s, ok := next(); ok; s, ok = next() {
		if seen[s] {
			continue
		}
		seen[strings.Clone(s)] = true
		if combining {
			emit(s)
		}
	}
	if !combining {
		emit(strconv.Itoa(len(seen)))
	}
}

// histogram takes values that may end in a tab and a count. Its result is the
// number of distinct values, then the least, median, greatest and mean of their
// counts, and the deviation.
func histogram(next func() (string, bool), emit func(string), combining bool) (err error) {
	tally := make(map[string]int64)
	for s, ok := next(); ok; s, ok = next() {
		n := int64(1)
		if i := strings.LastIndexByte(s, '\t'); i >= 0 {
			if n, err = java.ParseLong(s[i+1:]); err != nil {
				return err
			}
			s = s[:i]
		}
		tally[strings.Clone(s)] += n
	}
	if combining {
		for _, s := range slices.Sorted(maps.Keys(tally)) {
			emit(s + "\t" + strconv.FormatInt(tally[s], 10))
		}
		return nil
	}
	counts := slices.Sorted(maps.Values(tally))
	var sum int64
	for _, n := range counts {
		sum += n
	}
	mean, squares := float64(sum)/float64(len(counts)), 0.0
	for _, n := range counts {
		squares += float64((float64(n) - mean) * (float64(n) - mean)) // The conversion rounds as Java does.
	}
	emit(fmt.Sprintf("%d\t%d\t%d\t%d\t%s\t%s", len(counts), counts[0], counts[len(counts)/2], counts[len(counts)-1],
		java.FormatDouble(mean), java.FormatDouble(math.Sqrt(squares/float64(len(counts))))))
	return nil
}
