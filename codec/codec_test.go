package codec_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/files/bzip2"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

var writing = []*codec.Codec{codec.Deflate, codec.Gzip, codec.BZip2, codec.Snappy, codec.LZ4, codec.Zstd}

// sample returns n bytes of text, noise and long runs.
func sample(n int) []byte {
	r := rand.New(rand.NewPCG(uint64(n), 1))
	var b []byte
	for len(b) < n {
		switch r.IntN(20) {
		case 0:
			b = append(b, bytes.Repeat([]byte{byte(r.IntN(3))}, r.IntN(600))...)
		case 1:
			for range r.IntN(300) {
				b = append(b, byte(r.Int()))
			}
		default:
			b = fmt.Appendf(b, "line %d of some text\n", r.IntN(1000))
		}
	}
	return b[:n]
}

func compress(t testing.TB, c *codec.Codec, data []byte) string {
	t.Helper()
	packed, err := c.Compress(nil, data)
	if err != nil {
		t.Fatal(err)
	}
	return string(packed)
}

func TestRoundTrip(t *testing.T) {
	for _, c := range writing {
		var joined, all []byte
		for _, n := range []int{0, 1, 1000, 0, 218422, 1_000_000} {
			data := sample(n)
			packed := compress(t, c, data)
			if got, err := c.Decompress([]byte("x"), packed, n); err != nil || !bytes.Equal(got[1:], data) {
				t.Errorf("%v, %d bytes: got %d, %v", c, n, len(got)-1, err)
			}
			if _, err := c.Decompress(nil, packed, n-1); err == nil {
				t.Errorf("%v: %d bytes passed a lower limit", c, n)
			}
			joined, all = append(joined, packed...), append(all, data...)
		}
		r := c.NewReader(iotest.HalfReader(bytes.NewReader(joined)))
		if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, all) {
			t.Errorf("%v, joined streams: got %d of %d bytes, %v", c, len(got), len(all), err)
		}
		r.Close()
	}
}

func TestCutShort(t *testing.T) {
	for _, c := range writing {
		first := compress(t, c, sample(300))
		packed := first + compress(t, c, sample(400))
		for n := 1; n < len(packed); n++ {
			if got, err := c.Decompress(nil, packed[:n], 1<<20); n != len(first) &&
				(err == nil || !strings.Contains(err.Error(), "compressed byte")) {
				t.Fatalf("%v, %d of %d bytes: got %d bytes, %v", c, n, len(packed), len(got), err)
			}
		}
	}
}

func TestDamageIsNoticed(t *testing.T) {
	data := sample(500)
	for _, c := range []*codec.Codec{codec.Deflate, codec.Gzip, codec.BZip2, codec.Zstd} { // The others have no checksum.
		packed := []byte(compress(t, c, data))
		for i := range packed {
			packed[i] ^= 4
			if got, err := c.Decompress(nil, string(packed), 1<<20); err == nil && !bytes.Equal(got, data) {
				t.Fatalf("%v: damage to byte %d changed the data unnoticed", c, i)
			}
			packed[i] ^= 4
		}
	}
}

func TestSourceErrorSurvives(t *testing.T) {
	broken := errors.New("the disk broke")
	for _, c := range writing {
		packed := compress(t, c, sample(1000))
		for _, n := range []int{0, len(packed) / 2, len(packed)} {
			if _, err := io.ReadAll(c.NewReader(io.MultiReader(strings.NewReader(packed[:n]),
				iotest.ErrReader(broken)))); !errors.Is(err, broken) {
				t.Errorf("%v, after %d bytes: got %v", c, n, err)
			}
		}
	}
}

func TestOtherFramingIsNamed(t *testing.T) {
	for _, c := range []struct {
		codec      *codec.Codec
		data, want string
	}{
		{codec.Snappy, "\xff\x06\x00\x00sNaPpY\x01\x05\x00\x00", "framed Snappy"},
		{codec.Snappy, "\x82SNAPPY\x00\x00\x00\x00\x01", "snappy-java"},
		{codec.LZ4, "\x04\x22\x4d\x18\x64\x40\xa7\x00\x00\x00\x00", "LZ4 frame"},
		{codec.Deflate, compress(t, codec.Gzip, nil), "gzip"},
		{codec.Gzip, compress(t, codec.Zstd, nil), "Zstandard"},
	} {
		if _, err := c.codec.Decompress(nil, c.data, 100); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %v, want mention of %s", c.codec, err, c.want)
		}
	}
}

func TestLookUp(t *testing.T) {
	for _, c := range append(writing, codec.LZO, codec.Lzop) {
		byClass, _ := codec.ForClass(c.Class())
		byName, _ := codec.ForClass(" " + strings.ToUpper(c.String()))
		if byClass != c || byName != c || codec.ForPath("a"+strings.ToUpper(c.Suffix())) != c {
			t.Errorf("%v is not found by its names", c)
		}
	}
	if _, err := codec.Lzop.NewWriter(io.Discard); err == nil || codec.ForPath("gz") != nil {
		t.Error("a codec is claimed that is not there")
	}
}

