package hive

import (
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/hadoop/metastore"
)

func FuzzNames(f *testing.F) {
	f.Add("a/b:c =%é")
	f.Fuzz(func(t *testing.T, value string) {
		if _, got := Parse(Name([]string{"c"}, []string{value})); !slices.Equal(got, []string{value}) {
			t.Errorf("%q became %q", value, got)
		}
	})
}

func show(typ, line string, params map[string]string) (string, error) {
	root, err := ParseType(typ)
	if err != nil || root.Kind != row.Struct {
		return "", err
	}
	var v row.Vector
	text := newText(params)
	if err := text.AddRow(&v, root, row.Everything, line, len(root.Fields)); err != nil {
		return "", err
	}
	return string(row.Exchanged.AppendJSON(nil, root, &v)), nil
}

func TestText(t *testing.T) {
	csv := map[string]string{"field.delim": ",", "escape.delim": `\`, "serialization.null.format": "NA"}
	for _, c := range []struct {
		typ, line string
		params    map[string]string
		want      string
	}{
		{"struct<a:int,b:string,c:int,d:int>", "1\x01\x01", nil, `{"a":1,"b":"","c":null,"d":null}`},
		{"struct<a:decimal(4,1)>", "1.25\x01extra", nil, `{"a":1.3}`},
		{"struct<m:map<string,array<int>>>", "k\x031\x04\\N\x02l\x02k\x032", nil, `{"m":{"k":[1,null],"l":null}}`},
		{"struct<a:string,b:string>", `x\,y\n,NA`, csv, `{"a":"x,y\n","b":null}`},
		{"struct<a:tinyint>", "300", nil, `column a: "300" is no value`},
		{"struct<a:uniontype<int>>", "", nil, "does not know the type"},
	} {
		got, err := show(c.typ, c.line, c.params)
		if got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%q as %s gave %s, %v", c.line, c.typ, got, err)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add("struct<a:map<date,struct<b:decimal(30,2),c:timestamp>>>", "2020-01-01\x031.5\x042020-01-01 01:02:03")
	f.Fuzz(func(t *testing.T, typ, line string) {
		if got, err := show(typ, line, nil); err == nil && got != "" && !strings.HasSuffix(got, "}") {
			t.Errorf("got %s", got)
		}
	})
}

func TestRefusals(t *testing.T) {
	for want, change := range map[string]func(*metastore.Table){
		"transactional": func(t *metastore.Table) { t.Params["transactional"] = "TRUE" },
		"Iceberg":       func(t *metastore.Table) { t.Params["table_type"] = "ICEBERG" },
		"Delta":         func(t *metastore.Table) { t.Params["spark.sql.sources.provider"] = "delta" },
		"Hudi": func(t *metastore.Table) {
			t.InputFormat = "org.apache.hudi.hadoop.HoodieParquetInputFormat"
		},
		"view":                   func(t *metastore.Table) { t.Kind = "MATERIALIZED_VIEW" },
		"SerDe x.Y":              func(t *metastore.Table) { t.SerDe = "x.Y" },
		"bucketed":               func(t *metastore.Table) { t.Bucketed = true },
		"skip.footer.line.count": func(t *metastore.Table) { t.Params["skip.footer.line.count"] = "1" },
	} {
		table := &metastore.Table{Storage: Classes[ORC], Params: map[string]string{}}
		change(table)
		if err := CheckWritable(table); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
