package sqldb

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// Input reads each row of a table or view as a value of type T. It takes no
// paths. On PostgreSQL all splits see one snapshot. On MySQL each sees its own, so
// a table that changes meanwhile needs a single split.
type Input[T any] struct {
	Table
	// Where, if set, is an SQL condition. It is the one text that is not
	// quoted: put values in Args, and mark them in the dialect's way.
	Where string
	Args  []any
	// SplitBy is the column whose ranges are read in parallel; it should have
	// an index. Integers are cut into equal ranges, and other types into equal
	// numbers of rows. Without it there is one split.
	SplitBy string
	// Parts is the number of splits. The default is mapreduce.job.maps, or 2.
	Parts int
}

// A span is a split's range: From <= column < To. A nil is no bound, and rows
// with NULL go to the span with no From.
type span struct{ From, To any }

func init() { gob.Register(time.Time{}) }

// from returns the FROM and WHERE of a query, with more conditions.
func (in Input[T]) from(conditions ...string) string {
	if in.Where != "" {
		conditions = slices.Insert(conditions, 0, "("+in.Where+"\n)") // It may end in a comment.
	}
	if len(conditions) == 0 {
		return " FROM " + in.qualify(in.Name)
	}
	return " FROM " + in.qualify(in.Name) + " WHERE " + strings.Join(conditions, " AND ")
}

// Splits implements [format.Input].
func (in Input[T]) Splits(env *task.Env, _ []string) ([]split.Split, error) {
	c, err := columnsOf[T](in.Table)
	if err != nil {
		return nil, err
	}
	if err := settings.Refuse(env.Conf(), settings.JDBCQuery, settings.JDBCConditions); err != nil {
		return nil, err
	}
	parts, err := settings.Maps.Read(env.Conf())
	if err != nil {
		return nil, err
	}
	if parts = cmp.Or(in.Parts, parts); parts < 1 || parts > 100_000 {
		return nil, fmt.Errorf("a table cannot be read in %d parts: the range is 1 to 100000", parts)
	}
	var cuts []any
	if err := in.use(env, "split", func(db *sql.DB) error {
		if _, err = db.ExecContext(env.Context(), "SELECT "+c.list+in.from("1 = 0"), in.Args...); err == nil &&
			in.SplitBy != "" && parts > 1 {
			cuts, err = in.cuts(env, db, parts)
		}
		return err
	}); err != nil {
		return nil, err
	}
	bounds := slices.Concat([]any{nil}, cuts, []any{nil})
	splits := make([]split.Split, len(bounds)-1)
	for i := range splits {
		var data bytes.Buffer
		if err := gob.NewEncoder(&data).Encode(span{bounds[i], bounds[i+1]}); err != nil {
			return nil, in.fail("split", err)
		}
		// The length is unknown, and must be enough to give each split a task.
		splits[i] = split.Split{
			Path:   fmt.Sprintf("table %s, part %d", in.qualify(in.Name), i),
			Length: 1 << 30,
			Data:   data.Bytes(),
		}
	}
	return splits, nil
}

// cuts returns the rising values at which parts begin, but for the first.
func (in Input[T]) cuts(env *task.Env, db *sql.DB, parts int) (cuts []any, err error) {
	column := in.quote(in.SplitBy)
	from := in.from(column + " IS NOT NULL")
	var least, most any
	for order, end := range map[string]*any{"ASC": &least, "DESC": &most} { // Not every type has MIN and MAX.
		err := db.QueryRowContext(env.Context(), "SELECT "+column+from+" ORDER BY 1 "+order+" LIMIT 1", in.Args...).Scan(end)
		if errors.Is(err, sql.ErrNoRows) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
	}
	if err := in.checkOrder(env, db); err != nil {
		return nil, err
	}
	lo, isInt := least.(int64)
	if hi, ok := most.(int64); ok && isInt {
		return integerCuts(lo, hi, parts), nil
	}
	// The database does the ordering, so its collation and its types hold.
	rows, err := db.QueryContext(env.Context(), fmt.Sprintf(
		"SELECT DISTINCT v FROM (SELECT v, part, LAG(part) OVER (ORDER BY v, part) AS previous FROM "+
			"(SELECT %s AS v, NTILE(%d) OVER (ORDER BY %[1]s) AS part%[3]s) a) b WHERE part <> previous ORDER BY v",
		column, parts, from), in.Args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var cut any
		if err := rows.Scan(&cut); err != nil {
			return nil, err
		}
		cuts = append(cuts, cut)
	}
	return cuts, rows.Err()
}

