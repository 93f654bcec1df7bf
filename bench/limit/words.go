//go:build linux

package main

import (
	"cmp"
	"encoding/binary"
	"log"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/scan"
)

// A word has up to 16 bytes, with zeros after them.
type word struct{ lo, hi uint64 }

var masks = func() (m [17]word) {
	for n := range m {
		m[n] = word{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return m
}()

// wordOf reads 16 bytes, which the file or its last page has.
func wordOf(s string) word {
	if len(s) >= len(masks) {
		log.Fatalf("the word %q is too long", s)
	}
	p, mask := (*word)(unsafe.Pointer(unsafe.StringData(s))), masks[len(s)]
	return word{p.lo & mask.lo, p.hi & mask.hi}
}

func (w word) hash() uint64 { return (w.lo ^ bits.RotateLeft64(w.hi, 29)) * 0x9e3779b97f4a7c15 }

func (w word) append(dst []byte) []byte {
	dst = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(dst, w.lo), w.hi)
	return dst[:len(strings.TrimRight(alias.String(dst), "\x00"))]
}

type count struct {
	word
	n int64
}

// The words that come first, which are mostly the frequent ones, are counted in a small
// front table. The rest are split by their hashes among tables that each fit in the
// cache, and wait in a queue for each until there are enough to be worth loading it.
const (
	frontBits           = 12
	tableBits, slotBits = 8, 13
	queueLen            = 1 << 13
)

type counter struct {
	front  [1 << frontBits]count
	tables [1 << tableBits][1 << slotBits]count
	queues [1 << tableBits][queueLen + 4]word // the 4 keep the queues' ends in different sets of the cache
	queued [1 << tableBits]int32
}

func (c *counter) count(text string) {
	for s := range scan.Fields(text) {
		w := wordOf(s)
		switch f := &c.front[w.hash()>>(64-frontBits)]; {
		case f.word == w:
			f.n++
		case f.n == 0:
			*f = count{w, 1}
		default:
			c.queue(w)
		}
	}
	for t := range c.tables {
		c.drain(t)
	}
	for _, f := range &c.front {
		if f.n > 0 {
			c.slot(int(f.hash()>>(64-tableBits)), f.word).n += f.n
		}
	}
}

func (c *counter) queue(w word) {
	t := w.hash() >> (64 - tableBits)
	c.queues[t][c.queued[t]] = w
	c.queued[t]++
	if c.queued[t] == queueLen {
		c.drain(int(t))
	}
}

func (c *counter) drain(t int) {
	for _, w := range c.queues[t][:c.queued[t]] {
		c.slot(t, w).n++
	}
	c.queued[t] = 0
}

// slot finds or makes a word's. The tables hold two million words, and then it hangs.
func (c *counter) slot(t int, w word) *count {
	for i := w.hash() >> (64 - tableBits - slotBits); ; i++ {
		s := &c.tables[t][i%(1<<slotBits)]
		if s.word == w {
			return s
		}
		if s.n == 0 {
			s.word = w
			return s
		}
	}
}

func countWords(in []string, out string) {
	var counters [threads]*counter
	parallel(func(thread int) {
		counters[thread] = &hugeSlice[counter](1)[0]
		counters[thread].count(linesOf(in[0], thread))
	})
	var parts [threads][threads][]count // by the thread that found them, and by part
	parallel(func(thread int) {
		var text []byte
		all := counters[0]
		for t := thread; t < len(all.tables); t += threads {
			for _, other := range counters[1:] {
				for _, s := range &other.tables[t] {
					if s.n > 0 {
						all.slot(t, s.word).n += s.n
					}
				}
			}
			for _, s := range &all.tables[t] {
				if s.n > 0 {
					text = s.append(text[:0])
					p := &parts[thread][partOf(alias.String(text))]
					*p = append(*p, s)
				}
			}
		}
	})
	parallel(func(n int) {
		var counts []count
		for _, found := range parts {
			counts = append(counts, found[n]...)
		}
		writeCounts(createPart(out, n), counts)
	})
}

func writeCounts(p *part, counts []count) {
	slices.SortFunc(counts, func(a, b count) int {
		if a.lo != b.lo {
			return cmp.Compare(bits.ReverseBytes64(a.lo), bits.ReverseBytes64(b.lo))
		}
		return cmp.Compare(bits.ReverseBytes64(a.hi), bits.ReverseBytes64(b.hi))
	})
	for _, c := range counts {
		p.buf = append(c.append(p.buf), '\t')
		p.buf = append(strconv.AppendInt(p.buf, c.n, 10), '\n')
		p.drain()
	}
	p.close()
}
