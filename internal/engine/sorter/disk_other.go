//go:build !linux

package sorter

// freeSpace takes all folders to be alike. Only a cluster's nodes have several.
func freeSpace(string) int64 { return 1 << 40 }
