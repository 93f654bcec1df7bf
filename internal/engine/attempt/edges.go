package attempt

import (
	"fmt"
	"slices"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/shuffle"
	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/task"
)

// fetchShare is the part of a reducer's progress that fetching stands for.
const fetchShare = 0.2

func (a *Attempt) newDisks() *sorter.Disks {
	ctx := meter.With(a.env.Context(), &a.diskMeter)
	return sorter.NewDisks(ctx, a.host.Dirs, a.as.Attempt.String(), sorter.ReadLimits(a.host.Job.Conf))
}

func (a *Attempt) configureSort(disk sorter.Disk) (err error) {
	s := a.host.Job.Settings
	a.sort = sorter.Config{
		Disk:   disk,
		Arena:  a.host.Arena,
		Memory: s.Phases[a.as.Attempt.Kind].SortBytes,
		Width:  s.MergeWidth,
		Cached: a.cacheShare(),
	}
	if s.Encrypt {
		a.sort.Cipher = a.host.DataKey.Cipher()
	}
	if s.MapCodec != "" {
		a.sort.Codec, err = codec.ForClass(s.MapCodec)
	}
	return err
}

// cacheShare returns the attempt's part of the memory in which nodes can keep what a
// stage writes or reads. A quarter of theirs leaves room for the input and the output.
func (a *Attempt) cacheShare() int64 {
	perSlot := sorter.MemoryPerCore() / 4
	return perSlot * int64(min(a.host.Job.Slots, a.as.Width)) / int64(max(a.as.Width, 1))
}

// Sorting returns the sorter's settings for one of n uses that share its memory.
func (a *Attempt) Sorting(compare func(a, b string) int, n int) *sorter.Config {
	c := a.sort
	c.Compare = compare
	c.Memory /= max(n, 1)
	return &c
}

// Collect returns the Collector of one of the stage's Outputs. Call it once for each.
func (a *Attempt) Collect(output int, compare func(a, b string) int, o sorter.Options) *sorter.Collector {
	o.Parts, o.Fail = a.as.Stage.Outputs[output].Parts, a.env.Fail
	a.collectors[output] = sorter.NewCollector(a.Sorting(compare, len(a.collectors)), o)
	return a.collectors[output]
}

// publish puts what was collected where other tasks can fetch it.
func (a *Attempt) publish() error {
	a.result.Written = make([]plan.Written, len(a.collectors))
	for i, c := range a.collectors {
		files, err := c.Finish()
		if err != nil {
			return err
		}
		if most := settings.MaxSpills.Get(a.host.Job.Conf); most > 0 && c.Spills() > most {
			return fmt.Errorf("the task spilled %d times, and %s allows %d: raise %s",
				c.Spills(), settings.MaxSpills.Key, most, settings.SortMB.Key)
		}
		if c.Spills() > len(files) {
			a.result.Rewritten = c.Spills()
		}
		edge := a.as.Stage.Outputs[i]
		a.result.Written[i] = a.measure(edge, files)
		if err := shuffle.Publish(a.host.Dirs, a.host.Job.ID, a.as.Attempt, edge.ID, files); err != nil {
			return err
		}
	}
	return nil
}

func (a *Attempt) measure(edge plan.Edge, files []sorter.File) plan.Written {
	w := plan.Written{Files: len(files)}
	if edge.Measure {
		w.Sizes = make([]int64, edge.Parts)
	}
	stored := a.env.Counter(task.TaskGroup, "MAP_OUTPUT_MATERIALIZED_BYTES")
	for _, f := range files {
		w.Packs += f.Packs
		for part, s := range f.Segments {
			stored.Add(s.Length)
			if edge.Measure {
				w.Sizes[part] += s.Size
			}
		}
	}
	return w
}

// Update tells the attempt of new places for its input. Only one goroutine may call it.
func (a *Attempt) Update(feeds []protocol.Feed) {
	select {
	case unread := <-a.updates:
		feeds = slices.Concat(unread, feeds)
	default:
	}
	a.updates <- feeds
}

func (a *Attempt) complain(c protocol.Complaint) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.complaints = append(a.complaints, c)
}

