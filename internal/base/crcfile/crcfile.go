// Package crcfile checks a local file against the checksums that Hadoop keeps beside it, in .NAME.crc:
//
//	magic  "crc\x00"
//	size   int32, the bytes in a chunk
//	sums   the CRC-32 of each chunk; the last chunk may be short
//
// All are big-endian. Whoever changes a file must remove its checksums, or Hadoop would take it for damaged.
package crcfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
)

const (
	magic      = "crc\x00"
	headerSize = 8
	sumSize    = 4
	maxChunk   = 64 << 20
)

// Path returns where the checksums of a file are.
func Path(name string) string {
	return filepath.Join(filepath.Dir(name), "."+filepath.Base(name)+".crc")
}

// exists reports whether a file has checksums. Another file that happens to have their name is not ours to touch.
func exists(name string) bool {
	sums, _ := openSums(name)
	if sums == nil {
		return false
	}
	sums.Close()
	return true
}

// Remove removes a file's checksums, if it has any.
func Remove(name string) {
	if exists(name) {
		_ = os.Remove(Path(name))
	}
}

// Rename is os.Rename for a file and its checksums.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil || from == to {
		return err
	}
	Remove(to) // they were those of the file that has been replaced
	if exists(from) {
		_ = os.Rename(Path(from), Path(to))
	}
	return nil
}

// Write writes a file's checksums, which are as private as the file.
func Write(name string) error {
	const chunk = 512
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	sums := binary.BigEndian.AppendUint32([]byte(magic), chunk)
	for buf := make([]byte, 128*chunk); err == nil; {
		var n int
		n, err = io.ReadFull(f, buf)
		for data := range slices.Chunk(buf[:n], chunk) {
			sums = binary.BigEndian.AppendUint32(sums, crc32.ChecksumIEEE(data))
		}
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	return os.WriteFile(Path(name), sums, info.Mode().Perm()&0o666)
}

// A File is open for reading.
type File interface {
	io.ReadSeekCloser
	io.ReaderAt
}

// Open opens a file. If it has checksums, a read of bytes that do not match them fails. As in Hadoop, checksums that
// cannot be opened, or that lack their header, are passed over.
func Open(name string) (File, error) {
	data, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	sums, chunk := openSums(name)
	if sums == nil {
		return data, nil
	}
	c := &checker{data: data, sums: sums, chunk: chunk}
	if err := c.measure(); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return checkedFile{io.NewSectionReader(c, 0, c.size), c}, nil
}

func openSums(name string) (sums *os.File, chunk int64) {
	sums, err := os.Open(Path(name))
	if err != nil {
		return nil, 0
	}
	var header [headerSize]byte
	_, err = io.ReadFull(sums, header[:])
	chunk = int64(binary.BigEndian.Uint32(header[len(magic):]))
	if err != nil || string(header[:len(magic)]) != magic || chunk < 1 || chunk > maxChunk {
		sums.Close()
		return nil, 0
	}
	return sums, chunk
}

type checkedFile struct {
	*io.SectionReader
	io.Closer
}

// A checker reads whole chunks, and checks them.
type checker struct {
	data, sums  *os.File
	size, chunk int64
}

// measure learns the file's size, and fails unless there is one sum for each chunk.
func (c *checker) measure() error {
	data, err := c.data.Stat()
	if err != nil {
		return err
	}
	sums, err := c.sums.Stat()
	if err != nil {
		return err
	}
	c.size = data.Size()
	if sums.Size() != headerSize+sumSize*c.chunks(c.size) {
		return c.mismatch("its length")
	}
	return nil
}

func (c *checker) chunks(size int64) int64 { return (size + c.chunk - 1) / c.chunk }

// ReadAt is called by a SectionReader, so the range lies within the file.
func (c *checker) ReadAt(p []byte, offset int64) (int, error) {
	first := offset / c.chunk
	start := first * c.chunk
	end := min(c.chunks(offset+int64(len(p)))*c.chunk, c.size)
	data := p
	if end-start != int64(len(p)) {
		data = make([]byte, end-start)
	}
	if _, err := c.data.ReadAt(data, start); err != nil {
		return 0, err
	}
	sums := make([]byte, sumSize*c.chunks(end-start))
	if _, err := c.sums.ReadAt(sums, headerSize+sumSize*first); err != nil {
		return 0, fmt.Errorf("read %s: %v", c.sums.Name(), err) //nolint:errorlint // An EOF here is not the data's.
	}
	for at := start; at < end; at += c.chunk {
		if crc32.ChecksumIEEE(data[at-start:min(at+c.chunk, end)-start]) != binary.BigEndian.Uint32(sums) {
			return 0, c.mismatch(fmt.Sprintf("the chunk at byte %d", at))
		}
		sums = sums[sumSize:]
	}
	return copy(p, data[offset-start:]), nil
}

func (c *checker) mismatch(what string) error {
	return fmt.Errorf("checksum error in %s: %s does not match %s; if the file was changed on purpose, remove that",
		c.data.Name(), what, c.sums.Name())
}

func (c *checker) Close() error { return errors.Join(c.data.Close(), c.sums.Close()) }
