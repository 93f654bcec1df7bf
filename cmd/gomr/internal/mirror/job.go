package mirror

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// Work is worth a job from this many bytes, where opening a file counts as fileCost.
const (
	largeWork = 8 << 30
	fileCost  = 256 << 10
)

func weight(s step) int64 { return s.size() + fileCost }

func totalWeight(steps []step) (total int64) {
	for _, s := range steps {
		total += weight(s)
	}
	return total
}

// noJob says why no job could do the copying, or returns "".
func (m *mirror) noJob() string {
	switch {
	case m.from.isLocal() || m.to.isLocal():
		return "a job cannot reach this machine's files"
	case !strings.HasPrefix(strings.ToLower(settings.Framework.Get(m.conf)), "yarn"):
		return settings.Framework.Key + " is not yarn: set HADOOP_CONF_DIR to a cluster's client configuration"
	}
	return ""
}

func (m *mirror) checkPlace() error {
	if why := m.noJob(); m.On == YARN && why != "" {
		return errors.New("--on yarn: " + why)
	}
	return nil
}

func (m *mirror) isJob(steps []step) bool {
	if m.On == Auto {
		return m.noJob() == "" && totalWeight(steps) >= largeWork
	}
	return m.On == YARN && len(steps) > 0
}

// share cuts the steps into at most n runs of about the same weight.
func share(steps []step, n int) [][]step {
	shares := make([][]step, n)
	total, before := totalWeight(steps), int64(0)
	for _, s := range steps {
		i := min(int(float64(before+weight(s)/2)/float64(total)*float64(n)), n-1)
		shares[i] = append(shares[i], s)
		before += weight(s)
	}
	return slices.DeleteFunc(shares, func(share []step) bool { return len(share) == 0 })
}

const counterGroup = "gomr sync"

func (m *mirror) counters() map[string]*atomic.Int64 {
	return map[string]*atomic.Int64{
		"Files copied": &m.copied, "Bytes copied": &m.bytes, "Files the same": &m.same, "Files updated": &m.updated,
	}
}

// runJob has a job take the steps.
func (m *mirror) runJob(ctx context.Context, p *plan, steps []step) error {
	shares := share(steps, m.Tasks)
	o := m.Options
	o.From, o.To = m.from.uri(""), m.to.uri("")
	if o.Bandwidth > 0 {
		o.Bandwidth = max(o.Bandwidth/int64(len(shares)), 1)
	}
	result, err := job.Run(context.WithValue(ctx, sharesKey{}, shares), &gomr.Client{Conf: m.conf, Log: m.log}, o)
	if err != nil {
		return err
	}
	for name, n := range m.counters() {
		n.Add(result.Counters.Get(counterGroup, name))
	}
	target, err := m.listTarget(ctx) // an attempt that was killed leaves what it had begun
	if err != nil {
		return err
	}
	p.leftovers = slices.Sorted(maps.Keys(target.leftovers))
	return nil
}

type nothing = writable.Null

const mapTasks = 0 // in a setting for each kind of task

var job = gomr.Define("sync", func(c *conf.Config, o Options) (*gomr.Job, error) {
	settings.TaskBytes.Set(c, 1)                 // a task for each share
	settings.Speculative[mapTasks].Set(c, false) // a second attempt would only double the traffic
	settings.FailedPercent[mapTasks].Set(c, 0)   // no share may be left out
	work := func(t *gomr.Task[nothing, nothing], _ nothing, data []byte) error {
		var steps []step
		if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&steps); err != nil {
			return err
		}
		return runShare(t.Env, o, steps)
	}
	return gomr.NewMapJob(gomr.Map(input{}, work, o.From, o.To), format.Discard[nothing, nothing]{}, ""), nil
})

func runShare(env *task.Env, o Options, steps []step) error {
	ctx := env.Context()
	m, err := open(ctx, env.Conf(), o, os.Stdout, os.Stderr)
	if err != nil {
		return err
	}
	defer m.names.Close()
	m.tick = env.Progress
	again := !strings.HasSuffix(env.AttemptID(), "_0")
	each(ctx, m, steps, func(ctx context.Context, s step) error {
		defer env.Progress()
		if again && s.File.Pieces == nil {
			if err := m.lookAgain(ctx, s.File); err != nil {
				return err
			}
		}
		return m.take(ctx, s)
	})
	if len(m.failures) > 0 {
		return fmt.Errorf("%d files or pieces failed, such as: %w", len(m.failures), m.failures[0])
	}
	for name, n := range m.counters() {
		env.Counter(counterGroup, name).Add(n.Load())
	}
	return ctx.Err()
}

// lookAgain spares a task's retry the files that an earlier attempt has copied.
func (m *mirror) lookAgain(ctx context.Context, p *pair) (err error) {
	if p.To, err = m.to.stat(ctx, p.Name); err != nil {
		return err
	}
	p.Verdict = differs
	return m.judge(ctx, p)
}

// input has a split for each share, and the share is its one record. The client finds
// them in its context, which keeps them out of what every worker is sent.
type (
	input     struct{}
	sharesKey struct{}
)

func (input) Splits(env *task.Env, sides []string) (splits []split.Split, _ error) {
	for _, uri := range sides { // so that the job gets their tokens and keys
		if _, _, err := env.FS().Resolve(env.Context(), uri); err != nil {
			return nil, err
		}
	}
	shares, _ := env.Context().Value(sharesKey{}).([][]step)
	for _, steps := range shares {
		var data bytes.Buffer
		if err := gob.NewEncoder(&data).Encode(steps); err != nil {
			return nil, err
		}
		name := fmt.Sprintf("%d files or pieces from %s", len(steps), fsys.Join(sides[0], steps[0].File.Name))
		splits = append(splits, split.Split{Path: name, Length: totalWeight(steps), Data: data.Bytes()})
	}
	return splits, nil
}

func (input) Open(_ *task.Env, s split.Split) (format.Reader[nothing, []byte], error) {
	return &reader{s.Data}, nil
}

type reader struct{ data []byte }

func (r *reader) Read() (nothing, []byte, error) {
	data := r.data
	if data == nil {
		return nothing{}, nil, io.EOF
	}
	r.data = nil
	return nothing{}, data, nil
}

func (*reader) Progress() float64 { return 0 }
func (*reader) Close() error      { return nil }
