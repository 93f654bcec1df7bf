package main

import (
	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
)

func snappyBlocks(c *conf.Config) format.Output[string, string] {
	c.Set("mapreduce.output.fileoutputformat.compress", "true")
	c.Set("mapreduce.output.fileoutputformat.compress.type", "BLOCK")
	c.Set("mapreduce.output.fileoutputformat.compress.codec", "org.apache.hadoop.io.compress.SnappyCodec")
	return format.SequenceFileOutput[string, string]{}
}

// pack makes resort's input from TeraSort's.
var pack = gomr.Define("pack", func(c *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	c.Set("mapreduce.input.fileinputformat.split.minsize", "250000000")
	return gomr.NewMapJob(gomr.Map(format.Text{}, func(t *gomr.Task[string, string], _ int64, line string) error {
		t.Emit(line[:10], line[10:])
		return nil
	}, p.In...), snappyBlocks(c), p.Out), nil
})

// resort sorts block-compressed SequenceFiles.
var resort = gomr.Define("resort", func(c *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	return gomr.NewJob(gomr.Map(format.SequenceFile[string, string]{},
		func(t *gomr.Task[string, string], key, value string) error {
			t.Emit(key, value)
			return nil
		}, p.In...), gomr.Reduce(gomr.Identity[string, string], snappyBlocks(c)), p.Out), nil
})
