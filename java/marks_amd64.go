package java

import "unsafe"

// marks is [marksPortable] for a string that is not empty.
func marks(s string, c byte) (low, high uint64) {
	const page = 4096
	p := unsafe.StringData(s)
	if len(s) < 128 && uintptr(unsafe.Pointer(p))%page > page-128 { // reading past the end is safe only within its page
		return marksPortable(s, c)
	}
	low, high = marksSSE2(p, c)
	return low &^ (^uint64(0) << uint(len(s))), high &^ (^uint64(0) << uint(max(len(s)-64, 0)))
}

// marksSSE2 marks each c among the 128 bytes at p.
//
//go:noescape
func marksSSE2(p *byte, c byte) (low, high uint64)
