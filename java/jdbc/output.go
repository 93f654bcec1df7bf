package jdbc

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/task"
)

// SetOutput is DBOutputFormat.setOutput.
func SetOutput(c *conf.Config, table string, fields ...string) {
	c.Set("mapreduce.reduce.speculative", "false")
	c.Set(prefix+"output.table.name", table)
	c.Set(prefix+"output.field.names", strings.Join(fields, ","))
}

// A Statement is a PreparedStatement. Parameters count from 1, and keep their values from one record to the next.
type Statement struct {
	values [][]byte
	types  []uint32 // 0 for one that has not been set
}

// Set gives a parameter a string, a number or a bool. Nil is a string that is null.
func (s *Statement) Set(parameter int, v any) {
	require(1 <= parameter && parameter <= len(s.values), "The column index is out of range.")
	text, kind := []byte(java.Encode(java.ValueOf(v))), uint32(pgtype.VarcharOID)
	switch v.(type) {
	case nil:
		text = nil
	case bool:
		kind = pgtype.BoolOID
	case int32:
		kind = pgtype.Int4OID
	case int64:
		kind = pgtype.Int8OID
	case float64:
		kind = pgtype.Float8OID
	}
	s.values[parameter-1], s.types[parameter-1] = text, kind
}

// Output is DBOutputFormat: it inserts each key. As in Hadoop, a task commits its rows when it ends, so one that is run
// again after that inserts them twice.
type Output[K Record, V any] struct{}

// Create implements [format.Output].
func (Output[K, V]) Create(env *task.Env, _ string) (format.Writer[K, V], error) {
	fields := env.Conf().Strings(prefix + "output.field.names")
	w := &writer[K, V]{env: env, row: Statement{make([][]byte, len(fields)), make([]uint32, len(fields))}}
	var marks []string
	for i := range fields {
		marks = append(marks, fmt.Sprint("$", i+1))
	}
	w.insert = fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", env.Conf().Get(prefix+"output.table.name", ""),
		strings.Join(fields, ","), strings.Join(marks, ","))
	return w, nil
}

type writer[K Record, V any] struct {
	env    *task.Env
	insert string
	row    Statement
	batch  pgconn.Batch // the server runs it as one transaction
}

func (w *writer[K, V]) Write(key K, _ V) error {
	if e := java.Try(func() {
		key.WriteRow(&w.row)
		require(!slices.Contains(w.row.types, 0), "No value specified for a parameter.")
		w.batch.ExecParams(w.insert, w.row.values, w.row.types, nil, nil)
	}, "SQLException"); e != nil {
		return e
	}
	return nil
}

func (w *writer[K, V]) Close() error {
	conn, err := connect(w.env)
	if err != nil {
		return err
	}
	ctx := w.env.Context()
	return errors.Join(conn.ExecBatch(ctx, &w.batch).Close(), conn.Close(ctx))
}
