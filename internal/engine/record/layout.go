package record

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/writable"
)

// A mode is how typed records become the sorter's, fastest first.
type mode int

const (
	// The key is bytes that sort as K does, and can be decoded again.
	invertible mode = iota
	// The key only sorts. The value begins with the encoded key and its length.
	carried
	// The key is encoded plainly, and decoded for each comparison.
	compared
)

// A layout converts between typed records and the sorter's. It is for one
// goroutine, and what it returns is good until its next call.
type layout[K, V any] struct {
	mode      mode
	keys      *writable.Codec[K]
	values    *writable.Codec[V]
	sortKey   func(*writable.Key, K)
	order     func(*writable.Key, V) // of a key's values
	compare   func(a, b K) int
	textKey   bool   // K is string, whose sort key is itself
	textValue bool   // V is string, which the sorter takes as it is
	keySizer  *sizer // nil if a key must be encoded to learn its size
	intSize   int    // 4 or 8 if the sorter's values are plain integers, or 0
	frozenKey bool   // see isFrozen

	key                     writable.Key
	keyBuf, wireBuf, valBuf []byte
	orderBuf                []byte
}

func newLayout[K, V any](s *Shuffle[K, V]) (*layout[K, V], error) {
	keys, err := codecFor[K](s.KeyClass, "KeyClass")
	if err != nil {
		return nil, fmt.Errorf("the mapper's key: %w", err)
	}
	values, err := codecFor[V](s.ValueClass, "ValueClass")
	if err != nil {
		return nil, fmt.Errorf("the mapper's value: %w", err)
	}
	l := &layout[K, V]{
		keys:      keys,
		values:    values,
		sortKey:   s.SortKey,
		order:     s.ValueOrder,
		compare:   s.Compare,
		keySizer:  newSizer(reflect.TypeFor[K]()),
		frozenKey: isFrozen[K](),
	}
	switch order := keys.Order(); {
	case s.ValueOrder != nil && order < writable.OneWay:
		return nil, fmt.Errorf("the key, %s, does not sort as bytes: give it a SortKey method", keys.Class())
	case s.SortKey != nil, s.ValueOrder != nil:
		l.mode = carried
	case s.Compare != nil:
		l.mode = compared
	case order == writable.OneWay:
		l.mode = carried
	case order == writable.ByCompare:
		l.mode, l.compare = compared, keys.Compare
	case order == writable.Unordered:
		return nil, fmt.Errorf("the mapper's key, %s, has no order: give it a SortKey method, or set the Reducer's",
			keys.Class())
	default:
		_, l.textKey = any(new(K)).(*string)
	}
	if l.mode != carried {
		switch any(new(V)).(type) {
		case *int32, *int64:
			l.intSize = sizeOf[V]()
		case *string:
			l.textValue = true
		}
	}
	return l, nil
}

// mustLayout is for a Shuffle that has passed its Check.
func mustLayout[K, V any](s *Shuffle[K, V]) *layout[K, V] {
	l, err := newLayout(s)
	if err != nil {
		panic(err)
	}
	return l
}

// encodeKey returns the sorter's key, and the size of the key as Java encodes it.
func (l *layout[K, V]) encodeKey(key *K) (sortKey string, size int, err error) {
	if l.textKey {
		s := alias.Cast[string](*key)
		return s, sorter.TextSize(s), nil
	}
	if l.keySizer != nil && l.mode == invertible {
		size = l.keySizer.size(unsafe.Pointer(key))
	} else {
		if l.wireBuf, err = l.keys.Append(l.wireBuf[:0], *key); err != nil {
			return "", 0, err
		}
		size = len(l.wireBuf)
	}
	switch {
	case l.mode == compared:
		return alias.String(l.wireBuf), size, nil
	case l.sortKey != nil:
		l.key.Reset(l.keyBuf[:0])
		l.sortKey(&l.key, *key)
		l.keyBuf = l.key.Bytes()
	default:
		l.keyBuf = l.keys.AppendKey(l.keyBuf[:0], *key)
	}
	return alias.String(l.keyBuf), size, nil
}

// encode returns the sorter's record, and its size as Java encodes it. Pointers
// spare a struct a copy.
func (l *layout[K, V]) encode(key *K, value *V) (k, v string, size int, err error) {
	if k, size, err = l.encodeKey(key); err != nil {
		return "", "", 0, err
	}
	if l.order != nil {
		l.key.Reset(l.orderBuf[:0])
		l.key.Text(k) // so that no key is the start of another
		l.order(&l.key, *value)
		l.orderBuf = l.key.Bytes()
		k = alias.String(l.orderBuf)
	}
	if l.textValue {
		v = alias.Cast[string](*value)
		return k, v, size + sorter.TextSize(v), nil
	}
	l.valBuf = l.valBuf[:0]
	if l.mode == carried {
		l.valBuf = append(binary.AppendUvarint(l.valBuf, uint64(len(l.wireBuf))), l.wireBuf...)
	}
	start := len(l.valBuf)
	l.valBuf, err = l.values.Append(l.valBuf, *value)
	return k, alias.String(l.valBuf), size + len(l.valBuf) - start, err
}

// keyBytes returns what decodeKey needs of a pack.
func (l *layout[K, V]) keyBytes(key, values string) string {
	if l.mode == carried { // such packs have one value
		values, _ = sorter.CutValue(values)
		key, _ = sorter.CutValue(values)
	}
	return key
}

func (l *layout[K, V]) decodeKey(s string) (K, error) {
	if l.mode == invertible {
		return l.keys.DecodeKey(s)
	}
	return l.keys.Decode(s)
}

// decodeValue decodes one of a pack's values.
func (l *layout[K, V]) decodeValue(raw string) (V, error) {
	if l.textValue {
		return alias.Cast[V](raw), nil
	}
	if l.mode == carried {
		_, raw = sorter.CutValue(raw)
	}
	return l.values.Decode(raw)
}

// byteOrder returns the sorter's comparison, which is nil unless keys are compared.
func (l *layout[K, V]) byteOrder(fail func(error)) func(a, b string) int {
	if l.mode != compared {
		return nil
	}
	return func(a, b string) int {
		x, errA := l.keys.Decode(a)
		y, errB := l.keys.Decode(b)
		if errA != nil || errB != nil {
			fail(cmp.Or(errA, errB))
			return 0
		}
		return l.compare(x, y)
	}
}
