package rowio

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strconv"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// CheckShare refuses a MaxBad that is no share.
func CheckShare(share float64) error {
	if share >= 0 && share <= 1 {
		return nil
	}
	return fmt.Errorf("MaxBad is %v, and must be a share from 0 to 1, such as 0.001", share)
}

// A Bad deals with the records of a text split that cannot be read. If a share of
// them is allowed, it only counts and keeps them. The share is that of the whole job,
// so the master judges it: see [meter.CheckBadRecords].
type Bad struct {
	env     *task.Env
	split   split.Split
	share   float64
	records int64
	file    io.WriteCloser
	out     *bufio.Writer
}

// NewBad returns the Bad of a split.
func NewBad(env *task.Env, s split.Split, share float64) *Bad {
	if s.Start == 0 && s.Length == 0 {
		env.Counter(meter.Group, EmptyFiles).Add(1)
	}
	return &Bad{env: env, split: s, share: share}
}

// Judge counts a record, which is bad if there is a cause. It returns an error if the
// task must fail. The line is counted from the start of the split.
func (b *Bad) Judge(cause error, record string, line, offset int64) error {
	b.records++
	if cause == nil && b.records%(1<<16) != 0 {
		return nil
	}
	return b.judge(cause, record, line, offset)
}

func (b *Bad) judge(cause error, record string, line, offset int64) error {
	b.env.Progress() // A filter may keep the mapper from seeing any record for a long time.
	switch {
	case cause == nil:
		return b.env.Context().Err()
	case b.share == 0:
		return fmt.Errorf("read %s at %s: %w (to pass over a share of bad records, set the input's MaxBad)",
			b.split.Path, b.place(line, offset), cause)
	}
	b.env.Counter(meter.Group, meter.BadRecords).Add(1)
	if b.file == nil {
		if err := b.create(); err != nil {
			return fmt.Errorf("keep a bad record of %s: %w", b.split.Path, err)
		}
	}
	text := row.AppendString([]byte(`{"file":`), b.split.Path)
	if b.split.Start == 0 {
		text = strconv.AppendInt(append(text, `,"line":`...), line, 10)
	}
	text = strconv.AppendInt(append(text, `,"byte":`...), offset, 10)
	text = row.AppendString(append(text, `,"cause":`...), cause.Error())
	text = row.AppendString(append(text, `,"record":`...), record)
	_, err := b.out.Write(append(text, "}\n"...))
	return err
}

func (b *Bad) create() (err error) {
	name := fmt.Sprintf("part-%05d-%08x.jsonl", b.env.Partition(), crc32.ChecksumIEEE([]byte(b.split.String())))
	switch create := meter.BadCreatorOf(b.env.Context()); {
	case b.env.OutputDir() != "":
		b.file, err = b.env.FS().Create(b.env.Context(), fsys.Join(b.env.OutputDir(), meter.BadFolder, name))
	case create != nil:
		b.file, err = create(name)
	default:
		err = meter.ErrNoPlace
	}
	b.out = bufio.NewWriter(b.file)
	return err
}

// place names a record's line. A later split must count the lines before it, which
// is worth while only once, for a failure.
func (b *Bad) place(line, offset int64) string {
	if b.split.Start > 0 {
		var err error
		if line, err = b.lineAt(offset); err != nil {
			return fmt.Sprintf("byte %d", offset)
		}
	}
	return fmt.Sprintf("line %d, byte %d", line, offset)
}

func (b *Bad) lineAt(offset int64) (int64, error) {
	if codec.ForPath(b.split.Path) != nil {
		return 0, errors.ErrUnsupported
	}
	file, err := b.env.FS().Open(b.env.Context(), b.split.Path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	line := int64(1)
	for lines := chunked.NewLines(chunked.NewReader(file, 0, offset), ""); lines.Offset() < offset; line++ {
		if _, err := lines.NextUpTo(0); err != nil {
			return 0, err
		}
	}
	return line, nil
}

// Close ends the file of bad records, and counts how many the split's records allow.
func (b *Bad) Close() error {
	if b.share > 0 {
		b.env.Counter(meter.Group, meter.BadAllowance).Add(int64(b.share*meter.PerRecord+0.5) * b.records)
	}
	if b.file == nil {
		return nil
	}
	return errors.Join(b.out.Flush(), b.file.Close())
}

// KeepUncut keeps splits from being cut finer. A format that keeps bad records needs that,
// since each is kept with the number of its line, which only a file's first split knows.
func KeepUncut(splits []split.Split) {
	for i := range splits {
		splits[i].Divisible = false
	}
}
