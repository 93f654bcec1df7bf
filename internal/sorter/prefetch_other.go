//go:build !amd64 && !arm64

package sorter

func prefetch(uintptr) {}