// checkOrder refuses the types that MySQL sorts by number and compares as text,
// whose ranges would overlap.
func (in Input[T]) checkOrder(env *task.Env, db *sql.DB) error {
	rows, err := db.QueryContext(env.Context(), "SELECT "+in.quote(in.SplitBy)+in.from("1 = 0"), in.Args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	if name := types[0].DatabaseTypeName(); in.Dialect == MySQL && slices.Contains([]string{"ENUM", "SET", "BIT"}, name) {
		return fmt.Errorf("a column of type %s has no ranges: give SplitBy another than %s", name, in.SplitBy)
	}
	return rows.Err()
}

func integerCuts(lo, hi int64, parts int) (cuts []any) {
	last := lo
	for i := 1; i < parts && lo < hi; i++ {
		upper, lower := bits.Mul64(uint64(hi-lo), uint64(i))
		step, _ := bits.Div64(upper, lower, uint64(parts))
		if cut := lo + int64(step) + 1; cut > last {
			cuts, last = append(cuts, cut), cut
		}
	}
	return cuts
}

// Open implements [format.Input].
func (in Input[T]) Open(env *task.Env, s split.Split) (format.Reader[writable.Null, T], error) {
	c, err := columnsOf[T](in.Table)
	if err != nil {
		return nil, err
	}
	var bounds span
	if err := gob.NewDecoder(bytes.NewReader(s.Data)).Decode(&bounds); err != nil {
		return nil, fmt.Errorf("split %v is not a table's: %w", s, err)
	}
	args, column := slices.Clone(in.Args), in.quote(in.SplitBy)
	compare := func(operator string, bound any) string {
		args = append(args, bound)
		return column + operator + in.parameter(len(args))
	}
	var conditions []string
	switch {
	case bounds.From != nil && bounds.To != nil:
		conditions = []string{compare(" >= ", bounds.From), compare(" < ", bounds.To)}
	case bounds.From != nil:
		conditions = []string{compare(" >= ", bounds.From)}
	case bounds.To != nil:
		conditions = []string{"(" + compare(" < ", bounds.To) + " OR " + column + " IS NULL)"}
	}
	r := &reader[T]{table: in.Table}
	if r.db, err = in.open(env); err != nil {
		return nil, err
	}
	q, end, err := in.atSnapshot(env, r.db)
	if err != nil {
		return nil, in.fail("read", errors.Join(err, r.db.Close()))
	}
	r.end = end
	if r.rows, err = q.QueryContext(env.Context(), "SELECT "+c.list+in.from(conditions...), args...); err != nil {
		end()
		return nil, in.fail("read", errors.Join(err, r.db.Close()))
	}
	for _, index := range c.fields {
		r.fields = append(r.fields, reflect.ValueOf(&r.slot).Elem().FieldByIndex(index).Addr().Interface())
	}
	return r, nil
}

type reader[T any] struct {
	table  Table
	db     *sql.DB
	end    func() // of its transaction
	rows   *sql.Rows
	slot   T
	fields []any // pointers into slot
}

func (r *reader[T]) Read() (_ writable.Null, zero T, err error) {
	r.slot = zero
	if !r.rows.Next() {
		return writable.Null{}, zero, cmp.Or(r.table.fail("read", r.rows.Err()), io.EOF)
	}
	err = r.rows.Scan(r.fields...)
	return writable.Null{}, r.slot, r.table.fail("read", err)
}

// Progress is unknown: counting the rows would cost as much as reading them.
func (r *reader[T]) Progress() float64 { return 0 }

func (r *reader[T]) Close() error {
	err := r.rows.Close()
	r.end()
	return errors.Join(err, r.db.Close())
}
