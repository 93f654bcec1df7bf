//go:build amd64 || arm64

package sorter

// prefetch starts to bring into the cache the bytes at base+offset and span
// further, for n offsets that lie stride bytes apart. Unlike a load it does not
// wait, and any address will do. n must be positive.
//
//go:noescape
func prefetch(base uintptr, offsets *uint32, n, stride, span int)
