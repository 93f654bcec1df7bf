package emit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A side is a gomr.Side: what one kind of call of MultipleOutputs.write goes to.
type side struct {
	name   string // of the named output; "" for the job's own format, "*" if it is not constant
	types  string
	goName string
	users  []*types.Method
}

func callWriteSide(b *body, u *use, _ string) value {
	env, args := u.receiver.code, u.args
	switch {
	case u.Params[0].Name != "String":
		return b.jobs.side(env, nil, args[0], args[1], &args[2])
	case len(args) == 4:
		return b.jobs.side(env, &args[0], args[1], args[2], &args[3])
	}
	return b.jobs.side(env, &args[0], args[1], args[2], nil)
}

// side writes a record to a further output. Name, of a named output, or base, a path, may be nil.
func (b jobWriter) side(env string, name *value, key, val value, base *value) value {
	s := new(side)
	if name != nil {
		if s.name, _ = name.constant.(string); s.name == "" {
			s.name = "*"
		}
	}
	var spelled []string
	for _, v := range []*value{&key, &val} {
		b.Note(v.typ.Cell, analyze.Tested)
		switch {
		case v.typ.Is("null"):
			*v = value{code: "writable.Null{}", typ: types.Named("NullWritable")}
		case v.typ.IsPrimitive():
			*v = b.convert(*v, v.typ.Boxed())
		case !b.mayBeNull(*v):
			*v = b.deref(*v)
		}
		b.writable(v.typ, true)
		t := b.valueType(v.typ)
		if v.pointer {
			t = "*" + t
		}
		spelled = append(spelled, t)
	}
	s.types = strings.Join(spelled, ", ")
	if i := slices.IndexFunc(b.sides, func(o *side) bool { return o.name == s.name && o.types == s.types }); i >= 0 {
		s = b.sides[i]
	} else {
		s.goName = b.global(s.name+" "+s.types, gocode.LowerFirst(gocode.Identifier(strings.Trim(s.name, "*")))+"Output",
			"byPath")
		b.sides = append(b.sides, s)
	}
	s.users = append(s.users, b.Method)
	b.effects++
	if base == nil {
		base = name
	}
	b.linef("%s.EmitTo(%s, %s, %s, %s)", s.goName, env, b.convert(*base, types.Named("String")).code, key.code, val.code)
	return void()
}

func (t *Translator) emitSides() {
	var names []string
	for _, s := range t.sides {
		format := "nil"
		if f := t.sideFormats[s.goName]; f != "" && f != "format.TextOutput" {
			format, t.needsClassNames = f+"["+s.types+"]{}", true
		}
		name := gocode.Unique(cmp.Or(strings.Trim(s.name, "*"), "byPath"), func(name string) bool {
			return slices.Contains(names, name)
		})
		names = append(names, name)
		t.emit(s.users[0].Class.File, s.users[0].Class.Node.Start-1,
			fmt.Sprintf("var %s = gomr.Named[%s](%q, %s)", s.goName, s.types, name, format))
	}
}

// sidesOf lists the sides that a job's tasks write to, and settles their formats.
func (b jobWriter) sidesOf(s analyze.Settings, units []*types.Method) string {
	var names []string
	reached := analyze.Reachable(append(b.facts.Calls, b.Calls...), units...)
	for _, side := range b.last.sides {
		if !slices.ContainsFunc(side.users, func(m *types.Method) bool { return reached[m] }) {
			continue
		}
		formats := []any{cmp.Or(s.Class("lazy"), s.Class("output"), types.Library("TextOutputFormat"))}
		if c := s.Class("named/" + side.name); side.name != "" && c != nil {
			formats = []any{c}
		} else if side.name != "" {
			formats = s.List("named")
		}
		for _, c := range formats {
			format := c.(*types.Class).Flags["format"]
			if old := b.sideFormats[side.goName]; format == "" || old != "" && old != format {
				b.fail("a further output in the format %s has no translation here; see gomr.Named", c.(*types.Class).Name)
			}
			b.sideFormats[side.goName] = format
		}
		names = append(names, side.goName)
	}
	return strings.Join(names, ", ")
}
