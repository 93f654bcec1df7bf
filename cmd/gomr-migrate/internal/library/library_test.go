package library

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestParseSpecs(t *testing.T) {
	got := ParseSpecs("Map<K,V[]>, =T?, str...")
	want := []*Spec{
		{Name: "Map", Args: []*Spec{{Name: "K"}, {Name: "Array", Args: []*Spec{{Name: "V"}}}}},
		{Name: "T", Copied: true, Nullable: true},
		{Name: "str", Variadic: true},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestParseTable(t *testing.T) {
	classes, err := parseTable(`package a b
class Bag<E> as Bag Sack : List<E> = []$E ~~ *java.Bag[$E] | value key=id
	boolean add|offer!(E) = plain ~~ general
	static int SIZE = 8`)
	if err != nil {
		t.Fatal(err)
	}
	c := classes[0]
	if !slices.Equal(c.Paths, []string{"a.Bag", "a.Sack", "b.Bag", "b.Sack"}) || c.Flags["key"] != "id" ||
		c.PlainType != "[]$E" || c.GoType != "*java.Bag[$E]" {
		t.Errorf("got the class %+v", c)
	}
	add, offer := c.Members["add"][0], c.Members["offer"][0]
	if add.Changes || !offer.Changes || add.PlainTemplate != "plain" || add.Template != "general" {
		t.Errorf("got the methods %+v and %+v", add, offer)
	}
	if size := c.Members[".SIZE"]; len(size) != 1 || !size[0].Static {
		t.Errorf("got the field %+v", size)
	}
	if _, err := parseTable("package a\n\tint size() = 0"); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("a member outside any class gave %v", err)
	}
}

func TestTablesNameOnlyWhatTheyDefine(t *testing.T) {
	classes, defined := Classes(), map[string]bool{}
	for _, c := range classes {
		if defined[c.Name] {
			t.Errorf("%s is defined twice", c.Name)
		}
		defined[c.Name] = true
	}
	var check func(where string, specs []*Spec)
	check = func(where string, specs []*Spec) {
		for _, s := range specs {
			if s == nil {
				continue
			}
			_, pseudo := PseudoTypes[s.Name]
			if !defined[s.Name] && !pseudo && !s.IsVariable() && s.Literals() == nil {
				t.Errorf("%s names %s, which no table defines", where, s.Name)
			}
			check(where, s.Args)
		}
	}
	for _, c := range classes {
		check(c.Name, c.Supers)
		for name, members := range c.Members {
			for _, m := range members {
				check(c.Name+"."+name, append([]*Spec{m.Result}, m.Params...))
			}
		}
	}
}
