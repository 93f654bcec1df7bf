//go:build linux

package main

import (
	"hash/maphash"
	"iter"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/scan"
)

// eachLine calls f with the n fields of each line, which has under 128 bytes.
func eachLine(text string, n int, f func(*[4]string)) {
	var fields [4]string
	for text != "" {
		tabs, more := scan.Marks(text, '\t')
		start := 0
		for i := range n - 1 {
			end := bits.TrailingZeros64(tabs)
			if tabs == 0 {
				end += bits.TrailingZeros64(more)
				more &= more - 1
			}
			fields[i], start, tabs = text[start:end], end+1, tabs&(tabs-1)
		}
		fields[n-1], text, _ = strings.Cut(text[start:], "\n")
		f(&fields)
	}
}

func number(s string) int64 {
	n, _ := scan.ParseDigits(s)
	return n
}

// A visit is a line, cut down to a key, a number, and where a name is in the file.
type visit struct {
	key, number uint64
	at, length  uint32
}

// Visits are dealt into piles, each of whose keys then fit in the cache.
const (
	piles   = 256
	minLine = 64 // bytes
)

type dealt struct {
	text  string
	piles [threads][piles][]visit
}

func (d *dealt) name(v visit) string { return d.text[v.at:][:v.length] }

// deal reads the visits. The low bits of each key choose its pile.
func deal(text string, pick func(*[4]string) (key, number uint64, name string)) *dealt {
	d := &dealt{text: text}
	base := uintptr(unsafe.Pointer(unsafe.StringData(text)))
	parallel(func(thread int) {
		own, room := &d.piles[thread], len(text)/minLine/threads/piles*5/4+7
		memory := hugeSlice[visit](piles * room)
		for i := range own {
			own[i] = memory[i*room:][:0:room]
		}
		eachLine(linesOf(text, thread), 4, func(f *[4]string) {
			key, n, name := pick(f)
			at := uintptr(unsafe.Pointer(unsafe.StringData(name))) - base
			own[key%piles] = append(own[key%piles], visit{key, n, uint32(at), uint32(len(name))})
		})
	})
	return d
}

// join knows that the users are numbered from 0, in order, and what URLs begin with.
func join(in []string, out string) {
	const (
		site     = len("https://www.shop.example/")
		sizeBits = 17
	)
	var users [][2]string
	eachLine(in[0], 3, func(f *[4]string) { users = append(users, [2]string{f[1], f[2]}) })
	// Above its size, a visit's number has enough of its URL to settle most comparisons.
	d := deal(in[1], func(f *[4]string) (uint64, uint64, string) {
		path := f[0][site:]
		second := strings.IndexByte(path, '/') + 1
		rest := path[second+strings.IndexByte(path[second:], '/')+1:]
		rank := uint64(path[0])<<56 | uint64(path[second])<<48 | bits.ReverseBytes64(scan.Word(rest))>>16
		return uint64(number(f[2])), rank>>sizeBits<<sizeBits | uint64(number(f[3])), f[0]
	})
	parallel(func(n int) {
		last := make([]visit, len(users)/threads+1) // whose key is the sum of the sizes
		for pile := n; pile < piles; pile += threads {
			for thread := range d.piles {
				for _, v := range d.piles[thread][pile] {
					l := &last[v.key/threads]
					v.key = l.key + v.number%(1<<sizeBits)
					v.number >>= sizeBits
					if v.number > l.number || v.number == l.number && d.name(v) > d.name(*l) {
						*l = v
					}
					l.key = v.key
				}
			}
		}
		p := createPart(out, n)
		for id := n; id < len(users); id += threads {
			v := last[id/threads]
			p.buf = strconv.AppendInt(p.buf, int64(id), 10)
			for _, field := range [...]string{users[id][0], users[id][1], d.name(v)} {
				p.buf = append(append(p.buf, '\t'), field...)
			}
			p.buf = append(strconv.AppendUint(append(p.buf, '\t'), v.key, 10), '\n')
			p.drain()
		}
		p.close()
	})
}

