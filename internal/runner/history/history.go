// Package history hands a finished job to Hadoop's JobHistory server, so that
// "mapred job" and existing dashboards show it.
//
// The server picks up two files from the user's intermediate folder: the job's
// settings, and a .jhist file whose name sums the job up. That is the line
// "Avro-Json", a schema, and one event to a line.
package history

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/url"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/journal"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/files/mount"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/yarn"
)

// A Job is a finished job.
type Job struct {
	*report.Status
	Conf        *conf.Config
	User, Queue string
	Submitted   time.Time
	Master      yarn.ContainerID
	MasterNode  string
	HTTPPorts   map[string]int // by node
	Tasks       []*journal.Record
}

// Dir returns the folder that the server watches.
func Dir(c *conf.Config) string {
	return settings.HistoryDir.Or(fsys.Join(staging.Root(c), "history", "done_intermediate")).Get(c)
}

// Write writes a job's history. It fails if no history server has ever made its
// folder.
func Write(ctx context.Context, ns *fsys.Namespace, j *Job) error {
	h, dir, err := mount.HDFS(ctx, ns, Dir(j.Conf))
	if h == nil {
		return cmp.Or(err, errors.New("its folder is not on HDFS"))
	}
	if _, err := h.Stat(ctx, dir); err != nil {
		return err
	}
	const perm = 0o770 // the server reads and moves the files through its group
	dir = path.Join(dir, j.User)
	if err := h.MkdirAll(ctx, dir, perm); err != nil {
		return err
	}
	put := func(name string, write func(io.Writer) error) error {
		f, err := h.CreateFile(ctx, name, hdfs.CreateOptions{Perm: perm})
		if err != nil {
			return err
		}
		return cmp.Or(errors.Join(write(f), f.Close()), h.Chmod(ctx, name, perm))
	}
	shown := conf.New()
	for key, value := range j.Settings { // its secrets are hidden
		shown.Set(report.Printable(key), report.Printable(value)) // XML cannot hold a separator such as ^A
	}
	confErr := make(chan error)
	go func() { confErr <- put(path.Join(dir, j.ID+"_conf.xml"), shown.WriteXML) }()
	aside := path.Join(dir, j.ID+".jhist_tmp")
	if err := errors.Join(h.Chmod(ctx, dir, perm), put(aside, j.writeEvents), <-confErr); err != nil {
		return err
	}
	return h.Rename(ctx, aside, path.Join(dir, j.fileName()))
}

func (j *Job) state() string { return strings.ToUpper(string(j.State)) }

func (j *Job) succeeded() (n [2]int) {
	for _, t := range j.Tasks {
		if t.Skipped == nil {
			n[t.Attempt.Kind]++
		}
	}
	return n
}

func (j *Job) fileName() string {
	escape := func(s string, limit int) string {
		for runes := []rune(s); ; runes = runes[:len(runes)-1] {
			if s = strings.ReplaceAll(url.QueryEscape(string(runes)), "-", "%2D"); len(s) <= limit {
				return s
			}
		}
	}
	n := j.succeeded()
	return fmt.Sprintf("%s-%d-%s-%s-%d-%d-%d-%s-%s-%d.jhist",
		j.ID, j.Submitted.UnixMilli(), escape(j.User, 100), escape(j.Name, 50),
		j.Now.UnixMilli(), n[0], n[1], j.state(), escape(j.Queue, 50), j.Start.UnixMilli())
}