func filter(t *testing.T, input []byte, command ...string) string {
	t.Helper()
	testenv.Need(t, command[0])
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin = bytes.NewReader(input)
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(command, err)
	}
	return string(out)
}

func TestLzop(t *testing.T) {
	noise := make([]byte, 300_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, data := range [][]byte{nil, sample(1), sample(900_000), noise, make([]byte, 600_000)} {
		for _, option := range []string{"-1", "-3", "-9", "--crc32", "--no-checksum"} {
			packed := filter(t, data, "lzop", option)
			if got, err := codec.Lzop.Decompress(nil, packed+packed, 1<<30); err != nil ||
				!bytes.Equal(got, bytes.Repeat(data, 2)) {
				t.Errorf("lzop %s of %d bytes, twice: got %d, %v", option, len(data), len(got), err)
			}
		}
	}
	data := sample(2000)
	packed := []byte(filter(t, data, "lzop"))
	for i := range packed {
		if _, err := codec.Lzop.Decompress(nil, string(packed[:i]), 1<<20); err == nil {
			t.Fatalf("%d of %d bytes decompress", i, len(packed))
		}
		packed[i] ^= 1
		if got, err := codec.Lzop.Decompress(nil, string(packed), 1<<20); err == nil && !bytes.Equal(got, data) {
			t.Fatalf("damage to byte %d changed the data unnoticed", i)
		}
		packed[i] ^= 1
	}
}

// Hadoop's jars lack LZO, so lzop's blocks are put in Hadoop's framing here.
func TestLZO(t *testing.T) {
	data := sample(700_000)
	const header = 38
	var framed []byte
	for rest := []byte(filter(t, data, "lzop", "--no-checksum"))[header:]; len(rest) > 4; {
		n := 8 + binary.BigEndian.Uint32(rest[4:])
		framed, rest = append(framed, rest[:n]...), rest[n:]
	}
	if got, err := codec.LZO.Decompress(nil, string(framed), 1<<30); err != nil || !bytes.Equal(got, data) {
		t.Errorf("got %d of %d bytes, %v", len(got), len(data), err)
	}
}

func TestSplitReaderOwnsEachBlockOnce(t *testing.T) {
	data := sample(450_000)
	packed := filter(t, data, "bzip2", "-1")
	for _, size := range []int{1000, 9973, len(packed) / 2, len(packed)} {
		var got []byte
		for start := 0; start < len(packed); start += size {
			r, err := bzip2.NewSplitReader(strings.NewReader(packed), int64(start), int64(start+size))
			if err != nil {
				t.Fatal(err)
			}
			rest, err := io.ReadAll(r)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, rest[:min(int64(len(rest)), r.Owned())]...)
		}
		if !bytes.Equal(got, data) {
			t.Errorf("splits of %d gave %d of %d bytes", size, len(got), len(data))
		}
	}
}

// A block's table of the bytes in use can spell the block mark.
func TestSplitReaderPassesFalseMark(t *testing.T) {
	var data []byte
	for row, bits := range []uint16{0x3141, 0x5926, 0x5359} {
		for column := range 16 {
			if bits>>(15-column)&1 == 1 {
				data = append(data, byte(16*row+column))
			}
		}
	}
	first := compress(t, codec.BZip2, data)
	packed := first + compress(t, codec.BZip2, []byte("second"))
	r, err := bzip2.NewSplitReader(strings.NewReader(packed), 5, int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(r); err != nil || string(got) != "second" {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzDecompress(f *testing.F) {
	all := append(writing, codec.LZO, codec.Lzop)
	for i, c := range writing {
		f.Add(uint8(i), compress(f, c, sample(200)))
	}
	f.Add(uint8(6), "\x00\x00\x00\x04\x00\x00\x00\x08\x15abcd\x11\x00\x00")
	f.Add(uint8(7), "\x89LZO\x00\r\n\x1a\n\x10\x40\x20\xa0\x09\x40\x01\x05\x03\x00\x00\x0d")
	f.Fuzz(func(t *testing.T, which uint8, data string) {
		c := all[int(which)%len(all)]
		got, err := c.Decompress(nil, data, 1<<22)
		if again, errAgain := c.Decompress(nil, data, 1<<22); (err == nil) != (errAgain == nil) ||
			err == nil && !bytes.Equal(got, again) {
			t.Fatalf("%v: a reused reader gave another result: %v, then %v", c, err, errAgain)
		}
	})
}

func BenchmarkDecompress(b *testing.B) {
	data := sample(4 << 20)
	for _, c := range writing {
		b.Run(c.String(), func(b *testing.B) {
			packed, buf := compress(b, c, data), make([]byte, 0, len(data)+1)
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if _, err := c.Decompress(buf, packed, len(data)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func Example() {
	c := codec.ForPath("part-r-00000.snappy")
	packed, err := c.Compress(nil, []byte("one\ntwo\n"))
	if err != nil {
		log.Fatal(err)
	}
	r := c.NewReader(bytes.NewReader(packed))
	defer r.Close()
	if _, err := io.Copy(os.Stdout, r); err != nil {
		log.Fatal(err)
	}
	// Output:
	// one
	// two
}
