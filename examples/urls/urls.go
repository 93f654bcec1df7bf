// Package urls lists the addresses of each site. It shows how to write a
// Writable, a record reader and an input format.
package urls

import (
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// Job reads lines of a site, a tab and a URL.
//
// Its reducer is its combiner too, which is a mistake worth seeing: every pass
// adds a bar, so the output shows how often the combiner ran.
var Job = gomr.Define("urls", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	reduce := gomr.Reduce(appendBars, nil)
	reduce.Combine = appendBars
	return gomr.NewJob(gomr.Map(input{}, pass, p.In...), reduce, p.Out), nil
})

func pass(t *gomr.Task[string, url], site string, u url) error {
	t.Emit(site, u)
	return nil
}

func appendBars(t *gomr.Task[string, url], site string, urls *gomr.Values[string, url]) error {
	var joined strings.Builder
	for u := range urls.All() {
		joined.WriteString(u.String())
		joined.WriteByte('|')
	}
	t.Emit(site, url{joined.String()})
	return nil
}

// A url is a Writable. It needs methods only because its field is unexported.
type url struct{ address string }

func (u url) EncodeWritable(e *writable.Encoder)  { e.Text(u.address) }
func (u *url) DecodeWritable(d *writable.Decoder) { u.address = d.Text() }

// String is what text output writes. As in Java, it replaces bytes that are not UTF-8.
func (u url) String() string { return java.Decode(u.address) }

// input is an input format. It takes its splits from the format that it embeds.
type input struct{ format.KeyValueText }

func (in input) Open(env *task.Env, s split.Split) (format.Reader[string, url], error) {
	env.SetStatus(s.String())
	lines, err := in.KeyValueText.Open(env, s)
	if err != nil {
		return nil, err
	}
	return reader{lines}, nil
}

// reader takes Progress and Close from the reader that it embeds.
type reader struct{ format.Reader[string, string] }

func (r reader) Read() (string, url, error) {
	site, address, err := r.Reader.Read()
	return site, url{address}, err
}
