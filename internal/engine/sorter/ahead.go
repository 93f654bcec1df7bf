package sorter

import (
	"fmt"
	"slices"
	"sync"
)

// ahead is the reader's end of a merge that runs in a goroutine of its own.
type ahead struct {
	merged      // the packs in hand
	at      int // the next of them
	full    chan merged
	emptied chan []pack
	stop    func()
}

// merged is some packs, and how the merge stood after them.
type merged struct {
	packs    []pack
	progress float64
	err      error
}

type pack struct{ key, values string }

const (
	aheadBytes   = 256 << 10 // of packs that are handed over together
	aheadBatches = 8
)

// RunAhead has the Files read and merged beside the caller of Next, who must not
// have called it yet. It does nothing if the order is a function, since the user's
// code runs on one goroutine, or if records are too large to hold several.
func (m *Merger) RunAhead() {
	if m.conf.Compare != nil || slices.ContainsFunc(m.runs, func(r run) bool { return r.rest.Block > 4*aheadBytes }) {
		return
	}
	stopped := make(chan struct{})
	var wg sync.WaitGroup
	a := &ahead{full: make(chan merged, aheadBatches), emptied: make(chan []pack, aheadBatches+1)}
	a.stop = sync.OnceFunc(func() {
		close(stopped)
		wg.Wait()
	})
	for range aheadBatches {
		a.emptied <- nil
	}
	m.ahead = a
	wg.Go(func() {
		defer close(a.full)
		for more := true; more; {
			select {
			case <-stopped:
				return
			case packs := <-a.emptied:
				var b merged
				b, more = m.fill(packs[:0])
				a.full <- b // there is room for every batch
			}
		}
	})
}

// fill merges the next packs, and reports whether there may be more.
func (m *Merger) fill(packs []pack) (b merged, more bool) {
	const packOverhead = 32
	defer func() {
		if r := recover(); r != nil { // a codec may be the user's
			b, more = merged{err: fmt.Errorf("merge sorted records: %v", r)}, false
		}
	}()
	for size := 0; size < aheadBytes; {
		key, values, ok := m.next()
		if !ok {
			return merged{packs, m.progress(), m.err}, false
		}
		packs = append(packs, pack{key, values})
		size += len(key) + len(values) + packOverhead
	}
	return merged{packs, m.progress(), nil}, true
}

func (a *ahead) next() (key, values string, ok bool) {
	for a.at == len(a.packs) {
		b, ok := <-a.full
		if !ok {
			return "", "", false
		}
		if a.packs != nil {
			a.emptied <- a.packs
		}
		a.merged, a.at = b, 0
	}
	p := &a.packs[a.at]
	a.at++
	return p.key, p.values, true
}
