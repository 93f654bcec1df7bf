package scan

import "unsafe"

func marks(s string, c byte) (low, high uint64) {
	if !canLoad(s, 128) {
		return marksPortable(s, c)
	}
	low, high = marksSSE2(unsafe.StringData(s), c)
	return low &^ (^uint64(0) << uint(len(s))), high &^ (^uint64(0) << uint(max(len(s)-64, 0)))
}

// marksSSE2 marks each c among the 128 bytes at p.
//
//go:noescape
func marksSSE2(p *byte, c byte) (low, high uint64)
