//go:build linux

// Limit does each of five workloads by a program written for it alone, to show how
// fast the machine could do it. Each holds everything in memory, trusts its input,
// survives no fault, and writes the same two part files as the job, synced.
//
//	limit words|tera|join|bursts|traffic IN... OUT
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/writable"
)

// threads is also the number of part files.
const threads = 2

var programs = map[string]func(in []string, out string){
	"words": countWords, "tera": sortRows, "join": join, "bursts": bursts, "traffic": traffic,
}

func main() {
	args := os.Args[1:]
	if len(args) < 3 || programs[args[0]] == nil {
		log.Fatal("usage: limit words|tera|join|bursts|traffic IN... OUT")
	}
	var in []string
	for _, name := range args[1 : len(args)-1] {
		in = append(in, mapFile(name))
	}
	out := args[len(args)-1]
	check(os.Mkdir(out, 0o777))
	programs[args[0]](in, out)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func mapFile(name string) string {
	f, err := os.Open(name)
	check(err)
	defer f.Close()
	info, err := f.Stat()
	check(err)
	data, err := unix.Mmap(int(f.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
	check(err)
	return alias.String(data)
}

// hugeSlice returns zeros in huge pages, which spare most misses of the TLB. T holds no pointers.
func hugeSlice[T any](n int) []T {
	size := n * int(unsafe.Sizeof(*new(T)))
	b, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	check(err)
	check(unix.Madvise(b, unix.MADV_HUGEPAGE))
	return alias.Slice[T](b)
}

func parallel(f func(thread int)) {
	var wg sync.WaitGroup
	for i := range threads {
		wg.Go(func() { f(i) })
	}
	wg.Wait()
}

// linesOf returns one thread's share of a text.
func linesOf(text string, thread int) string {
	start := func(i int) int {
		if i == 0 {
			return 0
		}
		at := len(text)*i/threads - 1
		return at + strings.IndexByte(text[at:], '\n') + 1
	}
	return text[start(thread):start(thread+1)]
}

// partOf is Hadoop's HashPartitioner for a Text.
func partOf(key string) int { return int(writable.HashBytes(key)&(1<<31-1)) % threads }

// A part is an output file. Its writer appends to buf, and then calls drain.
type part struct {
	file *os.File
	buf  []byte
}

func createPart(dir string, n int) *part {
	f, err := os.Create(filepath.Join(dir, fmt.Sprintf("part-r-%05d", n)))
	check(err)
	return &part{file: f}
}

func (p *part) drain() {
	if len(p.buf) >= 4<<20 {
		p.flush()
	}
}

func (p *part) flush() {
	_, err := p.file.Write(p.buf)
	check(err)
	check(unix.SyncFileRange(int(p.file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE))
	p.buf = p.buf[:0]
}

func (p *part) close() {
	p.flush()
	check(p.file.Sync())
	check(p.file.Close())
}
