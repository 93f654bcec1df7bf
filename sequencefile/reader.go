package sequencefile

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/writable"
)

// A Reader reads a file's records. What it returns is never overwritten.
type Reader[K, V any] struct {
	header Header
	sync   string
	key    *writable.Codec[K]
	value  *writable.Codec[V]
	in     *chunked.Reader
	end    int64 // a sync here or later ends the reading
	at     int64 // offset of the latest record or block
	err    error
	arena  chunked.Arena

	left                     int // records in the rest of the block
	keyLengths, valueLengths writable.Decoder
	keys, values             writable.Decoder
	sizes                    [4]int // of the last block's buffers
}

// NewReader reads the header of the file in r. It fails if K and V do not match
// the header's classes, by the rule of writable.Match.
func NewReader[K, V any](r io.Reader) (*Reader[K, V], error) {
	return newReader[K, V](chunked.NewReader(r, 0, 0))
}

func newReader[K, V any](in *chunked.Reader) (_ *Reader[K, V], err error) {
	r := &Reader[K, V]{in: in, end: math.MaxInt64}
	if r.header, r.sync, err = readHeader(in); err != nil {
		return nil, err
	}
	if r.key, err = writable.Match[K](r.header.KeyClass); err != nil {
		return nil, fmt.Errorf("SequenceFile keys: %w", err)
	}
	if r.value, err = writable.Match[V](r.header.ValueClass); err != nil {
		return nil, fmt.Errorf("SequenceFile values: %w", err)
	}
	return r, nil
}

// NewSplitReader is like NewReader, for the part of a file that runs from the
// first sync mark at or after start to the first at or after end. The part at 0
// also has what comes before any mark. The file must be at its start.
func NewSplitReader[K, V any](file io.ReadSeeker, start, end int64) (*Reader[K, V], error) {
	r, err := NewReader[K, V](file)
	if err != nil {
		return nil, err
	}
	r.end = end
	if start == 0 {
		return r, nil
	}
	if err := r.seek(file, max(start, r.in.Offset()), end-start); err != nil {
		return nil, err
	}
	found, err := r.in.SkipTo(r.sync, end)
	if err != nil {
		return nil, err
	}
	if !found {
		r.err = io.EOF
	}
	return r, nil
}

// seek goes to a record or a sync mark, to read about length bytes.
func (r *Reader[K, V]) seek(file io.ReadSeeker, offset, length int64) error {
	_, r.err = file.Seek(offset, io.SeekStart)
	r.in, r.left = chunked.NewReader(file, offset, length), 0
	return r.err
}

// Header returns the file's header.
func (r *Reader[K, V]) Header() Header { return r.header }

// Offset returns where the latest record, or its block, began.
func (r *Reader[K, V]) Offset() int64 { return r.at }

// Read returns the next record, or io.EOF after the last.
func (r *Reader[K, V]) Read() (key K, value V, err error) {
	if r.err != nil {
		return key, value, r.err
	}
	var k, v string
	if r.header.Blocks {
		k, v, err = r.nextOfBlock()
	} else {
		k, v, err = r.nextRecord()
	}
	if err == nil {
		key, err = r.key.Decode(k)
	}
	if err == nil {
		value, err = r.value.Decode(v)
	}
	r.err = err
	if err != nil && err != io.EOF {
		r.err = fmt.Errorf("SequenceFile record at byte %d: %w", r.at, err)
	}
	return key, value, r.err
}

// skipSyncs moves to the next record or block, and reports whether a mark was there.
func (r *Reader[K, V]) skipSyncs() (seen bool, err error) {
	for ; ; seen = true {
		r.at = r.in.Offset()
		if next, err := r.in.Peek(len(syncEscape)); err != nil || next != syncEscape {
			return seen, err
		}
		switch mark, err := r.in.Take(syncSize); {
		case err != nil:
			return seen, err
		case mark != r.sync:
			return seen, errors.New("the sync mark is damaged")
		case r.at >= r.end:
			return seen, io.EOF
		case r.header.Blocks:
			return true, nil
		}
	}
}

func (r *Reader[K, V]) nextRecord() (key, value string, err error) {
	if _, err := r.skipSyncs(); err != nil {
		return "", "", err
	}
	length, err := r.in.Int32()
	if err != nil {
		return "", "", err
	}
	keyLength, err := r.in.Int32()
	if err != nil {
		return "", "", err
	}
	if keyLength < 0 || keyLength > length {
		return "", "", fmt.Errorf("a record of %d bytes has a key of %d", length, keyLength)
	}
	record, err := r.in.Take(int(length))
	if err != nil {
		return "", "", err
	}
	key, value = record[:keyLength], record[keyLength:]
	if r.header.Codec == nil {
		return key, value, nil
	}
	plain, err := r.header.Codec.Decompress(r.arena.Free(), value, chunked.MaxRecord)
	return key, alias.String(r.arena.Keep(plain)), err
}

func (r *Reader[K, V]) nextOfBlock() (key, value string, err error) {
	for r.left == 0 {
		if err := r.readBlock(); err != nil {
			return "", "", err
		}
	}
	key, value = r.keys.Raw(int(r.keyLengths.VInt())), r.values.Raw(int(r.valueLengths.VInt()))
	r.left--
	for _, d := range r.buffers() {
		if d.Err() != nil || r.left == 0 && d.Len() > 0 {
			return "", "", errors.New("the lengths in a block do not add up")
		}
	}
	return key, value, nil
}

func (r *Reader[K, V]) buffers() [4]*writable.Decoder {
	return [...]*writable.Decoder{&r.keyLengths, &r.keys, &r.valueLengths, &r.values}
}

func (r *Reader[K, V]) readBlock() error {
	if seen, err := r.skipSyncs(); err != nil {
		return err
	} else if !seen {
		return errors.New("a block has no sync mark")
	}
	count, err := r.in.VLong()
	if err != nil {
		return err
	}
	for i, d := range r.buffers() {
		size, err := r.in.VLong()
		if err != nil {
			return err
		}
		stored, err := r.in.Take(int(min(size, math.MaxInt32)))
		if err != nil {
			return err
		}
		// Blocks are much alike, so the last one says how much room to make.
		plain, err := r.header.Codec.Decompress(make([]byte, 0, min(r.sizes[i]*9/8, 8<<20)+64), stored, chunked.MaxRecord)
		if err != nil {
			return err
		}
		r.sizes[i] = len(plain)
		d.Reset(alias.String(plain))
	}
	if n := int64(r.keyLengths.Len()); count > n || count < min(n, 1) {
		return fmt.Errorf("a block claims %d records, which it does not hold", count)
	}
	r.left = int(count)
	return nil
}
