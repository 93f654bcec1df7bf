//go:build ignore

package main

func main() { panic("another program in the same folder") }