// fetch brings the stage's Inputs to this node.
func (a *Attempt) fetch(code Code) (err error) {
	if len(a.as.Feeds) == 0 {
		return nil
	}
	for i := range a.as.Feeds {
		if h, ok := code.(Holder); ok && h.Holds(a.Stage(), i) {
			a.as.Feeds[i].Sources = nil
		}
	}
	f := &shuffle.Fetcher{
		Job:      a.host.Job.ID,
		Secret:   a.host.Secret,
		Node:     a.host.Node,
		Dirs:     a.host.Dirs,
		Disk:     a.sort.Disk,
		Settings: a.host.Job.Settings.Fetch,
		DialTLS:  a.host.DialTLS,
		Store:    a.host.Store,
		Updates:  a.updates,
		Complain: a.complain,
		Progress: func(share float64) {
			a.tally.Progress.Set(share)
			a.env.Progress()
		},
	}
	if a.as.Attempt.Kind == plan.ReduceTask {
		a.tally.Progress.Step(fetchShare)
	}
	if a.inputs, err = f.Fetch(a.env.Context(), a.as.Attempt.Task, a.as.Feeds); err != nil {
		return err
	}
	a.fetched.Store(true)
	for _, in := range a.inputs {
		a.env.Counter(task.TaskGroup, "REDUCE_SHUFFLE_BYTES").Add(size(in.Files))
		a.env.Counter(task.TaskGroup, "SHUFFLED_MAPS").Add(int64(len(in.Writers)))
		a.env.Counter(task.TaskGroup, "MERGED_MAP_OUTPUTS").Add(int64(len(in.Writers)))
	}
	return nil
}

func size(files []sorter.File) (n int64) {
	for _, f := range files {
		for _, s := range f.Segments {
			n += s.Length
		}
	}
	return n
}

// Parts returns how many partitions the attempt reads of one of the stage's Inputs.
func (a *Attempt) Parts(input int) int { return a.as.Feeds[input].Parts.Len() }

// Edge returns the ID of the edge that is one of the stage's Inputs.
func (a *Attempt) Edge(input int) int { return a.as.Feeds[input].Edge }

// BeginPart divides the rest of the attempt's progress among n partitions, and
// begins the next.
func (a *Attempt) BeginPart(n int) { a.tally.Progress.Step((1 - fetchShare) / float64(n)) }

// A merger is an open partition of one of the stage's Inputs.
type merger struct {
	*sorter.Merger
	input int
}

// Merge returns the records of one of the Parts of an input, in order. It closes
// the input's last Merger.
func (a *Attempt) Merge(input, part int, compare func(a, b string) int) (*sorter.Merger, error) {
	if err := a.mergeError(); err != nil {
		return nil, err
	}
	a.mergers = slices.DeleteFunc(a.mergers, func(m merger) bool {
		if m.input == input {
			m.Close()
		}
		return m.input == input
	})
	var files []sorter.File
	for _, f := range a.inputs[input].Files {
		f.Segments = f.Segments[part : part+1]
		if f.Segments[0].Length > 0 {
			files = append(files, f)
		}
	}
	c := a.Sorting(compare, len(a.inputs))
	c.Width = max(c.Width/len(a.inputs), 2) // each file is open
	files, err := sorter.Narrow(c, files, c.Width)
	if err != nil {
		return nil, a.blame(input, err)
	}
	m, err := sorter.Merge(c, files, 0)
	if err != nil {
		return nil, a.blame(input, err)
	}
	if a.gainsFromSecondCore(size(files)) {
		m.RunAhead()
	}
	a.mergers = append(a.mergers, merger{m, input})
	return m, nil
}

// gainsFromSecondCore reports whether a merge of that size should run beside its
// reader: there are too few reducers to fill the slots, or it will wait for the disk.
func (a *Attempt) gainsFromSecondCore(size int64) bool {
	const worthwhile, uncached = 1 << 20, 1 << 30
	job := a.host.Job
	idle := a.as.Stage.Steps == nil && job.Settings.Reduces < job.Slots
	return idle && size > worthwhile || size > uncached
}

func (a *Attempt) mergeError() error {
	for _, m := range a.mergers {
		if err := m.Err(); err != nil {
			return a.blame(m.input, err)
		}
	}
	return nil
}

func (a *Attempt) release() {
	for _, c := range a.collectors {
		if c != nil {
			c.Release()
		}
	}
	for _, m := range a.mergers {
		m.Close()
	}
}
