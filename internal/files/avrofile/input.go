package avrofile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/files/row"
)

// An input is what is left of a block. It remembers its first failure, and then gives zeros.
//
// A null or an empty record takes no bytes, so a few bytes could stand for values
// without end. Each value therefore spends from a budget, which bytes earn.
type input struct {
	data   []byte // never changed, so strings are cut from it
	err    error
	budget int
	depth  int
	begun  bool
}

const (
	freeValues    = 1 << 20 // for a whole file
	valuesPerByte = 16
)

func (in *input) refill(data []byte) {
	if !in.begun {
		in.begun, in.budget = true, freeValues
	}
	in.data, in.budget = data, min(in.budget, freeValues)+valuesPerByte*len(data)
}

func (in *input) fail(err error) {
	if in.err == nil {
		in.err, in.data = err, nil
	}
}

// spend reports whether n more values may be read.
func (in *input) spend(n int64) bool {
	if n > int64(in.budget) {
		in.fail(errors.New("it claims far more values than it has bytes"))
	}
	in.budget -= int(n)
	return in.err == nil
}

// enter reports whether a record of so many fields may be read. If so, leave must follow.
func (in *input) enter(fields int) bool {
	if in.depth >= row.MaxDepth {
		in.fail(fmt.Errorf("a record nests more than %d deep", row.MaxDepth))
	}
	if !in.spend(int64(fields) + 1) {
		return false
	}
	in.depth++
	return true
}

func (in *input) leave() { in.depth-- }

func (in *input) long() int64 {
	value, n := binary.Varint(in.data)
	if n <= 0 {
		in.fail(fmt.Errorf("a number is cut off or malformed: %w", io.ErrUnexpectedEOF))
		return 0
	}
	in.data = in.data[n:]
	return value
}

func (in *input) int() int64 {
	n := in.long()
	if n != int64(int32(n)) {
		in.fail(fmt.Errorf("an int holds %d", n))
	}
	return n
}

func (in *input) take(n int64) string {
	if n < 0 || n > int64(len(in.data)) {
		in.fail(fmt.Errorf("a value claims %d bytes: %w", n, io.ErrUnexpectedEOF))
		return ""
	}
	value := alias.String(in.data[:n])
	in.data = in.data[n:]
	return value
}

func (in *input) string() string { return in.take(in.long()) }

func (in *input) boolean() bool { return in.take(1) == "\x01" }

func (in *input) float(k kind) float64 {
	var bits [8]byte
	if k == float {
		copy(bits[:], in.take(4))
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(bits[:])))
	}
	copy(bits[:], in.take(8))
	return math.Float64frombits(binary.LittleEndian.Uint64(bits[:]))
}

// choice reads the number of a branch or a symbol, and reports whether it is one of n.
func (in *input) choice(n int) (int, bool) {
	i := in.long()
	if i < 0 || i >= int64(n) {
		in.fail(fmt.Errorf("a value is choice %d of %d", i, n))
	}
	return int(i), in.err == nil
}

// elements calls read for each element of an array or a map, and counts them. They
// come in runs, each after its count. A negative count is followed by a size in bytes.
func (in *input) elements(read func()) (total int64) {
	for n := in.long(); n != 0; n = in.long() {
		if n < 0 {
			n = max(-n, -(n + 1))
			in.long()
		}
		if !in.spend(n) {
			break
		}
		total += n
		for ; n > 0 && in.err == nil; n-- {
			read()
		}
	}
	return total
}

// skip passes over a value.
func (in *input) skip(n *node) {
	switch n.kind {
	case boolean:
		in.take(1)
	case int32Kind, long, enum:
		in.long()
	case float, double:
		in.float(n.kind)
	case bytesKind, stringKind:
		in.string()
	case fixed:
		in.take(int64(n.size))
	case union:
		if i, ok := in.choice(len(n.parts)); ok {
			in.skip(n.parts[i])
		}
	case array, mapKind:
		in.elements(func() {
			if n.kind == mapKind {
				in.string()
			}
			in.skip(n.parts[0])
		})
	case record:
		if in.enter(len(n.fields)) {
			for i := range n.fields {
				in.skip(n.fields[i].node)
			}
			in.leave()
		}
	}
}
