//go:build linux

package main

import (
	"math/bits"
	"runtime"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/base/scan"
)

const (
	rowSize, keySize = 100, 10
	rowBits          = 27 // of a row's number
	buckets          = 1 << 16
)

// sortRows deals the rows' numbers into buckets by two bytes of their keys. Each number
// shares a word with the next bits of its key, so a bucket is sorted as integers.
func sortRows(in []string, out string) {
	data, rows := in[0], len(in[0])/rowSize
	prefix := func(row int) uint64 { return bits.ReverseBytes64(scan.Word(data[row*rowSize:])) }
	var next [threads][buckets]int32
	parallel(func(thread int) {
		for row := rows * thread / threads; row < rows*(thread+1)/threads; row++ {
			next[thread][prefix(row)>>48]++
		}
	})
	var starts [buckets + 1]int32
	for b := range buckets {
		at := starts[b]
		for thread := range next {
			next[thread][b], at = at, at+next[thread][b]
		}
		starts[b+1] = at
	}
	entries := hugeSlice[uint64](rows)
	parallel(func(thread int) {
		for row := rows * thread / threads; row < rows*(thread+1)/threads; row++ {
			p := prefix(row)
			at := &next[thread][p>>48]
			entries[*at] = p<<16>>rowBits<<rowBits | uint64(row)
			*at++
		}
	})
	parallel(func(n int) {
		p := createPart(out, n)
		for b := range buckets {
			if int(starts[b])*threads/rows == n {
				writeBucket(p, data, entries[starts[b]:starts[b+1]])
			}
		}
		p.close()
	})
}

func writeBucket(p *part, data string, entries []uint64) {
	rowOf := func(e uint64) string { return data[e%(1<<rowBits)*rowSize:][:rowSize] }
	slices.Sort(entries)
	for i := 1; i < len(entries); i++ { // the few that tie so far
		for j := i; j > 0 && entries[j]>>rowBits == entries[j-1]>>rowBits; j-- {
			if strings.Compare(rowOf(entries[j])[:keySize], rowOf(entries[j-1])[:keySize]) < 0 {
				entries[j], entries[j-1] = entries[j-1], entries[j]
			}
		}
	}
	var touched byte // so that the rows' cache misses overlap
	for _, e := range entries {
		touched |= rowOf(e)[0] | rowOf(e)[rowSize-1]
	}
	runtime.KeepAlive(touched)
	for _, e := range entries {
		p.buf = append(p.buf, rowOf(e)...)
	}
	p.drain()
}
