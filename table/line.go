package table

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/internal/files/hive"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/hadoop/metastore"
	"github.com/gomr-project/gomr/writable"
)

// A lineReader makes a file's rows, as JSON, into the table's. It serves commands,
// which have no struct, so it also tests the conditions that a format would.
type lineReader struct {
	format.Reader[writable.Null, row.Line]
	piece
	tail   string // the partition's values
	tested columns
}

// lineTests returns the columns that some conditions are on.
func lineTests(declared []metastore.Column, conditions where.All) (cs columns, _ error) {
	for _, condition := range conditions {
		c := column{Column: metastore.Column{Name: condition.Column}}
		if i := indexFold(namesOf(declared), c.Name); i >= 0 {
			c.Column = declared[i]
		} else if declared != nil {
			return nil, fmt.Errorf("it has no column %s", c.Name)
		}
		t, err := newTest(c.goType(condition), condition)
		if err != nil {
			return nil, err
		}
		c.tests = []test{t}
		cs = append(cs, c)
	}
	return cs, nil
}

func (r *lineReader) bind(conditions where.All) (err error) {
	var tail []byte
	for i, key := range r.Keys {
		t, err := hive.ParseType(key.Type)
		if err != nil {
			t = &row.Type{Kind: row.String}
		}
		var v row.Vector
		if r.Values[i] == hive.Null {
			v.AddNull()
		} else if err := hive.AddLeaf(&v, t, r.Values[i]); err != nil {
			return fmt.Errorf("the partition column %s: %w", key.Name, err)
		}
		tail = row.Shown.AppendJSON(appendKey(tail, key.Name), t, &v)
	}
	r.tail = string(tail)
	r.tested, err = lineTests(r.Layout.Columns, conditions)
	return err
}

func (r *lineReader) Read() (writable.Null, row.Line, error) {
	for {
		key, line, err := r.Reader.Read()
		if err != nil {
			return key, "", err
		}
		names, values, err := members(line)
		if err != nil {
			return key, "", err
		}
		if kept, err := r.keeps(names, values); kept || err != nil {
			return key, r.join(names, values), err
		}
	}
}

func (r *lineReader) keeps(names []string, values []json.RawMessage) (bool, error) {
	for _, c := range r.tested {
		i, text := indexFold(names, c.Name), hive.Null
		if i < 0 && r.Layout.Columns == nil && r.Layout.Kind != hive.JSON {
			return false, fmt.Errorf("there is no column %s, only %s", c.Name, strings.Join(names, ", "))
		}
		if i >= 0 && json.Unmarshal(values[i], &text) != nil { // a null leaves it as it is
			text = string(values[i])
		}
		if ok, err := c.admits(text); !ok {
			return false, err
		}
	}
	return true, nil
}

func (r *lineReader) join(names []string, values []json.RawMessage) row.Line {
	columns := namesOf(r.Layout.Columns)
	if columns == nil {
		columns = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return indexFold(namesOf(r.Keys), name) >= 0
		})
	}
	var text []byte
	for _, name := range columns {
		value := json.RawMessage("null")
		if i := indexFold(names, name); i >= 0 {
			value = values[i]
		}
		text = append(appendKey(text, name), value...)
	}
	return row.Line("{" + strings.TrimPrefix(string(text)+r.tail, ",") + "}")
}

func appendKey(text []byte, name string) []byte {
	return append(row.AppendString(append(text, ','), name), ':')
}

// indexFold finds a name as it is, or else in another letter case.
func indexFold(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// members returns those of a JSON object, in their order.
func members(line row.Line) (names []string, values []json.RawMessage, err error) {
	in := json.NewDecoder(strings.NewReader(string(line)))
	if open, _ := in.Token(); open != json.Delim('{') {
		return nil, nil, fmt.Errorf("the row %.50q is no object", line)
	}
	for in.More() {
		name, err := in.Token()
		if err != nil {
			return nil, nil, err
		}
		var value json.RawMessage
		if err := in.Decode(&value); err != nil {
			return nil, nil, err
		}
		names, values = append(names, fmt.Sprint(name)), append(values, value)
	}
	return names, values, nil
}
