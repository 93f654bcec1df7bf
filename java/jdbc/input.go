package jdbc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/java/hadoop"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// SetQuery is DBInputFormat.setInput for a query, and one that counts its rows.
func SetQuery(c *conf.Config, query, count string) {
	c.Set(prefix+"input.query", query)
	c.Set(prefix+"input.count.query", count)
}

// SetTable is DBInputFormat.setInput for a table. The conditions and the order may be empty.
func SetTable(c *conf.Config, table, conditions, order string, fields ...string) {
	query, count := "SELECT "+strings.Join(fields, ", ")+" FROM "+table+" AS "+table, "SELECT COUNT(*) FROM "+table
	if conditions != "" {
		query, count = query+" WHERE ("+conditions+")", count+" WHERE "+conditions
	}
	if order != "" {
		query += " ORDER BY " + order
	}
	SetQuery(c, query, count)
}

// Splits is DBInputFormat.getSplits: it shares the rows among mapreduce.job.maps tasks.
func Splits(env *task.Env) (splits []split.Split) {
	c, counter := env.Conf(), new(reader[Record])
	counter.query(env, c.Get(prefix+"input.count.query", ""))
	defer counter.Close()
	require(counter.next(), "the query that counts gave no row")
	maps := int64(1) // Hadoop's local runner insists
	if c.Get("mapreduce.framework.name", "local") != "local" {
		maps = hadoop.GetLong(c, "mapreduce.job.maps", 2)
	}
	rows := counter.row.Long(1)
	for i := range maps {
		s := split.Split{Path: "rows", Start: i * (rows / maps), Length: rows / maps}
		if i == maps-1 {
			s.Length = rows - s.Start
		}
		splits = append(splits, s)
	}
	return splits
}

// Reader returns DBInputFormat's reader, which refills the one record that create makes.
func Reader[T Record](create func() T) func(split.Split, *task.Env) hadoop.RecordReader[int64, T] {
	return func(split.Split, *task.Env) hadoop.RecordReader[int64, T] { return &reader[T]{record: create()} }
}

type reader[T Record] struct {
	env    *task.Env
	conn   *pgconn.PgConn
	rows   *pgconn.ResultReader
	row    Row
	record T
	split  split.Split
	read   int64
}

func (r *reader[T]) query(env *task.Env, text string) {
	r.env, r.conn = env, java.Must(connect(env))
	r.rows = r.conn.ExecParams(env.Context(), text, nil, nil, nil, nil)
	r.row.names = java.Apply(r.rows.FieldDescriptions(), func(f pgconn.FieldDescription) string { return f.Name })
}

func (r *reader[T]) next() bool {
	if !r.rows.NextRow() {
		java.Must(r.rows.Close())
		return false
	}
	r.row.values = r.rows.Values()
	return true
}

func (r *reader[T]) Initialize(s split.Split, env *task.Env) {
	r.split = s
	r.query(env, fmt.Sprintf("%s LIMIT %d OFFSET %d", env.Conf().Get(prefix+"input.query", ""), s.Length, s.Start))
}

func (r *reader[T]) NextKeyValue() bool {
	if !r.next() {
		return false
	}
	r.record.ReadRow(&r.row)
	r.read++
	return true
}

func (r *reader[T]) CurrentKey() int64 { return r.split.Start + r.read - 1 }
func (r *reader[T]) CurrentValue() T   { return r.record }
func (r *reader[T]) Progress() float32 { return float32(r.read) / float32(max(r.split.Length, 1)) }
func (r *reader[T]) Close()            { _ = r.conn.Close(r.env.Context()) } // nothing was written

// A Row is a ResultSet at one of its rows. Columns count from 1.
type Row struct {
	WasNull bool // the latest value that was read

	names  []string
	values [][]byte // as the server prints them
}

// Column returns the first column that has a name, in any case.
func (r *Row) Column(name string) int {
	i := slices.IndexFunc(r.names, func(other string) bool { return strings.EqualFold(name, other) })
	require(i >= 0, "The column name "+name+" was not found in this ResultSet.")
	return i + 1
}

// Text is getString.
func (r *Row) Text(column int) *string {
	require(1 <= column && column <= len(r.values), "The column index is out of range.")
	r.WasNull = r.values[column-1] == nil
	return java.Ptr(string(r.values[column-1]), !r.WasNull)
}

// Long is getLong, which drops a fraction.
func (r *Row) Long(column int) int64 {
	text := java.Trim(java.Or(r.Text(column), "0"))
	if d, err := java.ParseBigDecimal(text); err == nil {
		text = d.SetScale(0, java.RoundDown).PlainString()
	}
	n, err := java.ParseLong(text)
	require(err == nil, "Bad value for type long")
	return n
}

// Int is getInt.
func (r *Row) Int(column int) int32 {
	n := r.Long(column)
	require(n == int64(int32(n)), "Bad value for type int")
	return int32(n)
}

// Double is getDouble.
func (r *Row) Double(column int) float64 {
	f, err := java.ParseDouble(java.Or(r.Text(column), "0"))
	require(err == nil, "Bad value for type double")
	return f
}

// Bool is getBoolean.
func (r *Row) Bool(column int) bool {
	words := strings.Fields("0 1 false true f t no yes n y off on")
	i := slices.Index(words, strings.ToLower(java.Trim(java.Or(r.Text(column), "0"))))
	require(i >= 0, "Cannot cast to boolean")
	return i%2 == 1
}
