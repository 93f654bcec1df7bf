package scan

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

func blanks(s string) uint64 {
	if !cpu.X86.HasAVX2 || !canLoad(s, 64) {
		return blanksPortable(s)
	}
	return blanksAVX2(unsafe.StringData(s)) | ^uint64(0)<<uint(len(s))
}

// blanksAVX2 marks the blanks among the 64 bytes at p.
//
//go:noescape
func blanksAVX2(p *byte) uint64
