package streaming

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/writable"
)

// Job is a streaming job.
var Job = gomr.Define("streamjob", define)

func define(c *conf.Config, o Options) (*gomr.Job, error) {
	p, err := newPlan(c, o)
	if err != nil {
		return nil, err
	}
	if p.allText() {
		return build[string](p)
	}
	return build[any](p)
}

// classes is the Java classes of a key and a value.
type classes struct{ key, value string }

var textClasses = classes{writable.TextClass, writable.TextClass}

// A plan is a job's options and settings, checked.
type plan struct {
	Options
	conf                               *conf.Config
	mapIn, mapOut, reduceIn, reduceOut protocol
	textInput, reduces                 bool
	mapped, written                    classes
}

func newPlan(c *conf.Config, o Options) (_ *plan, err error) {
	p := &plan{Options: o, conf: c}
	p.textInput = o.InputReader == "" && (o.InputFormat == "" || simpleName(o.InputFormat) == "TextInputFormat")
	if o.Reducer == "NONE" {
		settings.Reduces.Set(c, 0)
	}
	n, err := settings.Reduces.Read(c)
	if err != nil {
		return nil, err
	}
	p.reduces = n != 0
	if !p.reduces {
		p.Combiner, p.Reducer = "", ""
	}
	for name, proto := range map[string]*protocol{
		"map.input":     &p.mapIn,
		"map.output":    &p.mapOut,
		"reduce.input":  &p.reduceIn,
		"reduce.output": &p.reduceOut,
	} {
		if *proto, err = readProtocol(c, name); err != nil {
			return nil, err
		}
	}
	p.mapIn.omitKey = settings.IgnoreKey.Or(p.textInput || p.rowFormat() != nil).Get(c)
	p.mapped, p.written = p.classes()
	return p, nil
}

// classes returns what the mapper emits and what the job writes. Where Hadoop
// would need settings to say so, the classes of the stage before are assumed.
func (p *plan) classes() (mapped, written classes) {
	set := func(prefix string, otherwise classes) classes {
		get := func(key, def string) string { return strings.TrimSpace(p.conf.Get(prefix+key, def)) }
		return classes{get(".key.class", otherwise.key), get(".value.class", otherwise.value)}
	}
	switch name, stock := stockName(p.Mapper); {
	case !stock:
		mapped = p.mapOut.classes()
	case name == "TokenCountMapper" || name == "RegexMapper":
		mapped = classes{writable.TextClass, writable.LongClass}
	case name == "FieldSelectionMapReduce":
		mapped = textClasses
	default:
		read, known := p.inputClasses()
		if name == "InverseMapper" {
			read = classes{read.value, read.key}
		}
		if !known {
			read = set("mapreduce.job.output", read)
		}
		mapped = set("mapreduce.map.output", read)
	}
	if _, stock := stockName(p.Reducer); !stock {
		return mapped, p.reduceOut.classes()
	}
	return mapped, mapped
}

// allText reports whether records are pairs of strings from the mapper on, and
// so need not be boxed in interfaces.
func (p *plan) allText() bool {
	name := simpleName(p.OutputFormat)
	return p.mapped == textClasses && p.written == textClasses && (name == "" || name == "TextOutputFormat") &&
		(p.Combiner == "" || p.reduceOut.classes() == textClasses)
}

// build makes the job, with keys and values of type T: string or any.
func build[T any](p *plan) (job *gomr.Job, err error) {
	if _, err := p.input(); err != nil {
		return nil, fmt.Errorf("-inputformat: %w", err)
	}
	m, err := newMapper[T](p)
	if err != nil {
		return nil, fmt.Errorf("-mapper: %w", err)
	}
	out, err := newOutput[T](p)
	if err != nil {
		return nil, err
	}
	if !p.reduces {
		job = gomr.NewMapJob(m, out, p.Output)
	} else if r, err := newReducer(p, out); err != nil {
		return nil, err
	} else {
		job = gomr.NewJob(m, r, p.Output)
	}
	job.OldAPI = true
	return job, nil
}

func newMapper[T any](p *plan) (*gomr.Mapper[T, T], error) {
	name, stock := stockName(p.Mapper)
	if !stock && p.textInput && p.mapIn.name == text && p.mapIn.omitKey { // By far the commonest case.
		return pipeMapper[T](p, format.Text{}, func(dst []byte, _ int64, line string) ([]byte, error) {
			return append(append(dst, line...), '\n'), nil
		})
	}
	in, err := p.input()
	if err != nil {
		return nil, err
	}
	if !stock {
		return pipeMapper[T](p, in, writer[any](p.mapIn))
	}
	f, err := stockMapper(p, name)
	return gomr.Map(in, func(t *gomr.Task[T, T], key, value any) error {
		return f(key, value, func(key, value any) {
			k, okKey := key.(T)
			v, okValue := value.(T)
			if !okKey || !okValue {
				t.Fail(fmt.Errorf("the mapper emits %s and %s, but the job's classes are Text",
					writable.ClassOf(key), writable.ClassOf(value)))
				return
			}
			t.Emit(k, v)
		})
	}, p.Inputs...), err
}

