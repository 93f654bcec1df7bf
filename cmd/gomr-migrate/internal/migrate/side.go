package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A side is a gomr.Side: what one kind of call of MultipleOutputs.write goes to.
type side struct {
	name   string // of the named output; "" for the job's own format, "*" if it is not constant
	types  string
	goName string
	users  []*method
}

func (b *body) writeSide(u *use, _ string) value {
	env, args := u.receiver.code, u.args
	switch {
	case u.params[0].name != "String":
		return b.side(env, nil, args[0], args[1], &args[2])
	case len(args) == 4:
		return b.side(env, &args[0], args[1], args[2], &args[3])
	}
	return b.side(env, &args[0], args[1], args[2], nil)
}

// side writes a record to a further output. Name, of a named output, or base, a path, may be nil.
func (b *body) side(env string, name *value, key, val value, base *value) value {
	s := new(side)
	if name != nil {
		if s.name, _ = name.konst.(string); s.name == "" {
			s.name = "*"
		}
	}
	var types []string
	for _, v := range []*value{&key, &val} {
		b.note(v.typ.cell, tested)
		switch {
		case v.typ.is("null"):
			*v = value{code: "writable.Null{}", typ: named("NullWritable")}
		case v.typ.isPrimitive():
			*v = b.convert(*v, v.typ.boxed())
		case !b.mayBeNull(*v):
			*v = b.deref(*v)
		}
		b.writable(v.typ, true)
		t := b.valueType(v.typ)
		if v.pointer {
			t = "*" + t
		}
		types = append(types, t)
	}
	s.types = strings.Join(types, ", ")
	if i := slices.IndexFunc(b.sides, func(o *side) bool { return o.name == s.name && o.types == s.types }); i >= 0 {
		s = b.sides[i]
	} else {
		s.goName = b.global(s.name+" "+s.types, lowerFirst(identifier(strings.Trim(s.name, "*")))+"Output", "byPath")
		b.sides = append(b.sides, s)
	}
	s.users = append(s.users, b.method)
	b.effects++
	if base == nil {
		base = name
	}
	b.linef("%s.EmitTo(%s, %s, %s, %s)", s.goName, env, b.convert(*base, named("String")).code, key.code, val.code)
	return void()
}

func (t *translator) emitSides() {
	var names []string
	for _, s := range t.sides {
		format := "nil"
		if f := t.sideFormats[s.goName]; f != "" && f != "format.TextOutput" {
			format, t.needsClassNames = f+"["+s.types+"]{}", true
		}
		name := unique(cmp.Or(strings.Trim(s.name, "*"), "byPath"), func(name string) bool {
			return slices.Contains(names, name)
		})
		names = append(names, name)
		t.emit(s.users[0].class.file, s.users[0].class.node.Start-1,
			fmt.Sprintf("var %s = gomr.Named[%s](%q, %s)", s.goName, s.types, name, format))
	}
}

// sidesOf lists the sides that a job's tasks write to, and settles their formats.
func (b *body) sidesOf(s settings, units []*method) string {
	var names []string
	reached := b.reachable(append(b.callsBefore, b.calls...), units...)
	for _, side := range b.sidesBefore {
		if !slices.ContainsFunc(side.users, func(m *method) bool { return reached[m] }) {
			continue
		}
		formats := []any{cmp.Or(s.class("lazy"), s.class("output"), lib("TextOutputFormat"))}
		if c := s.class("named/" + side.name); side.name != "" && c != nil {
			formats = []any{c}
		} else if side.name != "" {
			formats = s.list("named")
		}
		for _, c := range formats {
			format := c.(*class).flags["format"]
			if old := b.sideFormats[side.goName]; format == "" || old != "" && old != format {
				b.fail("a further output in the format %s has no translation here; see gomr.Named", c.(*class).name)
			}
			b.sideFormats[side.goName] = format
		}
		names = append(names, side.goName)
	}
	return strings.Join(names, ", ")
}
