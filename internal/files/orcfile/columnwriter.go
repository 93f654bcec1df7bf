package orcfile

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gomr-project/gomr/internal/files/row"
)

// A columnWriter makes the streams of one node. A stripe's strings get a dictionary
// until that stops paying.
type columnWriter struct {
	*node
	ints         encoding
	stripe, file summary

	sinks          [streamKinds]sink
	present, bools bitList
	places         map[string]int32 // in the dictionary; nil if there is none
	dictionary     []string
	dictionarySize int
	indexes        []int32
	room           []int64
}

func (c *columnWriter) reset(codec *Codec) {
	for i, s := range c.sinks {
		c.sinks[i] = sink{codec: codec, pending: s.pending[:0], stored: s.stored[:0]}
	}
	c.stripe, c.present, c.bools = summary{}, bitList{}, bitList{}
	c.dropDictionary()
	if c.Type.Kind == row.String {
		c.places = map[string]int32{}
	}
}

func (c *columnWriter) dropDictionary() {
	c.places, c.dictionary, c.dictionarySize, c.indexes = nil, nil, 0, nil
}

func (c *columnWriter) memory() int64 {
	size := len(c.present.bytes) + len(c.bools.bytes) + c.dictionarySize + 4*len(c.indexes)
	for i := range c.sinks {
		size += c.sinks[i].size()
	}
	return int64(size)
}

func (c *columnWriter) put(stream int, w runWriter, values []int64) {
	c.sinks[stream].pending = w.append(c.sinks[stream].pending, values)
}

func (c *columnWriter) unsigned() runWriter { return runWriter{c.ints, false} }
func (c *columnWriter) signed() runWriter   { return runWriter{c.ints, true} }

// each returns a number for each of n values, in a room that the next call uses again.
func (c *columnWriter) each(n int, number func(i int) int64) []int64 {
	c.room = c.room[:0]
	for i := range n {
		c.room = append(c.room, number(i))
	}
	return c.room
}

func (c *columnWriter) add(v *row.Vector) (err error) {
	for i := range v.Len {
		c.present.add(!v.IsNull(i))
	}
	switch c.kind {
	case structKind:
	case booleanKind:
		for _, bit := range v.Ints {
			c.bools.add(bit != 0)
			c.stripe.sum += float64(bit)
		}
	case byteKind, unionKind:
		c.put(dataStream, runWriter{encoding: byteRuns}, v.Ints)
	case listKind, mapKind:
		c.put(lengthStream, c.unsigned(), v.Ints)
	case floatKind, doubleKind:
		c.addFloats(v.Floats)
	case stringKind, varcharKind, charKind, binaryKind:
		c.addStrings(v.Strings)
	case decimalKind:
		err = c.addDecimals(v)
	case timestampKind, instantKind:
		err = c.addTimes(v)
	default:
		c.put(dataStream, c.signed(), v.Ints)
	}
	c.stripe.Add(c.Type, v)
	for i := range c.sinks {
		c.sinks[i].settle(false)
	}
	return err
}

func (c *columnWriter) addFloats(floats []float64) {
	data := &c.sinks[dataStream]
	for _, f := range floats {
		c.stripe.sum += f
		if c.kind == doubleKind {
			data.pending = binary.LittleEndian.AppendUint64(data.pending, math.Float64bits(f))
		} else {
			data.pending = binary.LittleEndian.AppendUint32(data.pending, math.Float32bits(float32(f)))
		}
	}
}

func (c *columnWriter) putStrings(stream int, n int, value func(i int) string) {
	data := &c.sinks[stream]
	c.put(lengthStream, c.unsigned(), c.each(n, func(i int) int64 {
		data.pending = append(data.pending, value(i)...)
		data.settle(false)
		return int64(len(value(i)))
	}))
}

func (c *columnWriter) addStrings(values []string) {
	for i := 0; c.kind == charKind && i < len(values); i++ {
		values[i] += strings.Repeat(" ", c.Type.Size-utf8.RuneCountInString(values[i]))
	}
	if c.places == nil {
		c.putStrings(dataStream, len(values), func(i int) string { return values[i] })
		return
	}
	for _, value := range values {
		place, known := c.places[value]
		if !known {
			place, value = int32(len(c.dictionary)), strings.Clone(value)
			c.places[value], c.dictionary = place, append(c.dictionary, value)
			c.dictionarySize += len(value) + 64 // with its place in the map
		}
		c.indexes = append(c.indexes, place)
	}
	if len(c.indexes) > 8*row.BatchSize {
		c.reviewDictionary()
	}
}

