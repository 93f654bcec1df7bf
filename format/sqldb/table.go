// Package sqldb reads and writes database tables through database/sql, as
// Hadoop's DataDrivenDBInputFormat and DBOutputFormat do.
//
// A row is a struct. Each exported field is a column, named by its `db:"name"`
// tag or else by the field's name in lower case; `db:"-"` leaves it out. Use a
// pointer or sql.Null for a column that may be NULL.
//
// Names are quoted and values are bound, so neither is ever read as SQL.
package sqldb

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/task"
)

// A Dialect is a database's way to quote names and mark parameters.
type Dialect int

const (
	PostgreSQL Dialect = iota // "name" and $1
	MySQL                     // `name` and ?; also MariaDB
)

// A Table says where a table is.
type Table struct {
	// Open connects to the database. It runs in the client, the master and each task,
	// and the result is closed after use. Keep the password out of the job's
	// settings and parameters, which are stored and shown: read it from a
	// file, through env.FS.
	Open    func(env *task.Env) (*sql.DB, error)
	Dialect Dialect // PostgreSQL by default
	Schema  string  // optional
	Name    string
}

func (t Table) open(env *task.Env) (*sql.DB, error) {
	if t.Open == nil || t.Name == "" {
		return nil, errors.New("a sqldb.Table needs Open and Name")
	}
	db, err := t.Open(env)
	return db, t.fail("connect to", err)
}

// use calls f with a connection.
func (t Table) use(env *task.Env, verb string, f func(*sql.DB) error) error {
	db, err := t.open(env)
	if err != nil {
		return err
	}
	return t.fail(verb, errors.Join(f(db), db.Close()))
}

func (t Table) fail(verb string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s table %s: %w", verb, t.qualify(t.Name), err)
}

func (t Table) quote(name string) string {
	q := `"`
	if t.Dialect == MySQL {
		q = "`"
	}
	return q + strings.ReplaceAll(name, q, q+q) + q
}

// qualify quotes the name of a table in t's schema.
func (t Table) qualify(name string) string {
	if t.Schema == "" {
		return t.quote(name)
	}
	return t.quote(t.Schema) + "." + t.quote(name)
}

// parameter returns the mark of the nth parameter, counting from 1.
func (t Table) parameter(n int) string {
	if t.Dialect == PostgreSQL {
		return "$" + strconv.Itoa(n)
	}
	return "?"
}

// columns maps a struct's fields to a table's columns.
type columns struct {
	list   string // quoted, with commas
	fields [][]int
}

func columnsOf[T any](t Table) (c columns, err error) {
	row := reflect.TypeFor[T]()
	if row.Kind() != reflect.Struct {
		return c, fmt.Errorf("a table's row must be a struct, not %v", row)
	}
	var names []string
	for f := range row.Fields() {
		if tag := f.Tag.Get("db"); tag == "-" {
			continue
		} else if !f.IsExported() {
			return c, fmt.Errorf("field %s of %v is unexported: export it, or tag it `db:\"-\"`", f.Name, row)
		}
		names = append(names, t.quote(cmp.Or(f.Tag.Get("db"), strings.ToLower(f.Name))))
		c.fields = append(c.fields, f.Index)
	}
	c.list = strings.Join(names, ", ")
	if len(names) == 0 {
		return c, fmt.Errorf("%v has no fields to be columns", row)
	}
	return c, nil
}
