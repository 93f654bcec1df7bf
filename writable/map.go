package writable

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/javalang"
)

// Map is MapWritable: keys and values of any Writable types, mixed freely. It
// is written, printed and ranged over in the order of Java's HashMap, but for
// keys of which more than eight share a bucket. The zero value is empty. A Map
// must not be changed once it has been copied.
type Map struct{ entries }

// SortedMap is SortedMapWritable: a [Map] in the order of its keys, which must
// all be of one ordered type.
type SortedMap struct{ entries }

// entries is AbstractMapWritable. On the wire, a class is a byte:
//
//	int8   number of classes that have no fixed id
//	       for each: its id, counting from 1, and writeUTF(name)
//	int32  number of entries
//	       for each: id, key, id, value
type entries struct {
	list    []entry
	index   map[identity]int
	classes []string // those without a fixed id, by first use
	err     error    // why a Put failed
}

type entry struct{ key, value any }

// An identity is equal for keys that Java takes as equal.
type identity struct{ class, wire string }

const firstFixedID = -127

var fixedIDs = []string{
	hadoopIO + "ArrayWritable", hadoopIO + "BooleanWritable", BytesClass, hadoopIO + "FloatWritable",
	hadoopIO + "IntWritable", LongClass, hadoopIO + "MapWritable", hadoopIO + "MD5Hash", NullClass,
	hadoopIO + "ObjectWritable", hadoopIO + "SortedMapWritable", TextClass, hadoopIO + "TwoDArrayWritable",
	hadoopIO + "VIntWritable", hadoopIO + "VLongWritable",
}

func identify(key any) (identity, error) {
	var e Encoder
	e.Value(key)
	return identity{ClassOf(key), alias.String(e.buf)}, e.err
}

func hashOf(v any) int32 {
	o, p, err := dynamic(v)
	if err != nil {
		return 0
	}
	return o.hash(p)
}

// Len returns the number of entries.
func (m *entries) Len() int { return len(m.list) }

// Get returns the value of key.
func (m *entries) Get(key any) (value any, ok bool) {
	id, _ := identify(key) // A key that is no Writable is in no map.
	i, ok := m.index[id]
	if !ok {
		return nil, false
	}
	return m.list[i].value, true
}

// Put sets the value of key. If either is not a Writable, encoding the map fails.
func (m *entries) Put(key, value any) {
	id, err := identify(key)
	if err != nil {
		m.err = cmp.Or(m.err, err)
		return
	}
	for _, class := range []string{id.class, ClassOf(value)} {
		if !slices.Contains(fixedIDs, class) && !slices.Contains(m.classes, class) {
			m.classes = append(m.classes, class)
		}
	}
	if i, ok := m.index[id]; ok {
		m.list[i].value = value
		return
	}
	if m.index == nil {
		m.index = make(map[identity]int)
	}
	m.index[id] = len(m.list)
	m.list = append(m.list, entry{key, value})
}

func (m *entries) encode(e *Encoder, list []entry) {
	if m.err != nil {
		e.Fail(m.err)
	}
	if len(m.classes) > math.MaxInt8 {
		e.Fail(fmt.Errorf("a map holds %d classes; the limit is 127", len(m.classes)))
	}
	e.Int8(int8(len(m.classes)))
	for i, class := range m.classes {
		e.Int8(int8(i + 1))
		e.UTF(class)
	}
	e.Int32(e.length(len(list)))
	for _, kv := range list {
		for _, v := range []any{kv.key, kv.value} {
			class := ClassOf(v)
			if i := slices.Index(fixedIDs, class); i >= 0 {
				e.Int8(int8(firstFixedID + i))
			} else {
				e.Int8(int8(slices.Index(m.classes, class) + 1))
			}
			e.Value(v)
		}
	}
}

func (m *entries) decode(d *Decoder) {
	for i := range max(d.Int8(), 0) {
		if id := d.Int8(); id != i+1 {
			d.Fail(fmt.Errorf("class %d of a map has the id %d", i+1, id))
		}
		m.classes = append(m.classes, d.UTF())
	}
	read := func() any {
		switch id := int(d.Int8()); {
		case 0 < id && id <= len(m.classes):
			return d.instance(m.classes[id-1])
		case firstFixedID <= id && id < firstFixedID+len(fixedIDs):
			return d.instance(fixedIDs[id-firstFixedID])
		default:
			d.Fail(fmt.Errorf("a map entry has the unknown class id %d", id))
			return nil
		}
	}
	for n := d.Count(); n > 0 && d.err == nil; n-- {
		key, value := read(), read()
		if d.err == nil {
			m.Put(key, value)
		}
	}
}

