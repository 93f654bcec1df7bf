package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// shuffle writes the statements that say how records are combined, partitioned and ordered.
func (b jobWriter) shuffle(s analyze.Settings, kv recordTypes, old bool) {
	b.requireShuffled(kv)
	key := kv[0].Actual()
	if c := s.Class("combiner"); c != nil {
		t := b.task(c, taskKind{reduce: true, combine: true, old: old, keyVaries: !old && key.Class.IsOwn()}, kv)
		for i := range kv {
			b.Unify(t.out[i], kv[i])
			if types.Distance(t.out[i].Actual(), kv[i].Actual()) < 0 {
				b.fail("the combiner's %s cannot become the mapper's %s", t.out[i], kv[i])
			}
		}
		if t.fold != "" {
			b.linef("reduce.Fold = func(a, b %s) %[1]s { return %s }", b.goType(kv[1]), t.fold)
		} else {
			b.linef("reduce.Combine%s = %s", t.suffix, t.code)
		}
	}
	b.partition(s, kv)
	order := s.Class("order")
	if key.Class.IsOwn() {
		order = cmp.Or(order, b.definedComparator(key.Class))
		if m := key.Class.Override("hashCode", 0); m != nil {
			b.reach(m, b.Method, b.at)
		}
		if m := key.Class.Override("compareTo", 1); m != nil && b.methodName(m) == "Compare" && m.Class == key.Class {
			b.operation("cmp", key)
		} else if order == nil {
			b.line("reduce.Compare = " + b.operation("cmp", key))
		}
	}
	switch {
	case order == nil:
	case order == types.Library("KeyFieldBasedComparator"):
		b.line(`reduce.SortKey = java.Must(gomr.KeyFieldOrder(c.Get("mapreduce.partition.keycomparator.options", ""), ` +
			fieldSeparator + "))")
	case isReversal(order) && descending[key.Class.Name] != "":
		b.line("reduce.SortKey = (*writable.Key)." + descending[key.Class.Name])
	default:
		b.line("reduce.Compare = " + b.comparator(order, key, true))
	}
	if c := s.Class("grouping"); c != nil {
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

func (b jobWriter) partition(s analyze.Settings, kv recordTypes) {
	switch c := s.Class("partitioner"); {
	case c == types.Library("TotalOrderPartitioner"):
		b.requireNaturalOrder(s, kv[0])
		b.line("reduce.TotalOrder = hadoop.TotalOrder(c)")
	case c == nil || c == types.Library("HashPartitioner"):
	case c == types.Library("KeyFieldBasedPartitioner"):
		b.linef(`reduce.Partition = java.Must(gomr.KeyFieldPartitioner[%s](`+
			`c.Get("mapreduce.partition.keypartitioner.options", ""), %s))`,
			b.goType(kv[1]), fieldSeparator)
	default:
		partitioner := b.instance(c, "partitioner")
		if m := c.Override("getPartition", 3); m != nil && b.changesOwnFields(m) {
			b.fail("%s changes its fields as it goes, and a worker's partitioner serves many tasks", c.Name)
		}
		b.line("reduce.Partition = " + b.function([]*types.Type{kv[0], kv[1],
			types.Named("idx")}, types.Named("idx"), func(args []value) value {
			return b.send(partitioner, "getPartition", args...)
		}))
	}
}

// changesOwnFields reports whether calls of m change the fields of its object.
func (b jobWriter) changesOwnFields(m *types.Method) bool {
	called := analyze.Reachable(b.facts.Calls, m)
	return slices.ContainsFunc(m.Class.Fields, func(f *types.Variable) bool {
		return !f.Static && analyze.FirstIn(f.Before.Writes, called) != nil &&
			f.Node.Get("value").Source() != "new Random()" &&
			!b.facts.ReadAfterSet(f)
	})
}

// definedComparator returns the class that a key registers with WritableComparator.define.
func (b jobWriter) definedComparator(key *types.Class) *types.Class {
	call := key.Node.Find(func(n *syntax.Node) bool {
		return n.Calls("define") && n.Enclosing("static_initializer").Enclosing("class_declaration") == key.Node
	})
	if call == nil {
		return nil
	}
	return types.Scope{File: key.File, Class: key}.Head(call.Args()[1].Get("type")).Class
}

// isReversal reports whether all that a comparator does is to reverse the natural order.
func isReversal(c *types.Class) bool {
	methods := slices.DeleteFunc(slices.Clone(c.Load().Methods), (*types.Method).IsConstructor)
	seesBytes := func(m *types.Method) bool { return len(m.Resolve().Params) == 6 }
	doesMore := func(m *types.Method) bool {
		names := strings.Join(lists.Map(m.Resolve().Params, func(p *types.Variable) string { return p.Name }), ",")
		return syntax.Compact(m.Node.Get("body").Source()) != "{return-super.compare("+names+");}" ||
			!c.Base().Class.Has("orders")
	}
	return c.Has("descending") ||
		c.Parent() == nil && slices.ContainsFunc(methods, seesBytes) && !slices.ContainsFunc(methods, doesMore)
}

// comparator returns a comparator class as a function. If raw is set, Hadoop calls
// the method that sees bytes.
func (b jobWriter) comparator(c *types.Class, key *types.Type, raw bool) string {
	b.requireKnown(c.Type())
	ancestors := c.Type().Ancestors()
	stock := ancestors[slices.IndexFunc(ancestors, func(s *types.Type) bool {
		return s.Class.InLibrary()
	})].Class.Has("orders")
	if m := c.Override("compare", 6); m != nil && raw {
		v, bytes := b.instance(c, "comparator"), types.Named("Array", types.Named("octet"))
		b.reach(m, b.Method, b.at)
		b.Unify(m.Params[0].Type.Args[0], bytes.Args[0])
		return "hadoop.RawOrder[" + b.goType(key) + "](" + v.code + "." + b.methodName(m) + ")"
	}
	m := c.FindMethod("compare", func(m *types.Method) bool {
		return len(m.Params) == 2 && m.Fulfils != nil &&
			(!raw || !m.Params[0].Type.Is("Object") || !c.Type().Extends("WritableComparator"))
	})
	if m == nil || stock && raw {
		return b.operation("cmp", key)
	}
	v := b.instance(c, "comparator")
	return b.function([]*types.Type{key, key}, types.Named("idx"), func(args []value) value {
		return b.invoke(types.Candidate{Method: m}, &v, args, nil)
	})
}

// requireNaturalOrder fails for a job that has a comparator, which TotalOrderPartitioner heeds only for some keys.
func (b jobWriter) requireNaturalOrder(s analyze.Settings, key *types.Type) {
	if c := key.Actual().Class; s["order"] != nil || c.IsOwn() && b.definedComparator(c) != nil {
		b.fail("a total order by a comparator has no translation; see gomr.Sampling")
	}
}

// callWritePartitions translates InputSampler.writePartitionFile, which reads the job's input in the driver.
func callWritePartitions(b *body, u *use, _ string) value {
	b.jobs.planned()
	variants := b.facts.Plan.Samples[b.at]
	if variants == nil && !b.strict {
		return void()
	}
	if len(variants) != 1 || variants[0].List("input") != nil || variants[0]["filter"] != nil {
		b.fail("sampling has a translation only for a job with one input format, and no filter; see gomr.Sampling")
	}
	s := variants[0]
	in := analyze.Input{Format: s.Class("input"), Mapper: s.Class("mapper")}
	if in.Format != nil && in.Format.IsOwn() {
		b.fail("sampling %s has no translation; see gomr.Sampling", in.Format.Name)
	}
	declared := recordOf(s, "key", "value", recordTypes{types.Named("LongWritable"), types.Named("Text")})
	format, kv := b.jobs.input(s, in, recordOf(s, "mapKey", "mapValue", declared))
	b.jobs.requireNaturalOrder(s, kv[0])
	b.needsClassNames = true
	b.linef("hadoop.WritePartitionFile(%s, %s, %s, %s)",
		b.jobs.configurationOf(u), format, b.operation("cmp", kv[0]), b.deref(u.args[1]).code)
	return void()
}
