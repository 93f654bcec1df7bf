package scan

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

func blanks(s string) uint64 {
	const page = 4096
	p := unsafe.StringData(s)
	// Reading past the end of s is safe within its last page.
	if !cpu.X86.HasAVX2 || len(s) < 64 && uintptr(unsafe.Pointer(p))%page > page-64 {
		return blanksPortable(s)
	}
	return blanksAVX2(p) | ^uint64(0)<<uint(len(s))
}

// blanksAVX2 marks the blanks among the 64 bytes at p.
//
//go:noescape
func blanksAVX2(p *byte) uint64
