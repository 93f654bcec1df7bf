//go:build !linux

package sorter

func alloc(size int) []byte { return make([]byte, size) }

func free([]byte) {}