// reviewDictionary gives up a dictionary in which most values are new.
func (c *columnWriter) reviewDictionary() {
	if len(c.dictionary) >= len(c.indexes)*4/5 {
		c.putStrings(dataStream, len(c.indexes), func(i int) string { return c.dictionary[c.indexes[i]] })
		c.dropDictionary()
	}
}

func (c *columnWriter) addDecimals(v *row.Vector) error {
	data, n := &c.sinks[dataStream], v.Values()
	for i := range n {
		d, err := v.Decimal(c.Type, i)
		if err != nil {
			return err
		}
		top, bottom := d.Bits()
		sign := uint64(top >> 63)
		hi, lo := (uint64(top)<<1|bottom>>63)^sign, bottom<<1^sign
		for ; hi != 0; hi, lo = hi>>7, lo>>7|hi<<57 {
			data.pending = append(data.pending, byte(lo)|0x80)
		}
		data.pending = binary.AppendUvarint(data.pending, lo)
	}
	c.put(secondaryStream, c.signed(), c.each(n, func(int) int64 { return int64(c.Type.Scale) }))
	return nil
}

func (c *columnWriter) addTimes(v *row.Vector) (err error) {
	base := epoch(time.UTC)
	c.put(dataStream, c.signed(), c.each(len(v.Ints), func(i int) int64 {
		if !overcounted(v.Ints[i], int64(v.Extra[i])) {
			return v.Ints[i] - base
		}
		if v.Ints[i] == -1 {
			err = fmt.Errorf("column %s: ORC cannot hold %v, as readers take a fraction of the last second of 1969 "+
				"for one of 1970: truncate it to the second", c.name, v.Time(c.Type, i))
		}
		return v.Ints[i] + 1 - base
	}))
	c.put(secondaryStream, c.unsigned(), c.each(len(v.Extra), func(i int) int64 {
		nanos, zeros := int64(v.Extra[i]), int64(0)
		if nanos == 0 || nanos%100 != 0 {
			return nanos << 3
		}
		for nanos /= 10; nanos%10 == 0 && zeros < 7; nanos /= 10 {
			zeros++
		}
		return nanos<<3 | zeros
	}))
	return err
}

// finish ends the stripe's streams, and returns the message of their encoding.
func (c *columnWriter) finish() builder {
	if c.stripe.Nulls > 0 {
		c.sinks[presentStream].pending = c.present.appendRuns(nil)
	}
	var kind int64
	switch c.kind {
	case booleanKind:
		c.sinks[dataStream].pending = c.bools.appendRuns(nil)
	case byteKind, floatKind, doubleKind, structKind, unionKind: // They have no integers.
	default:
		if c.ints == secondInts {
			kind = secondVersion
		}
	}
	if c.places != nil {
		c.reviewDictionary()
	}
	if c.places == nil {
		return builder{}.number(encodingKind, kind)
	}
	sorted := slices.Sorted(slices.Values(c.dictionary))
	ranks := make([]int64, len(sorted))
	for rank, value := range sorted {
		ranks[c.places[value]] = int64(rank)
	}
	c.putStrings(dictionaryStream, len(sorted), func(i int) string { return sorted[i] })
	for part := range slices.Chunk(c.indexes, 1<<16) {
		c.put(dataStream, c.unsigned(), c.each(len(part), func(i int) int64 { return ranks[part[i]] }))
	}
	return builder{}.number(encodingKind, kind|dictionaryEncoding).number(encodingDictionarySize, int64(len(sorted)))
}

// streamKinds returns the streams that readers expect, even if they are empty.
func (c *columnWriter) streamKinds() []int {
	var kinds []int
	if c.stripe.Nulls > 0 {
		kinds = append(kinds, presentStream)
	}
	switch c.Type.Kind {
	case row.Struct:
		return kinds
	case row.List, row.Map:
		return append(kinds, lengthStream)
	case row.Decimal, row.Timestamp:
		return append(kinds, dataStream, secondaryStream)
	case row.String, row.Bytes:
		if c.places != nil {
			kinds = append(kinds, dictionaryStream)
		}
		return append(kinds, dataStream, lengthStream)
	}
	return append(kinds, dataStream)
}
