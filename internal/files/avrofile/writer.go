package avrofile

import (
	"crypto/rand"
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/twmb/avro/ocf"

	"github.com/gomr-project/gomr/internal/files/row"
)

const blockSize = 64 << 10

// A Writer writes a container file.
type Writer struct {
	out     io.Writer
	root    *node
	codec   ocf.Codec // nil if there is none
	sync    [syncSize]byte
	head    []byte // what goes before the next block's bytes, starting with the file's header
	block   []byte
	records int64
}

// NewWriter starts a file.
func NewWriter(out io.Writer, s *Schema, codec ocf.Codec) *Writer {
	w := &Writer{out: out, root: s.root, codec: codec}
	rand.Read(w.sync[:])
	name := "null"
	if codec != nil {
		name = codec.Name()
	}
	w.head = binary.AppendVarint([]byte(Magic), 2)
	for _, text := range []string{"avro.schema", s.text, "avro.codec", name} {
		w.head = appendString(w.head, text)
	}
	w.head = append(append(w.head, 0), w.sync[:]...)
	return w
}

func appendString(dst []byte, s string) []byte {
	return append(binary.AppendVarint(dst, int64(len(s))), s...)
}

// Write adds a batch of records.
func (w *Writer) Write(v *row.Vector) error {
	for range v.Len {
		w.block = w.root.appendNext(w.block, v)
		w.records++
		if len(w.block) < blockSize {
			continue
		}
		if err := w.endBlock(); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) endBlock() (err error) {
	stored := w.block
	if w.codec != nil {
		if stored, err = w.codec.Compress(w.block); err != nil {
			return err
		}
	}
	w.head = binary.AppendVarint(binary.AppendVarint(w.head, w.records), int64(len(stored)))
	w.head = append(append(w.head, stored...), w.sync[:]...)
	_, err = w.out.Write(w.head)
	w.head, w.block, w.records = w.head[:0], w.block[:0], 0
	return err
}

// Close writes the last block.
func (w *Writer) Close() error {
	if w.records > 0 {
		return w.endBlock()
	}
	_, err := w.out.Write(w.head)
	return err
}

// appendNext encodes the next entry of v.
func (n *node) appendNext(dst []byte, v *row.Vector) []byte {
	i, present := v.Next()
	if n.kind != union {
		return n.appendValue(dst, v, i)
	}
	isUnion := n.column.Kind == row.Union
	for branch, part := range n.parts {
		if (part.kind != null) != present || present && isUnion && n.child(branch) != int(v.Ints[i]) {
			continue
		}
		dst = binary.AppendVarint(dst, int64(branch))
		if present && isUnion {
			return part.appendNext(dst, v.Child(int(v.Ints[i])))
		}
		return part.appendValue(dst, v, i)
	}
	panic("avro: a value is in no branch of its union")
}

func (n *node) appendValue(dst []byte, v *row.Vector, i int) []byte {
	switch n.kind {
	case boolean:
		return append(dst, byte(v.Ints[i]))
	case int32Kind, long:
		return binary.AppendVarint(dst, v.Ints[i])
	case float:
		return binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(v.Floats[i])))
	case double:
		return binary.LittleEndian.AppendUint64(dst, math.Float64bits(v.Floats[i]))
	case bytesKind, stringKind, fixed:
		return n.appendBytes(dst, v.Strings[i])
	case enum:
		return binary.AppendVarint(dst, int64(slices.Index(n.column.Symbols, v.Strings[i])))
	case record:
		for j := range n.fields {
			dst = n.fields[j].node.appendNext(dst, v.Child(j))
		}
	case array, mapKind:
		return n.appendElements(dst, v, v.Ints[i])
	}
	return dst
}

func (n *node) appendElements(dst []byte, v *row.Vector, count int64) []byte {
	if count > 0 {
		dst = binary.AppendVarint(dst, count)
	}
	for range count {
		if n.kind == mapKind {
			key, _ := v.Child(0).Next()
			dst = appendString(dst, v.Child(0).Strings[key])
		}
		dst = n.parts[0].appendNext(dst, v.Child(len(n.column.Fields)-1))
	}
	return append(dst, 0)
}

func (n *node) appendBytes(dst []byte, s string) []byte {
	if n.column.Kind == row.Decimal && s != "" {
		sign := byte(int8(s[0]) >> 7)
		for len(s) > 1 && s[0] == sign && s[1]>>7 == sign>>7 {
			s = s[1:]
		}
		for range n.size - len(s) {
			dst = append(dst, sign)
		}
	}
	if n.kind == fixed {
		return append(dst, s...)
	}
	return appendString(dst, s)
}
