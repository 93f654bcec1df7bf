package rowio

import (
	"context"
	"reflect"

	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/task"
)

// A Scope is what a table tells the format of its files.
type Scope struct {
	// Partitions has the columns that are in folders' names, and so in no file.
	Partitions []string
	// Declared says that the struct's columns are known to be the table's, though
	// the files that are read may all be older than some.
	Declared bool
	// Where has more conditions on the other columns.
	Where where.All
}

type scopeKey struct{}

// Within returns the Env for a format that reads or writes the files of a table.
func Within(env *task.Env, s Scope) *task.Env {
	return env.WithContext(context.WithValue(env.Context(), scopeKey{}, s))
}

func scopeOf(env *task.Env) Scope {
	s, _ := env.Context().Value(scopeKey{}).(Scope)
	return s
}

// ShapeOf returns the shape of the part of T that files hold.
func ShapeOf[T any](env *task.Env, format *row.Format) (*row.Shape, error) {
	shape, err := row.ShapeOf(reflect.TypeFor[T](), format)
	if err != nil || shape.Class != row.GoStruct {
		return shape, err
	}
	scope := scopeOf(env)
	matches, err := shape.Match(scope.Partitions)
	if err != nil {
		return nil, err
	}
	members := *shape.Members // a copy, since the struct may also hold itself
	members.Fields = nil
	for i, m := range shape.Fields {
		if matches[i] >= 0 {
			continue
		}
		if scope.Declared && m.TakesNull() {
			optional := *m.Shape
			optional.Tag.Optional = true
			m.Shape = &optional
		}
		members.Fields = append(members.Fields, m)
	}
	if scope.Declared || len(members.Fields) < len(shape.Fields) {
		shape.Members = &members
	}
	return shape, nil
}