func (j *Job) writeEvents(out io.Writer) error {
	w := bufio.NewWriterSize(out, 64<<10)
	fmt.Fprintln(w, "Avro-Json")
	enc := json.NewEncoder(w)
	err := enc.Encode(schema())
	emit := func(kind string, event any) {
		err = cmp.Or(err, enc.Encode(struct {
			Type  string `json:"type"`
			Event object `json:"event"`
		}{kind, object{recordName(reflect.TypeOf(event)): event}}))
	}
	host, port := splitNode(j.MasterNode)
	acls := map[string]string{
		settings.ViewACL.Key:   settings.ViewACL.Get(j.Conf),
		settings.ModifyACL.Key: settings.ModifyACL.Get(j.Conf),
	}
	emit("AM_STARTED", aMStarted{
		j.Master.Attempt.String(), j.Start.UnixMilli(), j.Master.String(), host, port, j.HTTPPorts[j.MasterNode],
	})
	emit("JOB_SUBMITTED", jobSubmitted{j.ID, j.Name, j.User, j.Submitted.UnixMilli(), j.ID + "_conf.xml", acls, j.Queue})
	emit("JOB_INITED", jobInited{j.ID, j.Start.UnixMilli(), j.Maps.Total, j.Reduces.Total, "INITED", false})

	shown := shownCounters(j.Counters)
	byKind := [2]task.Counters{{}, {}}
	for _, t := range j.Tasks {
		if t.Skipped == nil {
			byKind[t.Attempt.Kind].Merge(t.Counters())
			j.emitTask(emit, t, shown.of(t.Counters()))
		}
	}
	n := j.succeeded()
	ended := jobEnded{j.ID, j.Now.UnixMilli(), n[0], n[1]}
	if j.State == report.Succeeded {
		emit("JOB_FINISHED", jobFinished{
			ended, j.Maps.Total - n[0], j.Reduces.Total - n[1], shown.of(j.Counters), shown.of(byKind[0]), shown.of(byKind[1]),
		})
	} else {
		emit("JOB_"+j.state(), jobUnsuccessfulCompletion{ended, j.state(), j.Failure.Error()})
	}
	return cmp.Or(err, w.Flush())
}

func (j *Job) emitTask(emit func(string, any), t *journal.Record, counters jhCounters) {
	kind, id := strings.ToUpper(t.Attempt.Kind.String()), t.Attempt.ID(j.ID)
	name, start, end := taskName{t.Attempt.TaskID(j.ID), kind}, t.Start.UnixMilli(), t.End.UnixMilli()
	host, port := splitNode(t.Node)
	emit("TASK_STARTED", taskStarted{name, start, ""})
	emit(kind+"_ATTEMPT_STARTED", taskAttemptStarted{
		name, id, start, host, j.HTTPPorts[t.Node], -1, protocol.Container(t.Worker),
	})
	finished := attemptFinished{
		taskName:   name,
		Attempt:    id,
		Status:     "SUCCEEDED",
		FinishTime: end,
		Host:       host,
		Port:       port,
		Rack:       "/default-rack",
		Counters:   counters,
	}
	if kind == "MAP" {
		emit("MAP_ATTEMPT_FINISHED", mapAttemptFinished{finished, end})
	} else {
		emit("REDUCE_ATTEMPT_FINISHED", reduceAttemptFinished{finished, start, start})
	}
	emit("TASK_FINISHED", taskFinished{name, end, "SUCCEEDED", counters, id})
}

func splitNode(node string) (string, int) {
	host, port, _ := net.SplitHostPort(node)
	n, _ := strconv.Atoi(port)
	return host, n
}

// A selection is the counters to write, as groups and names.
type selection [][2]string

// shownCounters keeps within the server's limits, past which it cannot read the
// job at all. The built-in counters come first.
func shownCounters(c task.Counters) selection {
	const maxCounters, maxGroups = 110, 45
	own := func(group string) bool { return !strings.HasPrefix(group, "org.apache.hadoop.mapreduce.") }
	groups := slices.Sorted(maps.Keys(c))
	groups = append(slices.DeleteFunc(slices.Clone(groups), own), slices.DeleteFunc(groups, func(g string) bool {
		return !own(g)
	})...)
	var s selection
	for _, group := range groups[:min(len(groups), maxGroups)] {
		for _, name := range slices.Sorted(maps.Keys(c[group])) {
			s = append(s, [2]string{group, name})
		}
	}
	return s[:min(len(s), maxCounters)]
}

func (s selection) of(c task.Counters) jhCounters {
	out := jhCounters{Name: "COUNTERS", Groups: []jhCounterGroup{}}
	for _, id := range s {
		value, ok := c[id[0]][id[1]]
		if !ok {
			continue
		}
		if n := len(out.Groups); n == 0 || out.Groups[n-1].Name != id[0] {
			out.Groups = append(out.Groups, jhCounterGroup{Name: id[0], DisplayName: id[0]})
		}
		g := &out.Groups[len(out.Groups)-1]
		g.Counts = append(g.Counts, jhCounter{id[1], id[1], value})
	}
	return out
}
