package hadoop

import (
	"reflect"
	"strings"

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
	return reflect.Indirect(reflect.ValueOf(r)).FieldByName("Env").Interface().(*task.Env)
}

// Next is Iterator.next for a reducer's values.
func Next[K, V any](values *gomr.Values[K, V]) V { return java.Element(java.Ptr(values.Next())) }

// Iterate returns a reducer's values as an iterator.
func Iterate[K, V any](values *gomr.Values[K, V]) *java.Iterator[V] {
	return java.NewIterator(values.More, func() V { return Next(values) })
}

// Refilled returns a reducer's values as the new API gives them: each is read into one
// object, by readValue. The first has been read before the reducer starts. Each further one
// comes with its key, which goes to readKey unless that is nil.
func Refilled[K, V, T any](values *gomr.Values[K, V], readKey func(K), readValue func(V) T) *java.Iterator[T] {
	first := new(readValue(Next(values)))
	more := func() bool { return first != nil || values.More() }
	return java.NewIterator(more, func() T {
		if first != nil {
			defer func() { first = nil }()
			return *first
		}
		v := Next(values)
		if readKey != nil {
			readKey(values.Key())
		}
		return readValue(v)
	})
}

// OldRefilled is [Refilled] for the old API, which reads a value only when it is asked for, and no further key.
func OldRefilled[K, V, T any](values *gomr.Values[K, V], readValue func(V) T) *java.Iterator[T] {
	return java.NewIterator(values.More, func() T { return readValue(Next(values)) })
}

// IdentityMapper is the mapper that emits each record as it is, which is Hadoop's default.
func IdentityMapper[K, V any](t *gomr.Task[K, V], key K, value V) error {
	t.Emit(key, value)
	return nil
}

// InverseMapper swaps each key and value.
func InverseMapper[K, V any](t *gomr.Task[V, K], key K, value V) error {
	t.Emit(value, key)
	return nil
}

// TokenMapper is TokenCounterMapper, and the old API's TokenCountMapper.
func TokenMapper[K any, N int32 | int64](t *gomr.Task[string, N], _ K, line string) error {
	for word := range gomr.Fields(java.Decode(line)) {
		t.Emit(word, 1)
	}
	return nil
}

// RegexMapper emits each match of mapreduce.mapper.regex with a count of 1.
func RegexMapper[K any](t *gomr.Task[string, int64], records *gomr.Records[K, string]) error {
	pattern := java.Compile(*Get(t.Conf(), "mapreduce.mapper.regex"))
	group := int(GetInt(t.Conf(), "mapreduce.mapper.regexmapper..group", 0))
	for _, line := range records.All() {
		for m := pattern.Matcher(java.Decode(line)); m.Find(); {
			t.Emit(*java.Ptr(m.Lookup(group)), 1)
		}
	}
	return nil
}

// SumReducer is IntSumReducer and LongSumReducer.
func SumReducer[K any, N int32 | int64](t *gomr.Task[K, N], _ K, values *gomr.Values[K, N]) error {
	var sum N
	for n := range values.All() {
		sum += n
	}
	t.Emit(values.Key(), sum)
	return nil
}

// TaskID returns the name of the task that an attempt belongs to.
func TaskID(attempt string) string {
	return "task" + strings.TrimPrefix(attempt[:strings.LastIndexByte(attempt, '_')], "attempt")
}

// IDNumber returns the number at the end of a job's, task's or attempt's name.
func IDNumber(id string) int32 {
	return java.Must(java.ParseInt(id[strings.LastIndexByte(id, '_')+1:]))
}
