package jobtest

import (
	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
)

var keyFiles = gomr.Named[string, string]("keys", nil)

// FanOut writes each line of its input to the file by/KEY.
var FanOut = gomr.Define("file for each key", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	write := func(t *gomr.Task[string, string], key, value string) error {
		keyFiles.EmitTo(t.Env, "by/"+key, key, value)
		return nil
	}
	job := gomr.NewMapJob(gomr.Map(format.KeyValueText{}, write, p.In...), nil, p.Out)
	job.Sides = []gomr.AnySide{keyFiles}
	return job, nil
})
