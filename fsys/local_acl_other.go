//go:build unix && !linux

package fsys

func copyACL(string, string) error { return nil }