// A group is a name, and the numbers of its visits in order.
type group struct {
	name    string
	numbers []uint64
}

var seed = maphash.MakeSeed()

// groupVisits returns each thread's groups, in order. It takes names of one hash to be equal.
func groupVisits(text string, pick func(*[4]string) (name string, number uint64)) (found [threads][]group) {
	d := deal(text, func(f *[4]string) (uint64, uint64, string) {
		name, n := pick(f)
		return maphash.String(seed, name), n, name
	})
	parallel(func(thread int) {
		var groups []group
		for pile := thread; pile < piles; pile += threads {
			groups = d.appendGroups(groups, pile)
		}
		slices.SortFunc(groups, func(a, b group) int { return strings.Compare(a.name, b.name) })
		found[thread] = groups
	})
	return found
}

func (d *dealt) appendGroups(groups []group, pile int) []group {
	index, first := make(map[uint64]int, 1<<12), len(groups)
	var counts []int
	total := 0
	for thread := range d.piles {
		for i := range d.piles[thread][pile] {
			v := &d.piles[thread][pile][i]
			g, ok := index[v.key]
			if !ok {
				g = len(counts)
				index[v.key], counts = g, append(counts, 0)
				groups = append(groups, group{name: strings.Clone(d.name(*v))})
			}
			v.key = uint64(first + g)
			counts[g]++
			total++
		}
	}
	memory := make([]uint64, total)
	for g, n := range counts {
		groups[first+g].numbers, memory = memory[:0:n], memory[n:]
	}
	for thread := range d.piles {
		for _, v := range d.piles[thread][pile] {
			groups[v.key].numbers = append(groups[v.key].numbers, v.number)
		}
	}
	for _, g := range groups[first:] {
		slices.Sort(g.numbers)
	}
	return groups
}

// merged yields all threads' groups in order.
func merged(found [threads][]group) iter.Seq2[string, []uint64] {
	return func(yield func(string, []uint64) bool) {
		for {
			var least *[]group
			for i, groups := range found {
				if len(groups) > 0 && (least == nil || groups[0].name < (*least)[0].name) {
					least = &found[i]
				}
			}
			if least == nil || !yield((*least)[0].name, (*least)[0].numbers) {
				return
			}
			*least = (*least)[1:]
		}
	}
}

func bursts(in []string, out string) {
	found := groupVisits(in[0], func(f *[4]string) (string, uint64) { return f[0], uint64(number(f[1])) })
	parallel(func(n int) {
		p := createPart(out, n)
		for url, times := range merged(found) {
			if partOf(url) != n {
				continue
			}
			var count, last uint64
			for _, time := range times {
				if time-last > 1800 {
					count++
				}
				last = time
			}
			p.buf = append(append(p.buf, url...), '\t')
			p.buf = append(strconv.AppendUint(p.buf, count, 10), '\n')
			p.drain()
		}
		p.close()
	})
}

// traffic knows that all pages' names are of one length, and all days' numbers.
func traffic(in []string, out string) {
	found := groupVisits(in[0], func(f *[4]string) (string, uint64) {
		return f[0][strings.LastIndexByte(f[0], '/')+1:], uint64(number(f[1])/86400<<32 | number(f[3]))
	})
	parallel(func(n int) {
		p := createPart(out, n)
		var key []byte
		for page, visits := range merged(found) {
			for len(visits) > 0 {
				day, size := visits[0]>>32, uint64(0)
				for ; len(visits) > 0 && visits[0]>>32 == day; visits = visits[1:] {
					size += visits[0] % (1 << 32)
				}
				key = strconv.AppendUint(append(append(key[:0], page...), ':'), day, 10)
				if partOf(alias.String(key)) == n {
					p.buf = append(append(p.buf, key...), '\t')
					p.buf = append(strconv.AppendUint(p.buf, size, 10), '\n')
				}
			}
			p.drain()
		}
		p.close()
	})
}
