//go:build !amd64

package scan

func marks(s string, c byte) (low, high uint64) { return marksPortable(s, c) }
