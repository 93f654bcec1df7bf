package hive

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/hadoop/metastore"
)

// A Kind is a format of a table's files.
type Kind string

// The kinds.
const (
	Parquet   Kind = "Parquet"
	ORC       Kind = "ORC"
	Avro      Kind = "Avro"
	JSON      Kind = "JSON"
	Delimited Kind = "delimited text"
)

// delimited is the row.Format of Hive's text, which has no tag of its own.
var delimited = &row.Format{Name: string(Delimited), Key: "row"}

// Format returns how a kind's columns are named in a struct.
func (k Kind) Format() *row.Format {
	formats := map[Kind]*row.Format{Parquet: row.Parquet, ORC: row.ORC, Avro: row.Avro, JSON: row.JSONLines}
	return cmp.Or(formats[k], delimited)
}

const (
	ioPackage = "org.apache.hadoop.hive.ql.io."
	textInput = "org.apache.hadoop.mapred.TextInputFormat"
)

// Classes has the classes by which the metastore knows the kinds in which gomr creates tables.
var Classes = map[Kind]metastore.Storage{
	Parquet: {
		SerDe:        ioPackage + "parquet.serde.ParquetHiveSerDe",
		InputFormat:  ioPackage + "parquet.MapredParquetInputFormat",
		OutputFormat: ioPackage + "parquet.MapredParquetOutputFormat",
	},
	ORC: {
		SerDe:        ioPackage + "orc.OrcSerde",
		InputFormat:  ioPackage + "orc.OrcInputFormat",
		OutputFormat: ioPackage + "orc.OrcOutputFormat",
	},
	Avro: {
		SerDe:        "org.apache.hadoop.hive.serde2.avro.AvroSerDe",
		InputFormat:  ioPackage + "avro.AvroContainerInputFormat",
		OutputFormat: ioPackage + "avro.AvroContainerOutputFormat",
	},
}

// kinds is by SerDe and input format.
var kinds = map[[2]string]Kind{
	{Classes[Parquet].SerDe, Classes[Parquet].InputFormat}:            Parquet,
	{Classes[ORC].SerDe, Classes[ORC].InputFormat}:                    ORC,
	{Classes[Avro].SerDe, Classes[Avro].InputFormat}:                  Avro,
	{"org.apache.hadoop.hive.serde2.JsonSerDe", textInput}:            JSON,
	{"org.apache.hive.hcatalog.data.JsonSerDe", textInput}:            JSON,
	{"org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", textInput}: Delimited,
}

// A Layout is all that a reader must know of a partition's files.
type Layout struct {
	Kind    Kind
	Columns []metastore.Column `json:",omitempty"` // the table's
	Stored  int                `json:",omitempty"` // how many of them the partition has
	Schema  string             `json:",omitempty"` // Avro's
	Text    Text               `json:",omitzero"`
}

// unfollowed has the properties that change what files mean, and the values that do not.
var unfollowed = map[string][]string{
	"skip.footer.line.count":                   {"0"},
	"skip.header.line.count":                   {"0", "1"},
	"serialization.encoding":                   {"utf-8", "utf8"},
	"serialization.last.column.takes.rest":     {"false"},
	"hive.lazysimple.extended_boolean_literal": {"false"},
	"parquet.column.index.access":              {"false"},
	"orc.force.positional.evolution":           {"false"},
	"line.delim":                               {"\n", "10"},
	"timestamp.formats":                        nil,
	"textinputformat.record.delimiter":         nil,
}

// Params returns the properties that apply to the files of a table or of one of its partitions.
func Params(t *metastore.Table, s metastore.Storage) map[string]string {
	params := map[string]string{}
	maps.Copy(params, s.SerDeParams)
	maps.Copy(params, t.Params)
	return params
}

// LayoutOf describes the files of a table or of one of its partitions, or says why
// they cannot be read.
func LayoutOf(t *metastore.Table, s metastore.Storage) (Layout, error) {
	kind, known := kinds[[2]string{s.SerDe, s.InputFormat}]
	if !known {
		return Layout{}, fmt.Errorf("gomr does not know the SerDe %s with the input format %s: "+
			"have Hive or Spark copy the table to Parquet", s.SerDe, s.InputFormat)
	}
	params := Params(t, s)
	for _, key := range slices.Sorted(maps.Keys(unfollowed)) {
		value := params[key]
		hasHeader := key == "skip.header.line.count" && value == "1"
		if value != "" && !slices.Contains(unfollowed[key], strings.ToLower(value)) || hasHeader && kind == JSON {
			return Layout{}, fmt.Errorf("gomr does not follow the property %s=%q: "+
				"have Hive or Spark copy the table to Parquet", key, value)
		}
	}
	l := Layout{Kind: kind, Columns: t.Columns, Stored: len(s.Columns), Schema: params["avro.schema.literal"]}
	if kind == Delimited {
		l.Text = newText(params)
	}
	return l, nil
}

// ErrLogged is the reason to refuse a table that is more than its files.
var ErrLogged = errors.New("whose files hold rows that are no longer part of it: " +
	"have Hive or Spark copy it to a plain table")

// CheckReadable refuses a table whose rows are not just those in its partitions' files.
func CheckReadable(t *metastore.Table) error {
	provider := strings.ToLower(t.Params["spark.sql.sources.provider"])
	marks := strings.ToLower(t.Params["table_type"] + t.Params["storage_handler"] + t.InputFormat + provider)
	for _, logged := range [][2]string{{"iceberg", "an Iceberg"}, {"delta", "a Delta"}, {"hudi", "a Hudi"}} {
		if strings.Contains(marks, logged[0]) {
			return fmt.Errorf("it is %s table, %w", logged[1], ErrLogged)
		}
	}
	placeholder := []metastore.Column{{Name: "col", Type: "array<string>"}}
	switch {
	case strings.HasSuffix(t.Kind, "_VIEW"):
		return errors.New("it is a view, which only an SQL engine can read: name the tables behind it")
	case strings.EqualFold(t.Params["transactional"], "true"):
		return fmt.Errorf("it is a transactional table, %w", ErrLogged)
	case t.Params["storage_handler"] != "":
		return fmt.Errorf("its rows are kept by %s, and not in files", t.Params["storage_handler"])
	case provider != "" && provider != "hive" && slices.Equal(t.Columns, placeholder),
		t.Params["spark.sql.sources.schema.numPartCols"] != "" && provider != "" &&
			t.Params["spark.sql.partitionProvider"] != "catalog":
		return fmt.Errorf("only Spark knows the layout of this table of %s: read its folder %s",
			provider, cmp.Or(t.SerDeParams["path"], t.Location))
	}
	_, err := LayoutOf(t, t.Storage)
	return err
}

// CheckWritable refuses a table that new files of gomr's would damage.
func CheckWritable(t *metastore.Table) error {
	if err := CheckReadable(t); err != nil {
		return err
	}
	switch {
	case t.Bucketed || t.Params["spark.sql.sources.schema.numBuckets"] != "":
		return errors.New("it is bucketed, and queries would miss rows that are not in their bucket's file: " +
			"write another table, and insert from that")
	case t.Skewed:
		return errors.New("it keeps skewed values in folders of their own: write another table, and insert from that")
	case strings.EqualFold(t.Params["immutable"], "true"):
		return errors.New("it is marked immutable")
	}
	return nil
}
