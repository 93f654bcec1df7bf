//go:build !amd64

package scan

func blanks(s string) uint64 { return blanksPortable(s) }
