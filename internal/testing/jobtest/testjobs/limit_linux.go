package main

import "syscall"

// limitFiles holds every process of a job to the usual limit of open files.
func limitFiles() {
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 1024, Max: 1024}); err != nil {
		panic(err)
	}
}
