package parquetfile

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gomr-project/gomr/internal/files/ranges"
	"github.com/gomr-project/gomr/internal/files/row"
)

// A column reads the chunks of one leaf.
type column struct {
	*node
	keepsLevels              bool    // a node above needs them
	repetitions, definitions []int32 // of the batch
	elements                 *int    // in the batch, of all columns

	meta       *chunkMeta
	in         ranges.Range
	unpaged    int64 // values in pages that have not been read
	dictionary *row.Vector

	pageOffset             int64
	buffer                 []byte
	left                   int // values in the page
	repeats, defines       hybrid
	values                 decoder
	ahead, aheadRoom, room []int32 // repetition levels that are decoded and not yet used; room to work in
}

func (c *column) start(meta *chunkMeta) *ranges.Range {
	c.meta, c.unpaged, c.dictionary = meta, meta.Values, nil
	c.in.Start, c.in.Length = meta.start(), meta.StoredSize
	return &c.in
}

func (c *column) unread() int64 { return c.unpaged + int64(c.left) }

// read appends the entries of the next rows to v.
func (c *column) read(v *row.Vector, rows int) error {
	c.repetitions, c.definitions = c.repetitions[:0], c.definitions[:0]
	if err := c.readRows(v, rows); err != nil {
		return fmt.Errorf("the page of column %s at byte %d: %w", c.path, c.pageOffset, err)
	}
	if c.oldZone != nil {
		row.Rebase(c.Type, v.Ints, c.oldZone)
	}
	if c.Type.Kind == row.Null && v.Values() > 0 {
		return fmt.Errorf("column %s has values, though its type allows only nulls", c.path)
	}
	return nil
}

func (c *column) readRows(v *row.Vector, rows int) error {
	// A list may go on in the next page, so its row ends only where another begins.
	for rows > 0 || c.depth > 0 && c.unread() > 0 {
		for c.left == 0 {
			if err := c.readPage(); err != nil {
				return err
			}
		}
		n, begun := min(rows, c.left), min(rows, c.left)
		if c.depth > 0 {
			var err error
			if n, begun, err = c.takeRepetitions(rows); err != nil || n == 0 {
				return err
			}
		}
		if err := c.readValues(v, n); err != nil {
			return err
		}
		c.left -= n
		rows -= begun
	}
	return nil
}

// takeRepetitions takes n levels of the page, in which no more than so many rows begin.
func (c *column) takeRepetitions(rows int) (n, begun int, err error) {
	if len(c.ahead) == 0 {
		c.aheadRoom = c.aheadRoom[:0]
		c.ahead = row.Extend(&c.aheadRoom, min(c.left, row.BatchSize))
		if err := c.repeats.read(c.ahead); err != nil {
			return 0, 0, err
		}
		if slices.Max(c.ahead) > c.depth {
			return 0, 0, errors.New("a repetition level is too high")
		}
	}
	for ; n < len(c.ahead) && (c.ahead[n] != 0 || begun < rows); n++ {
		if c.ahead[n] == 0 {
			begun++
		}
	}
	c.repetitions, c.ahead = append(c.repetitions, c.ahead[:n]...), c.ahead[n:]
	*c.elements += n - begun
	if *c.elements > row.MaxValues {
		return 0, 0, row.ErrTooManyValues
	}
	return n, begun, nil
}

// readValues reads n definition levels, and the values of those that have one.
func (c *column) readValues(v *row.Vector, n int) error {
	if !c.keepsLevels && (c.present == 0 || c.defines.skip(c.present, n)) { // The usual case: there is no null.
		v.Len += n
		return c.values.read(v, n)
	}
	levels := row.Extend(&c.definitions, n)
	if c.present == 0 {
		clear(levels)
	} else if err := c.defines.read(levels); err != nil {
		return err
	}
	values := 0
	for _, level := range levels {
		switch {
		case level == c.present:
			v.Len++
			values++
		case level > c.present:
			return errors.New("a definition level is too high")
		case level >= c.reached:
			v.AddNull()
		}
	}
	if values == 0 {
		return nil
	}
	return c.values.read(v, values)
}

var errShort = fmt.Errorf("its data ends early: %w", io.ErrUnexpectedEOF)
