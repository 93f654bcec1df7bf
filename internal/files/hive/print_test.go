package hive

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/hadoop/metastore"
)

type printed struct {
	S *string
	L []*string
	M map[string][]string
}

// TestPrintedLinesReadBack draws values from the characters that mean something in a line.
func TestPrintedLinesReadBack(t *testing.T) {
	columns := []metastore.Column{
		{Name: "s", Type: "string"}, {Name: "l", Type: "array<string>"}, {Name: "m", Type: "map<string,array<string>>"},
	}
	root, err := Row(columns)
	shape, shapeErr := row.ShapeOf(reflect.TypeFor[printed](), Delimited.Format())
	if err != nil || shapeErr != nil {
		t.Fatal(err, shapeErr)
	}
	gatherer, err := row.NewGatherer(row.Field{Type: root}, shape)
	plan, planErr := row.Bind(row.Field{Type: root}, shape)
	if err != nil || planErr != nil {
		t.Fatal(err, planErr)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	text := func() (s string) {
		for range rng.IntN(3) {
			s += []string{"a", "n", "é", "N", `\`, ",", "\x01", "\x02", "\x03", "\x04", "\n", "\r"}[rng.IntN(12)]
		}
		return s
	}
	for _, params := range []map[string]string{
		{}, {"escape.delim": `\`}, {"field.delim": ",", "escape.delim": `\`, "serialization.null.format": ""},
	} {
		layout, written := Layout{Kind: Delimited, Columns: columns, Text: newText(params)}, 0
		for range 2000 {
			want := printed{new(text()), []*string{new(text()), nil}[:1+rng.IntN(2)], map[string][]string{text(): {text()}}}
			var from, to row.Vector
			if err := row.Add(gatherer, &from, &want); err != nil {
				t.Fatal(err)
			}
			line, err := layout.AppendLine(nil, root, &from)
			if err != nil {
				continue
			}
			written++
			got := make([]printed, 1)
			if err = layout.Text.AddRow(&to, root, plan.Select, string(line[:len(line)-1]), len(columns)); err == nil {
				err = row.Fill(plan, &to, got)
			}
			if err != nil || strings.ContainsAny(string(line[:len(line)-1]), "\r\n") || !reflect.DeepEqual(got[0], want) {
				t.Fatalf("%v: %q is read as %+v, %v", params, line, got[0], err)
			}
		}
		if written < 50 {
			t.Errorf("%v: only %d rows were written", params, written)
		}
	}
}
