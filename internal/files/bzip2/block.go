package bzip2

import (
	"hash/crc32"
	"math/bits"
	"slices"
)

const (
	maxBlock    = 900_000
	maxCodeLen  = 20
	maxSymbols  = 258
	groupLength = 50 // symbols coded with one table
	quickBits   = 10
)

// A decoder undoes, in turn, a block's Huffman codes, its move-to-front and
// zero-run coding, its Burrows-Wheeler transform, and its runs of equal bytes.
type decoder struct {
	links     []uint32 // a byte, under the index of the next
	text, out []byte
	selectors []byte
	tables    []table
}

// decode reads what follows a block's mark. The result is valid until the next call.
func (d *decoder) decode(in *bitReader) (out []byte, sum uint32, err error) {
	sum = uint32(in.read(32))
	randomized := in.read(1) == 1
	origin := int(in.read(24))
	alphabet := readAlphabet(in)
	if err := d.readTables(in, len(alphabet)+2); err != nil {
		return nil, 0, err
	}
	if err := d.readSymbols(in, alphabet); err != nil {
		return nil, 0, err
	}
	if origin >= len(d.links) {
		return nil, 0, corruptError("its origin is out of range")
	}
	d.unsort(origin)
	if randomized {
		derandomize(d.text)
	}
	d.expandRuns()
	if d.checksum() != sum {
		return nil, 0, corruptError("its checksum is wrong")
	}
	return d.out, sum, nil
}

func readAlphabet(in *bitReader) (alphabet []byte) {
	rows := in.read(16)
	for row := range 16 {
		if rows>>(15-row)&1 == 0 {
			continue
		}
		columns := in.read(16)
		for column := range 16 {
			if columns>>(15-column)&1 == 1 {
				alphabet = append(alphabet, byte(16*row+column))
			}
		}
	}
	return alphabet
}

func (d *decoder) readTables(in *bitReader, symbols int) error {
	n := int(in.read(3))
	if n < 2 || n > 6 || symbols == 2 {
		return corruptError("its tables are malformed")
	}
	order := []byte{0, 1, 2, 3, 4, 5}
	d.selectors = d.selectors[:0]
	for range in.read(15) {
		i := 0
		for in.read(1) == 1 {
			i++
			if i == n {
				return corruptError("it selects a missing table")
			}
		}
		d.selectors = append(d.selectors, moveToFront(order, i))
	}
	d.tables = slices.Grow(d.tables[:0], n)[:n]
	lengths := make([]uint8, symbols)
	for t := range d.tables {
		length := int(in.read(5))
		for s := range lengths {
			for {
				if length < 1 || length > maxCodeLen {
					return corruptError("a code's length is out of range")
				}
				if in.read(1) == 0 {
					break
				}
				length += 1 - 2*int(in.read(1))
			}
			lengths[s] = uint8(length)
		}
		if !d.tables[t].build(lengths) {
			return corruptError("its codes are ambiguous")
		}
	}
	return nil
}

func moveToFront(list []byte, i int) byte {
	b := list[i]
	copy(list[1:], list[:i])
	list[0] = b
	return b
}

// readSymbols fills d.links with the block's bytes. Symbols 0 and 1 are digits
// of the length of a run of the front byte, and the last symbol ends the block.
func (d *decoder) readSymbols(in *bitReader, alphabet []byte) error {
	d.links = d.links[:0]
	run, weight := 0, 1
	for _, selector := range d.selectors {
		t := &d.tables[selector]
		for range groupLength {
			symbol := t.next(in)
			if symbol < 0 || in.err != nil {
				return corruptError("it has an unknown code")
			}
			if symbol < 2 {
				run, weight = run+weight<<symbol, 2*weight
			}
			if len(d.links)+run > maxBlock {
				return corruptError("it is too long")
			}
			if symbol < 2 {
				continue
			}
			for weight = 1; run > 0; run-- {
				d.links = append(d.links, uint32(alphabet[0]))
			}
			if symbol > len(alphabet) {
				return nil
			}
			d.links = append(d.links, uint32(moveToFront(alphabet, symbol-1)))
		}
	}
	return corruptError("it has no end")
}

// unsort inverts the Burrows-Wheeler transform, from d.links into d.text.
func (d *decoder) unsort(origin int) {
	var starts [256]uint32
	links := d.links
	for _, b := range links {
		starts[byte(b)]++
	}
	var sum uint32
	for b, n := range starts {
		starts[b], sum = sum, sum+n
	}
	for i, b := range links {
		links[starts[byte(b)]] |= uint32(i) << 8
		starts[byte(b)]++
	}
	d.text = slices.Grow(d.text[:0], len(links))[:len(links)]
	link := links[origin]
	for i := range d.text {
		link = links[link>>8]
		d.text[i] = byte(link)
	}
}

// expandRuns copies d.text to d.out. After four equal bytes comes a count of more.
func (d *decoder) expandRuns() {
	out, from, run := d.out[:0], 0, 0
	var last byte
	for i, b := range d.text {
		switch {
		case run == 4:
			out = append(out, d.text[from:i]...)
			for range b {
				out = append(out, last)
			}
			from, run = i+1, 0
		case b == last:
			run++
		default:
			last, run = b, 1
		}
	}
	d.out = append(out, d.text[from:]...)
}

// checksum returns the CRC of d.out. It is the usual one with all bits in
// reverse, which lets the processor's instructions do most of the work.
func (d *decoder) checksum() uint32 {
	var sum uint32
	for part := range slices.Chunk(d.out, len(d.text)) {
		for i, b := range part {
			d.text[i] = bits.Reverse8(b)
		}
		sum = crc32.Update(sum, crc32.IEEETable, d.text[:len(part)])
	}
	return bits.Reverse32(sum)
}

// A table decodes a canonical Huffman code.
type table struct {
	quick   [1 << quickBits]uint16 // symbol<<5 | length for short codes, else 0
	limit   [maxCodeLen + 1]uint32 // the first code, padded, that is longer than this
	first   [maxCodeLen + 1]int    // index in symbols of this length's first code
	symbols [maxSymbols]uint16     // in the order of their codes
}

func (t *table) build(lengths []uint8) bool {
	clear(t.quick[:])
	var code uint32
	n := 0
	for length := 1; length <= maxCodeLen; length++ {
		t.first[length] = n
		for symbol, l := range lengths {
			if int(l) != length {
				continue
			}
			next := code + 1<<(maxCodeLen-length)
			if next > 1<<maxCodeLen {
				return false
			}
			if length <= quickBits {
				for i := code >> (maxCodeLen - quickBits); i < next>>(maxCodeLen-quickBits); i++ {
					t.quick[i] = uint16(symbol<<5 | length)
				}
			}
			t.symbols[n], n, code = uint16(symbol), n+1, next
		}
		t.limit[length] = code
	}
	return true
}

// next reads a symbol, or returns -1.
func (t *table) next(in *bitReader) int {
	if in.n < maxCodeLen {
		in.fill()
	}
	if entry := t.quick[in.bits>>(64-quickBits)]; entry != 0 {
		in.skip(uint(entry & 31))
		return int(entry >> 5)
	}
	code := uint32(in.bits >> (64 - maxCodeLen))
	for length := quickBits + 1; length <= maxCodeLen; length++ {
		if code < t.limit[length] {
			in.skip(uint(length))
			return int(t.symbols[t.first[length]+int((code-t.limit[length-1])>>(maxCodeLen-length))])
		}
	}
	return -1
}
