package jsonl

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// surveySize is how much text the client reads, at most, to see each field once.
const surveySize = 256 << 20

// A surveyor looks for the keys of a struct's fields. JSON has no schema, so without
// it a mistyped tag on a pointer would be nil in every row.
type surveyor struct {
	unseen []string
	keys   []string // some that were seen, for the message
	rows   int
	isPart bool // not all of the input was read
}

func survey(env *task.Env, s *row.Shape, splits []split.Split) error {
	var v surveyor
	for _, m := range s.Fields {
		if !m.Tag.Optional && len(m.Tag.Aliases) == 0 {
			v.unseen = append(v.unseen, m.Name)
		}
	}
	splits = slices.Clone(splits)
	if len(splits) > 1 {
		slices.Reverse(splits[1:]) // The last file is often the newest.
	}
	left := surveySize
	for i, s := range splits {
		if len(v.unseen) == 0 {
			return nil
		}
		if left <= 0 {
			v.isPart = true
			break
		}
		read, err := v.read(env, s, max(left/(len(splits)-i), 1<<20))
		if err != nil {
			return err
		}
		left -= read
	}
	if len(v.unseen) == 0 || v.rows == 0 {
		return nil
	}
	scope := "every other input file"
	if v.isPart {
		scope = fmt.Sprintf("a sample of %d rows from all input files", v.rows)
	}
	return fmt.Errorf("in %s and %s, %w", splits[0].Path, scope, row.NoColumn(v.unseen[0], v.keys))
}

// read looks through about so many bytes of a split. Bad lines are left for the tasks.
func (v *surveyor) read(env *task.Env, s split.Split, size int) (read int, err error) {
	lines, err := format.Text{}.Open(env, s)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, lines.Close()) }()
	var in scanner
	for len(v.unseen) > 0 {
		_, text, err := lines.Read()
		switch {
		case err == io.EOF:
			return read, nil
		case err != nil:
			return read, err
		case read > size:
			v.isPart = true
			return read, nil
		}
		read += len(text) + 1
		if in.reset(text) && in.members(func(key string) error { return v.see(&in, key) }) == nil {
			v.rows++
		}
	}
	return read, nil
}

func (v *surveyor) see(in *scanner, key string) error {
	v.unseen = slices.DeleteFunc(v.unseen, func(name string) bool { return strings.EqualFold(name, key) })
	if len(v.keys) < 50 && !slices.Contains(v.keys, key) {
		v.keys = append(v.keys, key)
	}
	return in.skip()
}
