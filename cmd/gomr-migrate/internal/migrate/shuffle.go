package migrate

import (
	"cmp"
	"slices"
	"strings"
)

// shuffle writes the statements that say how records are combined, partitioned and ordered.
func (b *body) shuffle(s settings, types record, old bool) {
	key := types[0].now()
	if c := s.class("combiner"); c != nil {
		t := b.task(c, taskKind{reduce: true, combine: true, old: old, keyVaries: !old && key.class.isOwn()}, types)
		for i := range types {
			b.unify(t.out[i], types[i])
			if distance(t.out[i].now(), types[i].now()) < 0 {
				b.fail("the combiner's %s cannot become the mapper's %s", t.out[i], types[i])
			}
		}
		if t.fold != "" {
			b.linef("reduce.Fold = func(a, b %s) %[1]s { return %s }", b.goType(types[1]), t.fold)
		} else {
			b.linef("reduce.Combine%s = %s", t.suffix, t.code)
		}
	}
	b.partition(s.class("partitioner"), types)
	order := s.class("order")
	if key.class.isOwn() {
		order = cmp.Or(order, b.definedComparator(key.class))
		if m := key.class.override("hashCode", 0); m != nil {
			b.reach(m, b.method, b.at)
		}
		if m := key.class.override("compareTo", 1); m != nil && b.methodName(m) == "Compare" && m.class == key.class {
			b.operation("cmp", key)
		} else if order == nil {
			b.line("reduce.Compare = " + b.operation("cmp", key))
		}
	}
	switch {
	case order == nil:
	case order == lib("KeyFieldBasedComparator"):
		b.line(`reduce.SortKey = java.Must(gomr.KeyFieldOrder(c.Get("mapreduce.partition.keycomparator.options", ""), ` +
			fieldSeparator + "))")
	case isReversal(order) && descending[key.class.name] != "":
		b.line("reduce.SortKey = (*writable.Key)." + descending[key.class.name])
	default:
		b.line("reduce.Compare = " + b.comparator(order, key, true))
	}
	if c := s.class("grouping"); c != nil {
		compare := b.temporary("compareGroups")
		b.linef("%s := %s", compare, b.comparator(c, key, !old))
		b.linef("reduce.SameGroup = func(x, y %s) bool { return %s(x, y) == 0 }", b.goType(key), compare)
	}
}

// descending has the method of writable.Key that sorts each class in reverse.
var descending = map[string]string{
	"Text": "TextDesc", "IntWritable": "Int32Desc", "LongWritable": "Int64Desc", "DoubleWritable": "Float64Desc",
	"FloatWritable": "Float32Desc",
}

const fieldSeparator = `c.Get("mapreduce.map.output.key.field.separator", "\t")`

func (b *body) partition(c *class, types record) {
	switch {
	case c == nil || c == lib("HashPartitioner"):
	case c == lib("KeyFieldBasedPartitioner"):
		b.linef(`reduce.Partition = java.Must(gomr.KeyFieldPartitioner[%s](c.Get("mapreduce.partition.keypartitioner.options", ""), %s))`,
			b.goType(types[1]), fieldSeparator)
	default:
		partitioner := b.instance(c, "partitioner")
		if m := c.override("getPartition", 3); m != nil && b.changesOwnFields(m) {
			b.fail("%s changes its fields as it goes, and a worker's partitioner serves many tasks", c.name)
		}
		b.line("reduce.Partition = " + b.function([]*typ{types[0], types[1],
			named("idx")}, named("idx"), func(args []value) value {
			return b.send(partitioner, "getPartition", args...)
		}))
	}
}

// changesOwnFields reports whether calls of m change the fields of its object.
func (b *body) changesOwnFields(m *method) bool {
	called := b.reachable(b.callsBefore, m)
	return slices.ContainsFunc(m.class.fields, func(f *variable) bool {
		return !f.static && firstIn(f.before.writes, called) != nil && f.node.Get("value").Source() != "new Random()" &&
			!b.readAfterSet(f)
	})
}

// definedComparator returns the class that a key registers with WritableComparator.define.
func (b *body) definedComparator(key *class) *class {
	call := key.node.Find(func(n *node) bool {
		return n.Calls("define") && n.Enclosing("static_initializer").Enclosing("class_declaration") == key.node
	})
	if call == nil {
		return nil
	}
	return scope{file: key.file, class: key}.head(call.Args()[1].Get("type")).class
}

// isReversal reports whether all that a comparator does is to reverse the natural order.
func isReversal(c *class) bool {
	methods := slices.DeleteFunc(slices.Clone(c.load().methods), (*method).isConstructor)
	seesBytes := func(m *method) bool { return len(m.resolve().params) == 6 }
	doesMore := func(m *method) bool {
		names := strings.Join(apply(m.resolve().params, func(p *variable) string { return p.name }), ",")
		return compact(m.node.Get("body").Source()) != "{return-super.compare("+names+");}" || !c.base().class.has("orders")
	}
	return c.has("descending") ||
		c.parent() == nil && slices.ContainsFunc(methods, seesBytes) && !slices.ContainsFunc(methods, doesMore)
}

// comparator returns a comparator class as a function. If raw is set, Hadoop calls
// the method that sees bytes.
func (b *body) comparator(c *class, key *typ, raw bool) string {
	b.requireKnown(c.typ())
	ancestors := c.typ().ancestors()
	stock := ancestors[slices.IndexFunc(ancestors, func(s *typ) bool { return s.class.inLibrary() })].class.has("orders")
	if m := c.override("compare", 6); m != nil && raw {
		v, bytes := b.instance(c, "comparator"), named("Array", named("octet"))
		b.reach(m, b.method, b.at)
		b.unify(m.params[0].typ.args[0], bytes.args[0])
		return "hadoop.RawOrder[" + b.goType(key) + "](" + v.code + "." + b.methodName(m) + ")"
	}
	m := c.findMethod("compare", func(m *method) bool {
		return len(m.params) == 2 && m.fulfils != nil &&
			(!raw || !m.params[0].typ.is("Object") || !c.typ().extends("WritableComparator"))
	})
	if m == nil || stock && raw {
		return b.operation("cmp", key)
	}
	v := b.instance(c, "comparator")
	return b.function([]*typ{key, key}, named("idx"), func(args []value) value {
		return b.invoke(candidate{method: m}, &v, args, nil)
	})
}
