package sorter

import (
	"errors"
	"math"
	"strings"
)

// A Merger is a Source of one partition of several Files. Equal keys come in
// the order of their Files. When Next reports false, check Err.
//
// It is a loser tree: inner node i holds the run that lost the match there, so
// replacing the winner replays only its own path to the root.
type Merger struct {
	conf  *Config
	runs  []run
	tree  []player // tree[0] is the winner
	begun bool
	total int64
	err   error
}

type run struct {
	reader
	file        File
	open        ReadAtCloser
	packs       string // the rest of the current block
	key, values string
}

// A player is a run and its key's prefix, which decides most matches.
type player struct {
	prefix uint64
	run    int
}

const exhausted = math.MaxUint64 // above every prefix

// Merge opens a partition of files, which should have been narrowed.
func Merge(c *Config, files []File, part int) (*Merger, error) {
	m := &Merger{conf: c}
	for _, f := range files {
		if f.Segments[part].Length == 0 {
			continue
		}
		r, err := c.Disk.Open(f.Name)
		if err != nil {
			m.Close()
			return nil, &ReadError{f, 0, err}
		}
		m.runs = append(m.runs, run{reader: reader{Config: c, r: r, rest: f.Segments[part]}, file: f, open: r})
		m.total += f.Segments[part].Length
	}
	return m, nil
}

// Close closes the Files.
func (m *Merger) Close() {
	for i := range m.runs {
		m.runs[i].open.Close()
	}
}

// Err returns the *ReadError that ended the merge early, if any.
func (m *Merger) Err() error { return m.err }

// Progress returns the share of the Files that has been read.
func (m *Merger) Progress() float64 {
	var left int64
	for i := range m.runs {
		left += m.runs[i].rest.Length
	}
	return 1 - float64(left)/float64(max(m.total, 1))
}

// Next returns the next pack.
func (m *Merger) Next() (key, values string, ok bool) {
	switch {
	case len(m.runs) == 0:
		return "", "", false
	case !m.begun:
		m.begun = true
		m.tree = make([]player, len(m.runs))
		m.tree[0] = m.build(1)
	case m.tree[0].prefix != exhausted:
		m.replay(m.advance(m.tree[0].run))
	}
	if m.tree[0].prefix == exhausted || m.err != nil {
		return "", "", false
	}
	r := &m.runs[m.tree[0].run]
	return r.key, r.values, true
}

// build plays the matches below a node and returns their winner.
func (m *Merger) build(node int) player {
	if node >= len(m.runs) {
		return m.advance(node - len(m.runs))
	}
	a, b := m.build(2*node), m.build(2*node+1)
	if b.prefix < a.prefix || b.prefix == a.prefix && m.winsTie(b, a) {
		a, b = b, a
	}
	m.tree[node] = b
	return a
}

func (m *Merger) replay(p player) {
	for node := (p.run + len(m.runs)) / 2; node > 0; node /= 2 {
		other := m.tree[node]
		swap := other.prefix < p.prefix
		if other.prefix == p.prefix {
			swap = m.winsTie(other, p)
		}
		if swap { // compiles to conditional moves; the outcome is unpredictable
			p, other = other, p
		}
		m.tree[node] = other
	}
	m.tree[0] = p
}

func (m *Merger) winsTie(a, b player) bool {
	order := 0
	switch {
	case a.prefix == exhausted:
	case m.conf.Compare != nil:
		order = m.conf.Compare(m.runs[a.run].key, m.runs[b.run].key)
	case byte(a.prefix) == goesOn:
		order = strings.Compare(m.runs[a.run].key, m.runs[b.run].key)
	}
	return order < 0 || order == 0 && a.run < b.run
}

func (m *Merger) advance(i int) player {
	r := &m.runs[i]
	if r.packs == "" {
		r.key, r.values = "", "" // let the old block go before the new one comes
		var err error
		if r.packs, err = r.block(); err != nil {
			r.packs, m.err = "", &ReadError{r.file, r.rest.Offset, err}
		}
		if r.packs == "" {
			return player{exhausted, i}
		}
	}
	var size int
	r.key, r.values, size = cutPack(r.packs)
	r.packs = r.packs[size:]
	if m.conf.Compare != nil {
		return player{0, i}
	}
	return player{loadPrefix(r.key), i}
}

// Narrow merges neighbouring Files until at most keep are left, and those can
// be merged within c.Memory. Two Files are merged whatever their blocks' size.
func Narrow(c *Config, files []File, keep int) ([]File, error) {
	for len(files) > keep || fit(c, files) < len(files) {
		var merged []File
		for len(files) > 1 {
			n := fit(c, files)
			// In the last pass, rewrite no more than is needed.
			if excess := len(merged) + len(files) - keep; excess > 0 {
				n = min(n, excess+1)
			} else if len(merged) > 0 {
				break
			}
			f, err := mergeFiles(c, files[:n])
			if err != nil {
				return nil, err
			}
			merged, files = append(merged, f), files[n:]
		}
		files = append(merged, files...)
	}
	return files, nil
}

// fit returns how many of the first files one merge can take.
func fit(c *Config, files []File) int {
	var memory int64
	for n, f := range files {
		var block int64
		for _, s := range f.Segments {
			block = max(block, s.Block)
		}
		if memory += block; n >= 2 && (n == c.Width || memory > int64(c.Memory)) {
			return n
		}
	}
	return len(files)
}

func mergeFiles(c *Config, files []File) (File, error) {
	w, err := newWriter(c)
	if err != nil {
		return File{}, err
	}
	for part := 0; part < len(files[0].Segments) && err == nil; part++ {
		err = w.copyMerged(files, part)
	}
	merged, closeErr := w.close()
	err = errors.Join(err, closeErr)
	for _, f := range files {
		if f.Temp && err == nil {
			err = c.Disk.Remove(f.Name)
		}
	}
	return merged, err
}

func (w *writer) copyMerged(files []File, part int) error {
	m, err := Merge(w.Config, files, part)
	if err != nil {
		return err
	}
	defer m.Close()
	for key, values, ok := m.Next(); ok && w.err == nil; key, values, ok = m.Next() {
		w.buf = appendPack(w.buf, key, values)
		w.wrote()
	}
	w.endSegment()
	return m.Err()
}
