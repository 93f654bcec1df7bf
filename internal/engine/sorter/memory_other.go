//go:build !linux

package sorter

func borrow(_ use, size int) []byte { return make([]byte, size) }

func giveBack(use, []byte) {}
