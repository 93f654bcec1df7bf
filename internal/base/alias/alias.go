// Package alias gives memory another type, without a copy.
package alias

import "unsafe"

// String returns b as a string, which is good only while b is unchanged.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Slice returns b as a slice of T, which must hold no pointers.
func Slice[T any](b []byte) []T {
	var t T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(t)))
}

// Cast returns v as a To. The caller knows that both types have one layout.
func Cast[To, From any](v From) To { return *(*To)(unsafe.Pointer(&v)) }
