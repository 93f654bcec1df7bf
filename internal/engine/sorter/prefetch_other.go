//go:build !amd64 && !arm64

package sorter

func prefetch(uintptr, *uint32, int, int, int) {}
