package terasort

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// An Order is the parameters of [Generate].
type Order struct {
	Rows int64
	Out  string
}

// ParseGenerate reads the arguments ROWS OUT. The number may end in k, m, b or t.
func ParseGenerate(args []string) (Order, error) {
	const usage = gomr.UsageError("ROWS OUT")
	if len(args) != 2 {
		return Order{}, usage
	}
	digits := strings.TrimRight(strings.ToLower(args[0]), "kmbt")
	scale := map[string]int64{"": 1, "k": 1e3, "m": 1e6, "b": 1e9, "t": 1e12}[strings.ToLower(args[0])[len(digits):]]
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || scale == 0 || n < 0 || n > math.MaxInt64/rowSize/scale {
		return Order{}, fmt.Errorf("%q is not a number of rows: %w", args[0], usage)
	}
	return Order{n * scale, args[1]}, nil
}

// Generate writes the benchmark's rows: in one part on this machine, and in
// mapreduce.job.maps parts on a cluster.
var Generate = gomr.Define("TeraGen", func(_ *conf.Config, o Order) (*gomr.Job, error) {
	return gomr.NewMapJob(gomr.MapTask(numbers{o.Rows}, generate), output{}, o.Out), nil
})

func generate(t *gomr.Task[string, string], in *gomr.Records[int64, writable.Null]) error {
	var checksum int64
	row := make([]byte, 0, rowSize)
	random := randomAt(uint64(t.Split().Start))
	for number := range in.All() {
		random = random.times(multiplier).plus(increment)
		row = appendRow(row[:0], uint64(number), random)
		checksum += int64(crc32.ChecksumIEEE(row))
		text := string(row)
		t.Emit(text[:keySize], text[keySize:])
	}
	t.Counter("org.apache.hadoop.examples.terasort.TeraGen$Counters", "CHECKSUM").Add(checksum)
	return nil
}

// appendRow lays a row out as the benchmark's rules say: ten random bytes, the
// row's number in hex, and filler, each followed by a fixed mark.
func appendRow(row []byte, number uint64, random uint128) []byte {
	const hex = "0123456789ABCDEF"
	row = binary.BigEndian.AppendUint64(row, random.hi)
	row = binary.BigEndian.AppendUint16(row, uint16(random.lo>>48))
	row = append(row, "\x00\x11"+"0000000000000000"...)
	for shift := 60; shift >= 0; shift -= 4 {
		row = append(row, hex[number>>shift&15])
	}
	row = append(row, "\x88\x99\xaa\xbb"...)
	for shift := 44; shift >= 0; shift -= 4 {
		digit := hex[random.lo>>shift&15]
		row = append(row, digit, digit, digit, digit)
	}
	return append(row, "\xcc\xdd\xee\xff"...)
}

type uint128 struct{ hi, lo uint64 }

// The benchmark's random numbers are x → multiplier·x + increment, from 0.
var (
	multiplier = uint128{0x2360ed051fc65da4, 0x4385df649fccf645}
	increment  = uint128{0x4a696d4772617952, 0x4950202020202001}
)

func (a uint128) plus(b uint128) uint128 {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	return uint128{a.hi + b.hi + carry, lo}
}

func (a uint128) times(b uint128) uint128 {
	hi, lo := bits.Mul64(a.lo, b.lo)
	return uint128{hi + a.hi*b.lo + a.lo*b.hi, lo}
}

// randomAt returns the number after n steps, by doubling the stride.
func randomAt(n uint64) (x uint128) {
	for a, c := multiplier, increment; n > 0; n >>= 1 {
		if n&1 == 1 {
			x = x.times(a).plus(c)
		}
		a, c = a.times(a), c.times(a).plus(c)
	}
	return x
}

// numbers is an input format whose keys count from 0.
type numbers struct{ rows int64 }

func (n numbers) Splits(env *task.Env, _ []string) ([]split.Split, error) {
	parts, err := env.Conf().Int("mapreduce.job.maps", 2)
	if env.Conf().Get("mapreduce.framework.name", "local") == "local" {
		parts = 1
	}
	if err != nil || parts < 1 || parts > 1e6 {
		return nil, errors.New("mapreduce.job.maps must be a number from 1 to a million")
	}
	splits := make([]split.Split, parts)
	var start int64
	for i := range splits {
		end := min(int64(math.Ceil(float64(n.rows)*float64(i+1)/float64(parts))), n.rows)
		// Parts are numbered by falling length, so equal lengths keep them in order.
		splits[i] = split.Split{
			Path:   "rows",
			Start:  start,
			Length: n.rows / int64(parts) * rowSize,
			Data:   binary.AppendVarint(nil, end),
		}
		start = end
	}
	return splits, nil
}

func (numbers) Open(_ *task.Env, s split.Split) (format.Reader[int64, writable.Null], error) {
	end, _ := binary.Varint(s.Data)
	return &counter{s.Start, s.Start, end}, nil
}

type counter struct{ start, next, end int64 }

func (c *counter) Read() (int64, writable.Null, error) {
	if c.next == c.end {
		return 0, writable.Null{}, io.EOF
	}
	c.next++
	return c.next - 1, writable.Null{}, nil
}

func (c *counter) Progress() float64 { return float64(c.next-c.start) / float64(max(c.end-c.start, 1)) }
func (c *counter) Close() error      { return nil }
