// Package streaming is Hadoop Streaming: a job whose mapper, combiner and
// reducer are programs that read standard input and write standard output.
//
// It is an ordinary gomr job. The command "gomr streaming" passes its arguments
// to [Parse] and runs [Job]. All that [Options] lacks is a setting under
// Hadoop's name, such as stream.num.map.output.key.fields.
package streaming

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/split"
)

// Options is the parameters of [Job].
type Options struct {
	Inputs []string
	Output string

	// Each is a command, or the name of one of Hadoop's stock classes. An empty
	// Mapper or Reducer passes records on as they are. Reducer may also be
	// "NONE" or "aggregate".
	Mapper, Combiner, Reducer string

	// Each is the name of one of Hadoop's classes, or empty for the default.
	InputFormat, OutputFormat, Partitioner string

	// InputReader is "StreamXmlRecordReader,begin=TEXT,end=TEXT", or empty.
	InputReader string

	Env        []string // NAME=value, for the commands
	LazyOutput bool     // a task with no records writes no file
}

// flags says how many values each option takes: none, one, or all that follow.
var flags = map[string]int{
	"input": many, "file": many, "cacheFile": many, "cacheArchive": many,
	"output": 1, "mapper": 1, "combiner": 1, "reducer": 1, "numReduceTasks": 1, "io": 1, "cmdenv": 1,
	"inputformat": 1, "inputreader": 1, "outputformat": 1, "partitioner": 1,
	"jobconf": 1, "dfs": 1, "additionalconfspec": 1, "mapdebug": 1, "reducedebug": 1,
	"lazyOutput": 0, "background": 0, "verbose": 0, "debug": 0,
}

const many = -1

var genericFlags = []string{"conf", "fs", "jt", "files", "archives", "libjars", "tokenCacheFile"}

// Parse reads the arguments of "hadoop jar hadoop-streaming.jar": generic
// options, then streaming's own. Those that are settings go into c; -background
// sets gomr.detach.
func Parse(c *conf.Config, args []string) (Options, error) {
	args, err := c.ParseArgs(args)
	if err != nil {
		return Options{}, err
	}
	given, err := gather(args)
	if err != nil {
		return Options{}, err
	}
	first := func(name string) string { return append(given[name], "")[0] } // As in Hadoop, a repeat is ignored.
	command := func(name string) string { return unqualify(first(name), given["file"]) }
	o := Options{
		Output: first("output"), Mapper: command("mapper"), Combiner: command("combiner"), Reducer: command("reducer"),
		InputFormat: first("inputformat"), InputReader: first("inputreader"), OutputFormat: first("outputformat"),
		Partitioner: first("partitioner"), LazyOutput: given["lazyOutput"] != nil,
	}
	for _, list := range given["input"] {
		o.Inputs = append(o.Inputs, split.Paths(list)...)
	}
	if len(o.Inputs) == 0 || o.Output == "" {
		return o, errors.New("-input and -output are required")
	}
	for _, setting := range given["cmdenv"] {
		// Hadoop cuts at every space. That is kept where it loses nothing.
		words := strings.Fields(setting)
		if len(words) < 2 || slices.ContainsFunc(words, func(w string) bool {
			return strings.Index(w, "=") < 1 || w[0] == '-'
		}) {
			words = []string{setting}
		}
		if strings.Index(setting, "=") < 1 {
			return o, errors.New("-cmdenv takes NAME=value")
		}
		o.Env = append(o.Env, words...)
	}
	return o, applySettings(c, given)
}

// gather returns the values of each option.
func gather(args []string) (map[string][]string, error) {
	given := make(map[string][]string)
	for len(args) > 0 {
		name, isFlag := strings.CutPrefix(args[0], "-")
		name = strings.TrimPrefix(name, "-")
		n, known := flags[name]
		switch {
		case !isFlag:
			return nil, fmt.Errorf("unexpected argument %q: a command with arguments needs quotes around it", args[0])
		case strings.HasPrefix(name, "D") || slices.Contains(genericFlags, name):
			flag, _, _ := strings.Cut(args[0], "=")
			return nil, fmt.Errorf("%s is a generic option, which must come before streaming's own", flag)
		case !known:
			return nil, unknownFlag(name)
		case n == many:
			n = slices.IndexFunc(append(args[1:len(args):len(args)], "-"), func(arg string) bool {
				return strings.HasPrefix(arg, "-")
			})
		case n == 0:
			given[name], args = []string{}, args[1:]
			continue
		}
		if n == 0 || len(args) <= n || args[1] == "" {
			return nil, fmt.Errorf("-%s needs a value", name)
		}
		given[name], args = append(given[name], args[1:1+n]...), args[1+n:]
	}
	return given, nil
}

func unknownFlag(name string) error {
	for known := range flags {
		if strings.EqualFold(known, name) {
			return fmt.Errorf("unknown option -%s: it is spelled -%s", name, known)
		}
	}
	return fmt.Errorf("unknown option -%s", name)
}

// unqualify drops the folder from a command's program if -file ships that,
// since it arrives in the task's working folder.
func unqualify(command string, shipped []string) string {
	program, _, _ := strings.Cut(command, " ")
	path, _ := filepath.Abs(program)
	for _, file := range shipped {
		if file, err := filepath.Abs(file); err == nil && file == path {
			return filepath.Base(program) + command[len(program):]
		}
	}
	return command
}

// applySettings turns the options that stand for settings into those.
func applySettings(c *conf.Config, given map[string][]string) error {
	add := func(key string, values ...string) {
		if len(values) > 0 {
			c.Set(key, strings.Join(append(c.Strings(key), values...), ","))
		}
	}
	for _, file := range given["file"] {
		files := conf.New()
		if _, err := files.ParseArgs([]string{"-files", file}); err != nil {
			return err
		}
		add("tmpfiles", files.Strings("tmpfiles")...)
	}
	add(settings.CacheFiles.Key, given["cacheFile"]...)
	add(settings.CacheArchives.Key, given["cacheArchive"]...)
	for _, setting := range given["jobconf"] {
		key, value, ok := strings.Cut(setting, "=")
		if !ok {
			return errors.New("-jobconf takes key=value")
		}
		c.Set(key, value)
	}
	for _, file := range given["additionalconfspec"] {
		if err := c.AddFile(file); err != nil {
			return err
		}
	}
	for flag, keys := range map[string][]string{
		"dfs":            {settings.DefaultFS.Key},
		"numReduceTasks": {settings.Reduces.Key},
		"io":             {"stream.map.input", "stream.map.output", "stream.reduce.input", "stream.reduce.output"},
		"mapdebug":       {"mapreduce.map.debug.script"},
		"reducedebug":    {"mapreduce.reduce.debug.script"},
	} {
		for _, key := range keys {
			if values := given[flag]; values != nil {
				c.Set(key, values[0])
			}
		}
	}
	if values := given["numReduceTasks"]; values != nil {
		if _, err := strconv.ParseUint(strings.TrimSpace(values[0]), 10, 31); err != nil {
			return fmt.Errorf("-numReduceTasks takes a number from 0 up, not %q", values[0])
		}
	}
	if given["background"] != nil {
		settings.Detach.Set(c, true)
	}
	return nil
}
