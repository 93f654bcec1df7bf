package sorter

import (
	"math/bits"
	"strings"
)

// A Merger is a Source of one partition of several Files. Equal keys come in
// the order of their Files. When Next reports false, check Err.
//
// It is a loser tree: inner node i holds the run that lost the match there, so
// replacing the winner replays only its own path to the root. Every player on
// that path lost to the winner, so their codes, which place their keys relative
// to the winner's, decide most matches with no look at the keys.
type Merger struct {
	conf  *Config
	runs  []run
	tree  []player // tree[0] is the winner
	keys  copier
	begun bool
	total int64
	err   error
	ahead *ahead // if the merge has a goroutine of its own
}

type run struct {
	reader
	file        File
	open        ReadAtCloser
	packs       string // the rest of the current block
	key, values string
}

// A player is a run and its key's code.
type player struct {
	code code
	run  int
}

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
	for i := range m.runs {
		r := &m.runs[i]
		r.hints = newHints(r.open, r.rest, c.Cached > 0 && m.total > c.Cached)
	}
	return m, nil
}

// Close closes the Files.
func (m *Merger) Close() {
	if m.ahead != nil {
		m.ahead.stop()
	}
	for i := range m.runs {
		m.runs[i].open.Close()
	}
}

// Err returns the *ReadError that ended the merge early, if any.
func (m *Merger) Err() error {
	if m.ahead != nil {
		return m.ahead.err
	}
	return m.err
}

// Progress returns the share of the Files that has been read.
func (m *Merger) Progress() float64 {
	if m.ahead != nil {
		return m.ahead.progress
	}
	return m.progress()
}

func (m *Merger) progress() float64 {
	var left int64
	for i := range m.runs {
		left += m.runs[i].rest.Length
	}
	return 1 - float64(left)/float64(max(m.total, 1))
}

// Next returns the next pack.
func (m *Merger) Next() (key, values string, ok bool) {
	if m.ahead != nil {
		return m.ahead.next()
	}
	return m.next()
}

func (m *Merger) next() (key, values string, ok bool) {
	switch {
	case len(m.runs) == 0:
		return "", "", false
	case !m.begun:
		m.begun = true
		m.tree = make([]player, len(m.runs))
		m.tree[0] = m.build(1)
	case m.tree[0].code != exhausted:
		m.replay(m.advance(m.tree[0].run))
	}
	if m.tree[0].code == exhausted || m.err != nil {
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
	switch {
	case a.code == b.code:
		a, b = m.breakTie(a, b)
	case b.code < a.code:
		a, b = b, a
	}
	m.tree[node] = b
	return a
}

func (m *Merger) replay(p player) {
	tree := m.tree
	for node := uint(p.run+len(tree)) / 2; node > 0; node /= 2 {
		other := tree[node]
		if other.code == p.code && p.code != sameKey {
			p, tree[node] = m.breakTie(p, other)
			continue
		}
		// The outcome is unpredictable, so this is arithmetic: swap is all ones
		// if other's code, or else its run, is the lower.
		_, swap := bits.Sub64(uint64(other.run), uint64(p.run), 0)
		_, swap = bits.Sub64(uint64(other.code), uint64(p.code), swap)
		codes, runs := (p.code^other.code)&-code(swap), (p.run^other.run)&-int(swap)
		tree[node], p = player{other.code ^ codes, other.run ^ runs}, player{p.code ^ codes, p.run ^ runs}
	}
	tree[0] = p
}

// breakTie decides a match between equal codes, and codes the loser's key
// relative to the winner's.
func (m *Merger) breakTie(a, b player) (winner, loser player) {
	if b.run < a.run {
		a, b = b, a
	}
	x, y := m.runs[a.run].key, m.runs[b.run].key
	switch {
	case a.code == exhausted:
	case m.conf.Compare != nil:
		if m.conf.Compare(x, y) > 0 {
			return b, a
		}
	case a.code.ends():
		b.code = sameKey
	default:
		n := commonLen(x, y)
		if n < len(x) && (n == len(y) || y[n] < x[n]) {
			return b, player{codeOf(x, n), a.run}
		}
		b.code = codeOf(y, n)
	}
	return a, b
}

// advance moves run i to its next pack. That follows the last winner, which
// was the run's previous pack, or at first nothing.
func (m *Merger) advance(i int) player {
	r := &m.runs[i]
	if r.packs == "" && !m.nextBlock(r) {
		return player{exhausted, i}
	}
	mark, size := uvarint(r.packs)
	var key string
	key, r.values, r.packs = cutPack(r.packs[size:])
	shared := mark >> 1
	switch {
	case mark&1 == 0:
		r.key = key
	case key != "":
		r.key = m.keys.join(r.key[:shared], key)
	default:
		r.key = r.key[:shared]
	}
	if m.conf.Compare != nil {
		return player{undecided, i}
	}
	return player{codeOf(r.key, shared), i}
}

func (m *Merger) nextBlock(r *run) bool {
	// Let the old block, which may be huge, go before the new one comes.
	r.key, r.values = strings.Clone(r.key[:min(len(r.key), maxCopied)]), ""
	var err error
	if r.packs, err = r.block(); err != nil {
		r.packs, m.err = "", &ReadError{r.file, r.rest.Offset, err}
	}
	return r.packs != ""
}
