//go:build amd64 || arm64

package sorter

// prefetch starts to bring the memory at addr, and 48 bytes on, into the cache.
// Unlike a load it does not wait, and any address will do.
func prefetch(addr uintptr)