func pipeMapper[T, K, V any](p *plan, in format.Input[K, V], write writeFunc[K, V]) (*gomr.Mapper[T, T], error) {
	cmd, err := newCommand(p, p.Mapper)
	read := reader[T](p.mapOut)
	return gomr.MapTask(in, func(t *gomr.Task[T, T], records *gomr.Records[K, V]) error {
		return pipe(t.Env, cmd, records.Next, write, read, t.Emit)
	}, p.Inputs...), err
}

func newOutput[T any](p *plan) (out format.Output[T, T], err error) {
	out = format.TextOutput[T, T]{}
	if p.OutputFormat != "" && !p.allText() {
		untyped, err := format.OutputForClass(p.OutputFormat, p.written.key, p.written.value)
		if err != nil {
			return nil, err
		}
		out = untyped.(format.Output[T, T])
	}
	if p.LazyOutput {
		out = format.Lazy(out)
	}
	return out, nil
}

type reduceFunc[T any] = func(*gomr.Task[T, T], *gomr.Groups[T, T]) error

func newReducer[T any](p *plan, out format.Output[T, T]) (*gomr.Reducer[T, T], error) {
	reduce, err := newReduceFunc[T](p, p.Reducer)
	if err != nil {
		return nil, fmt.Errorf("-reducer: %w", err)
	}
	r := gomr.ReduceTask(reduce, out)
	if !p.allText() {
		r.KeyClass, r.ValueClass = p.mapped.key, p.mapped.value
	}
	if name, _ := stockName(p.Reducer); name == aggregateClass {
		if p.mapped != textClasses {
			return nil, fmt.Errorf("-reducer aggregate takes Text, not %s and %s", p.mapped.key, p.mapped.value)
		}
		r.Combine = func(t *gomr.Task[T, T], key T, values *gomr.Values[T, T]) error {
			return aggregate(t, key, values, true)
		}
	} else if p.Combiner != "" {
		if r.CombineTask, err = newReduceFunc[T](p, p.Combiner); err != nil {
			return nil, fmt.Errorf("-combiner: %w", err)
		}
	}
	const oldKey = "mapred.partitioner.class"
	if class := cmp.Or(p.Partitioner, p.conf.Get(oldKey, "")); class != "" {
		p.conf.Set(partitionerKey, class)
	}
	p.conf.Unset(oldKey) // It would draw a warning that it has no effect.
	if err := Configure(p.conf, r); err != nil {
		return nil, err
	}
	if r.SortKey != nil { // The old API groups by equality, whatever the order.
		r.SameGroup = func(a, b T) bool { return any(a) == any(b) }
		settings.WholeGroups.Set(p.conf, false)
	}
	return r, nil
}

func newReduceFunc[T any](p *plan, spec string) (reduceFunc[T], error) {
	if name, stock := stockName(spec); stock {
		f, err := stockReducer[T](p, name)
		return func(t *gomr.Task[T, T], groups *gomr.Groups[T, T]) error {
			for key, values := range groups.All() {
				if err := f(t, key, values); err != nil {
					return err
				}
			}
			return nil
		}, err
	}
	cmd, err := newCommand(p, spec)
	write, read := writer[T](p.reduceIn), reader[T](p.reduceOut)
	return func(t *gomr.Task[T, T], groups *gomr.Groups[T, T]) error {
		_, values, more := groups.Next()
		emit := t.Emit
		if !more { // Hadoop runs an idle reducer, but drops what it prints.
			emit = func(T, T) {}
		}
		return pipe(t.Env, cmd, func() (key, value T, _ bool) {
			for ; more; _, values, more = groups.Next() {
				if value, ok := values.Next(); ok {
					return values.Key(), value, true
				}
			}
			return key, value, false
		}, write, read, emit)
	}, err
}

// simpleName drops the package from the name of one of Hadoop's classes.
func simpleName(class string) string {
	if class = strings.TrimSpace(class); strings.HasPrefix(class, "org.apache.hadoop.") {
		return class[strings.LastIndexByte(class, '.')+1:]
	}
	return class
}

// stockName returns the class that a -mapper or -reducer names, unless it is a command.
func stockName(spec string) (name string, stock bool) {
	if strings.EqualFold(spec, "aggregate") {
		return aggregateClass, true
	}
	return cmp.Or(simpleName(spec), "Identity"), spec == "" || simpleName(spec) != strings.TrimSpace(spec)
}
