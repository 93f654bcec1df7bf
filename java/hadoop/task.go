package hadoop

import (
	"reflect"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// A Reporter is what the old API gives a task beside its output. Every
// [gomr.Task] is one.
type Reporter interface {
	Counter(group, name string) *task.Counter
	SetStatus(string)
	Progress()
	Split() split.Split
}

// EnvOf returns the surroundings of the [gomr.Task] that r is.
func EnvOf(r Reporter) *task.Env {
	return reflect.ValueOf(r).Elem().FieldByName("Env").Interface().(*task.Env)
}

// Next is Iterator.next for a reducer's values.
func Next[K, V any](values *gomr.Values[K, V]) V { return java.Element(java.Ptr(values.Next())) }

// Iterate returns a reducer's values as an iterator.
func Iterate[K, V any](values *gomr.Values[K, V]) *java.Iterator[V] {
	return java.NewIterator(values.More, func() V { return Next(values) })
}

// Identity is the mapper that emits each record as it is, which is Hadoop's default.
func Identity[K, V any](t *gomr.Task[K, V], key K, value V) error {
	t.Emit(key, value)
	return nil
}

// Inverse is InverseMapper.
func Inverse[K, V any](t *gomr.Task[V, K], key K, value V) error {
	t.Emit(value, key)
	return nil
}

// CountTokens is TokenCounterMapper, and the old API's TokenCountMapper.
func CountTokens[K any, N int32 | int64](t *gomr.Task[string, N], _ K, line string) error {
	for word := range gomr.Fields(java.Decode(line)) {
		t.Emit(word, 1)
	}
	return nil
}

// CountMatches is RegexMapper.
func CountMatches[K any](t *gomr.Task[string, int64], records *gomr.Records[K, string]) error {
	pattern := java.Compile(*Get(t.Conf(), "mapreduce.mapper.regex"))
	group := int(GetInt(t.Conf(), "mapreduce.mapper.regexmapper..group", 0))
	for _, line := range records.All() {
		for m := pattern.Matcher(java.Decode(line)); m.Find(); {
			t.Emit(*java.Ptr(m.Lookup(group)), 1)
		}
	}
	return nil
}

// Sum is IntSumReducer and LongSumReducer.
func Sum[K any, N int32 | int64](t *gomr.Task[K, N], _ K, values *gomr.Values[K, N]) error {
	var sum N
	for n := range values.All() {
		sum += n
	}
	t.Emit(values.Key(), sum)
	return nil
}
