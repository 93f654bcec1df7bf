// Package sort sorts records whose format and classes are named on the command
// line. It shows a job that learns its types only when it runs.
package sort

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/streaming"
	"github.com/gomr-project/gomr/writable"
)

// Options says how records are read, sorted and written.
type Options struct {
	gomr.Paths
	Reduces             int // or -1: none on this machine, and the setting on a cluster
	InFormat, OutFormat string
	Key, Value          string // Java classes
	TotalOrder          *gomr.Sampling
}

// Job sorts each reducer's share of the records.
var Job = gomr.Define("sorter", func(c *conf.Config, o Options) (*gomr.Job, error) {
	in, err := format.InputForClass(o.InFormat)
	if err != nil {
		return nil, err
	}
	return NewJob(c, in, o)
})

// NewJob returns a job that sorts the records of in.
func NewJob(c *conf.Config, in format.Input[any, any], o Options) (*gomr.Job, error) {
	out, err := format.OutputForClass(o.OutFormat, o.Key, o.Value)
	if err != nil {
		return nil, err
	}
	if o.Reduces >= 0 || c.Get("mapreduce.framework.name", "local") == "local" {
		c.Set("mapreduce.job.reduces", strconv.Itoa(max(o.Reduces, 0)))
	}
	reduce := gomr.Reduce(gomr.Identity[any, any], out)
	reduce.KeyClass, reduce.ValueClass = o.Key, o.Value
	if err := streaming.Configure(c, reduce); err != nil {
		return nil, err
	}
	if o.TotalOrder != nil {
		reduce.Partition, reduce.TotalOrder = nil, o.TotalOrder
	}
	return gomr.NewJob(gomr.Map(in, pass, o.In...), reduce, o.Out), nil
}

func pass(t *gomr.Task[any, any], key, value any) error {
	t.Emit(key, value)
	return nil
}

const usage = gomr.UsageError("[-r N] [-inFormat CLASS] [-outFormat CLASS] [-outKey CLASS] [-outValue CLASS] " +
	"[-totalOrder FREQUENCY SAMPLES SPLITS] IN OUT")

// Parse reads the arguments of Hadoop's Sort.
func Parse(args []string) (Options, error) {
	o, err := ParseMany(args)
	if err == nil && len(o.In) != 1 {
		err = usage
	}
	if err != nil {
		return o, err
	}
	o.In, o.Value = split.Paths(o.In[0]), cmp.Or(o.Value, writable.BytesClass)
	return o, nil
}

// ParseMany is like Parse, but takes several inputs and has no default for Value.
func ParseMany(args []string) (o Options, err error) {
	o = Options{
		Reduces:   -1,
		InFormat:  "SequenceFileInputFormat",
		OutFormat: "SequenceFileOutputFormat",
		Key:       writable.BytesClass,
	}
	var paths []string
	for len(args) > 0 && err == nil {
		option := args[0]
		args = args[1:]
		next := func() (arg string) {
			if len(args) == 0 {
				err = fmt.Errorf("%s lacks a value", option)
				return ""
			}
			arg, args = args[0], args[1:]
			return arg
		}
		number := func() int {
			n, bad := strconv.ParseUint(next(), 10, 31)
			if bad != nil {
				err = cmp.Or(err, fmt.Errorf("%s takes a number from 0 up", option))
			}
			return int(n)
		}
		switch option {
		case "-r":
			o.Reduces = number()
		case "-inFormat":
			o.InFormat = next()
		case "-outFormat":
			o.OutFormat = next()
		case "-outKey":
			o.Key = next()
		case "-outValue":
			o.Value = next()
		case "-totalOrder":
			var frequency float64
			frequency, err = strconv.ParseFloat(next(), 64)
			o.TotalOrder = &gomr.Sampling{Frequency: frequency, Samples: number(), Splits: cmp.Or(number(), math.MaxInt32)}
		default:
			paths = append(paths, option)
			if strings.HasPrefix(option, "-") {
				flag, _, _ := strings.Cut(option, "=")
				err = fmt.Errorf("%s is no option here", flag)
			}
		}
	}
	if err != nil {
		return o, fmt.Errorf("%w: %w", err, usage)
	}
	if len(paths) < 2 {
		return o, usage
	}
	o.In, o.Out = paths[:len(paths)-1], paths[len(paths)-1]
	return o, nil
}
