//go:build !linux

package sorter

// freeSpace takes all folders to be alike. Only a cluster's nodes have several.
func freeSpace(string) int64 { return 1 << 40 }

// MemoryPerCore returns a laptop's.
func MemoryPerCore() int64 { return 2 << 30 }

// Discard does nothing: the File's room is freed when it is removed.
func Discard(File) {}