// instance reads a value of a class.
func (d *Decoder) instance(class string) any {
	t, err := typeOfClass(class)
	if err != nil {
		d.Fail(err)
		return nil
	}
	return d.value(t)
}

func (m *entries) hash() (h int32) {
	for _, kv := range m.list {
		h += hashOf(kv.key) ^ hashOf(kv.value)
	}
	return h
}

func printEntries(list []entry) string {
	dst := []byte{'{'}
	for i, kv := range list {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = AppendText(append(AppendText(dst, kv.key), '='), kv.value)
	}
	return string(append(dst, '}'))
}

func rangeEntries(list []entry) iter.Seq2[any, any] {
	return func(yield func(any, any) bool) {
		for _, kv := range list {
			if !yield(kv.key, kv.value) {
				return
			}
		}
	}
}

// ordered returns the entries as a HashMap would.
func (m *Map) ordered() []entry {
	table := javalang.HashTable[int, struct{}]{
		Hash:  func(i int) int32 { return hashOf(m.list[i].key) },
		Equal: func(i, j int) bool { return i == j },
	}
	for i := range m.list {
		table.Insert(i, false)
	}
	list := make([]entry, 0, len(m.list))
	for e := table.After(nil); e != nil; e = table.After(e) {
		list = append(list, m.list[e.Key])
	}
	return list
}

// All ranges over the keys and values.
func (m *Map) All() iter.Seq2[any, any] { return rangeEntries(m.ordered()) }

// EncodeWritable implements [Writable].
func (m *Map) EncodeWritable(e *Encoder) { m.encode(e, m.ordered()) }

// DecodeWritable implements [Writable].
func (m *Map) DecodeWritable(d *Decoder) { m.decode(d) }

// JavaClass returns the name of MapWritable.
func (*Map) JavaClass() string { return hadoopIO + "MapWritable" }

// HashCode is Java's.
func (m *Map) HashCode() int32 { return 1 + m.hash() }

// String is Java's toString: {a=1, b=2}.
func (m Map) String() string { return printEntries(m.ordered()) }

func (m *SortedMap) ordered() ([]entry, error) {
	if len(m.list) == 0 {
		return nil, nil
	}
	first, _, _ := dynamic(m.list[0].key) // Put has checked the keys.
	for _, kv := range m.list {
		if o, _, _ := dynamic(kv.key); o.order == Unordered || reflect.TypeOf(kv.key) != reflect.TypeOf(m.list[0].key) {
			return m.list, fmt.Errorf("the keys of a SortedMap must be of one ordered type, not %T and %T",
				m.list[0].key, kv.key)
		}
	}
	return slices.SortedFunc(slices.Values(m.list), func(a, b entry) int {
		_, p, _ := dynamic(a.key)
		_, q, _ := dynamic(b.key)
		return first.compare(p, q)
	}), nil
}

// All ranges over the keys and values.
func (m *SortedMap) All() iter.Seq2[any, any] {
	list, _ := m.ordered() // Keys without an order stay as they were put.
	return rangeEntries(list)
}

// EncodeWritable implements [Writable].
func (m *SortedMap) EncodeWritable(e *Encoder) {
	list, err := m.ordered()
	if err != nil {
		e.Fail(err)
	}
	m.encode(e, list)
}

// DecodeWritable implements [Writable].
func (m *SortedMap) DecodeWritable(d *Decoder) {
	m.decode(d)
	if _, err := m.ordered(); err != nil {
		d.Fail(err)
	}
}

// JavaClass returns the name of SortedMapWritable.
func (*SortedMap) JavaClass() string { return hadoopIO + "SortedMapWritable" }

// HashCode is Java's.
func (m *SortedMap) HashCode() int32 { return m.hash() }

// String lists the entries as a Map's does. Java prints only a hash.
func (m SortedMap) String() string {
	list, _ := m.ordered() // Keys without an order stay as they were put.
	return printEntries(list)
}
