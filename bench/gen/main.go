// Gen writes the deterministic benchmark inputs.
//
//	gen words BYTES FILE    Zipf (s=1) text, 1,000,000 words, 10-12 words a line
//	gen tera RECORDS FILE   100-byte records: 10 printable key bytes + 90 value bytes
//	gen visits BYTES FILE   lines of url, time, user and size; a few URLs are most of them
//	gen users COUNT FILE    lines of user, name and country
//	gen graph NODES FILE    lines of node, rank and ten links
//
// Tera records end in CRLF, so a line sorter can sort the same file.
package main

import (
	"bufio"
	"fmt"
	"log"
	"math/bits"
	"os"
	"strconv"
)

type rng uint64 // splitmix64

func (r *rng) next() uint64 {
	*r += 0x9e3779b97f4a7c15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func (r *rng) intn(n int) int {
	hi, _ := bits.Mul64(r.next(), uint64(n))
	return int(hi)
}

func words(w *bufio.Writer, size int) {
	const n = 1_000_000
	r := rng(1)
	vocab := make([]string, 0, n)
	seen := make(map[string]bool, n)
	for len(vocab) < n { // frequent words are short: 2-4 letters, rising to 7-14
		lg := bits.Len(uint(len(vocab)))
		b := make([]byte, 2+lg/4+r.intn(3+lg/4))
		for i := range b {
			b[i] = byte('a' + r.intn(26))
		}
		if s := string(b); !seen[s] {
			seen[s] = true
			vocab = append(vocab, s)
		}
	}
	// Alias table in integer arithmetic, so every platform writes the same bytes.
	p, alias := make([]int64, n), make([]int32, n)
	var total int64
	for i := range p {
		p[i] = (1 << 40) / int64(i+1)
		total += p[i]
	}
	var small, large []int32
	for i := range p {
		alias[i] = int32(i)
		p[i] *= n
		if p[i] < total {
			small = append(small, int32(i))
		} else {
			large = append(large, int32(i))
		}
	}
	for len(small) > 0 && len(large) > 0 {
		s, l := small[len(small)-1], large[len(large)-1]
		small = small[:len(small)-1]
		alias[s] = l
		p[l] -= total - p[s]
		if p[l] < total {
			large, small = large[:len(large)-1], append(small, l)
		}
	}
	var line []byte
	for size > 0 {
		line = line[:0]
		for range 10 + r.intn(3) {
			i := r.intn(n)
			if int64(r.intn(int(total))) >= p[i] {
				i = int(alias[i])
			}
			line = append(append(line, vocab[i]...), ' ')
		}
		line[len(line)-1] = '\n'
		_, _ = w.Write(line) // Flush reports it
		size -= len(line)
	}
}

func tera(w *bufio.Writer, n int) {
	r := rng(2)
	var rec []byte
	for i := range n {
		rec = rec[:0]
		for range 10 {
			rec = append(rec, byte(' '+r.intn(95)))
		}
		rec = fmt.Appendf(rec, "  %032X  ", i)
		for range 13 {
			c := "0123456789ABCDEF"[r.intn(16)]
			rec = append(rec, c, c, c, c)
		}
		_, _ = w.Write(append(rec, '\r', '\n')) // Flush reports it
	}
}

// skewed returns a number below 2^20, each power of two being as likely as the next.
func (r *rng) skewed() int {
	low := 1 << r.intn(20)
	return low + r.intn(low) - 1
}

const userCount = 1_000_000

func visits(w *bufio.Writer, size int) {
	sections := []string{"catalog/products", "catalog/reviews", "help/articles", "blog/posts"}
	for r := rng(3); size > 0; {
		page := r.skewed()
		name := rng(page)
		n, _ := fmt.Fprintf(w, "https://www.shop.example/%s/%d/%016x.html\t%d\t%d\t%d\n",
			sections[page%len(sections)], page%1000, name.next(), 1_700_000_000+r.intn(30*86400), r.intn(userCount),
			r.intn(100_000))
		size -= max(n, 1)
	}
}

func users(w *bufio.Writer, n int) {
	r := rng(4)
	for i := range n {
		fmt.Fprintf(w, "%d\tuser-%x\t%c%c\n", i, r.next(), 'A'+r.intn(26), 'A'+r.intn(26))
	}
}

func graph(w *bufio.Writer, n int) {
	r := rng(5)
	for i := range n {
		fmt.Fprintf(w, "%d\t1000000", i)
		for link := range 10 {
			fmt.Fprintf(w, "%c%d", "\t,"[min(link, 1)], (r.skewed()*7919+r.intn(2)*i)%n)
		}
		fmt.Fprintln(w)
	}
}

const usage = "usage: gen words|tera|visits|users|graph COUNT FILE"

func main() {
	if len(os.Args) != 4 {
		log.Fatal(usage)
	}
	n, err := strconv.Atoi(os.Args[2])
	gen := map[string]func(*bufio.Writer, int){
		"words":  words,
		"tera":   tera,
		"visits": visits,
		"users":  users,
		"graph":  graph,
	}[os.Args[1]]
	if err != nil || gen == nil {
		log.Fatal(usage)
	}
	f, err := os.Create(os.Args[3])
	if err != nil {
		log.Fatal(err)
	}
	w := bufio.NewWriterSize(f, 1<<20)
	gen(w, n)
	if err := w.Flush(); err != nil {
		log.Fatal(err)
	}
	if err := f.Close(); err != nil {
		log.Fatal(err)
	}
}
