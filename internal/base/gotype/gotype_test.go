package gotype_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/internal/base/gotype"
)

type tree struct {
	At    time.Time
	Kids  []*tree
	Marks map[string]int8
}

func TestWalk(t *testing.T) {
	var seen []string
	err := gotype.Walk(reflect.TypeFor[tree](), func(p gotype.Part) error {
		seen = append(seen, p.Field.Name+":"+p.Type.Kind().String())
		if gotype.HasMethod(p.Type, "GobEncode") {
			return gotype.SkipInside
		}
		return nil
	})
	const want = ":struct At:struct Kids:slice :ptr :struct Marks:map :string :int8"
	if got := strings.Join(seen, " "); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestMadeOf(t *testing.T) {
	named := reflect.TypeFor[[2]struct{ S string }]()
	if gotype.MadeOf(named) || !gotype.MadeOf(named, reflect.String) || gotype.MadeOf(reflect.TypeFor[tree]()) {
		t.Error("a string or a pointer was misjudged")
	}
}

func TestPromotedMethodIsPartial(t *testing.T) {
	type wrapper struct{ time.Time }
	type wider struct {
		time.Time
		Limit int
	}
	if !gotype.HasMethod(reflect.TypeFor[wrapper](), "GobEncode") {
		t.Error("a bare wrapper has its field's method")
	}
	if w := reflect.TypeFor[wider](); gotype.HasMethod(w, "GobEncode") || !gotype.Partial(w, "GobEncode") {
		t.Error("the method would drop Limit")
	}
}

func TestFields(t *testing.T) {
	type row struct {
		Kept    int `a:"kept" b:"-"`
		Dropped int `b:"-"`
		hidden  int
	}
	fields, err := gotype.Fields(reflect.TypeOf(row{hidden: 1}), "a", "b")
	lost, _ := errors.AsType[gotype.UnexportedError](err)
	if len(fields) != 1 || fields[0].Name != "Kept" || lost.Field.Name != "hidden" {
		t.Errorf("got %v, %v", fields, err)
	}
}
