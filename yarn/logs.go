package yarn

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/internal/base/errkind"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
	"github.com/gomr-project/gomr/internal/hadoop/web"
)

// A Log is one file that a container wrote. Read it before asking for the next.
type Log struct {
	Container ContainerID
	Node      string // host:port
	Name      string // such as "stderr"
	Size      int64  // of the whole file
	io.Reader
}

// A LogFilter selects logs. The zero value selects all.
type LogFilter struct {
	Container ContainerID
	Names     []string
	Tail      int64 // if positive, only so many bytes from the end of each
}

func (f LogFilter) matches(id ContainerID, name string) bool {
	return (f.Container == ContainerID{} || f.Container == id) && (len(f.Names) == 0 || slices.Contains(f.Names, name))
}

// errStop is how a consumer's break travels up.
var errStop = errors.New("stop")

// Logs yields an application's logs. An error ends it; one that matches
// fs.ErrNotExist says why there are none.
//
// Once the application has ended they are those that YARN has aggregated, for
// which Logs waits up to a minute. Until then, or without aggregation, they come
// from the NodeManagers, which cannot list the containers that have ended: of
// those, only the masters and the filter's own are included.
func (c *Client) Logs(ctx context.Context, id ApplicationID, f LogFilter) iter.Seq2[Log, error] {
	return func(yield func(Log, error) bool) {
		found := false
		err := c.eachLog(ctx, id, f, func(l Log) error {
			found = true
			if !yield(l, nil) {
				return errStop
			}
			return nil
		})
		if err == nil && !found {
			err = errkind.Errorf(fs.ErrNotExist, "%v has no such logs: they have expired, or the container never started", id)
		}
		if err != nil && !errors.Is(err, errStop) {
			yield(Log{}, err)
		}
	}
}

func (c *Client) eachLog(ctx context.Context, id ApplicationID, f LogFilter, visit func(Log) error) error {
	const aggregationWait = time.Minute
	for step := 6; ; step++ {
		r, err := c.Report(ctx, id)
		switch aggregating := r.LogAggregation == "NOT_START" || strings.HasPrefix(r.LogAggregation, "RUNNING"); {
		case errors.Is(err, fs.ErrNotExist): // the logs outlive the ResourceManager's memory
			return c.eachAggregatedLog(ctx, id, c.id.User, f, visit)
		case err != nil:
			return err
		case !r.State.Done() || r.LogAggregation == "DISABLED" || r.LogAggregation == "FAILED":
			return c.eachNodeLog(ctx, r, f, visit)
		case !aggregating || time.Since(r.Finished) > aggregationWait || !c.everRan(ctx, id):
			return c.eachAggregatedLog(ctx, id, r.User, f, visit)
		}
		if err := rpc.Backoff(ctx, min(step, 9)); err != nil {
			return err
		}
	}
}

// everRan reports whether an application got a container. If not, its aggregation never starts.
func (c *Client) everRan(ctx context.Context, id ApplicationID) bool {
	attempts, err := c.Attempts(ctx, id)
	return err != nil || slices.ContainsFunc(attempts, func(a Attempt) bool { return a.Master != ContainerID{} })
}

func (c *Client) nodeLogURL(httpAddr string, id ContainerID) string {
	scheme := "http://"
	if settings.YARNHTTPPolicy.Get(c.conf) == "HTTPS_ONLY" {
		scheme = "https://"
	}
	return scheme + httpAddr + "/ws/v1/node/containers/" + id.String() + "/logs"
}

func (c *Client) eachNodeLog(ctx context.Context, r Report, f LogFilter, visit func(Log) error) error {
	wanted := []ContainerID{f.Container}
	var running []Container
	if !r.State.Done() && r.Attempt.ID > 0 {
		var err error
		if running, err = c.Containers(ctx, r.Attempt); err != nil {
			return err
		}
	}
	if f.Container == (ContainerID{}) {
		attempts, err := c.Attempts(ctx, r.ID)
		if err != nil {
			return err
		}
		wanted = slices.Compact(append(
			convert(attempts, func(a Attempt) ContainerID { return a.Master }),
			convert(running, func(c Container) ContainerID { return c.ID })...))
	}
	for _, id := range wanted {
		if id == (ContainerID{}) {
			continue
		}
		base, files, err := c.findContainer(ctx, id, running)
		if err != nil {
			return err
		}
		if err := c.visitListed(ctx, files, f, func(ContainerID) string { return base }, visit); err != nil {
			return err
		}
	}
	return nil
}

// A logListing is how NodeManagers and the history server list logs.
type logListing struct {
	Containers []struct {
		ID    string `xml:"containerId"`
		Node  string `xml:"nodeId"`
		Kind  string `xml:"logAggregationType"`
		Files []struct {
			Name string `xml:"fileName"`
		} `xml:"containerLogInfo"`
	} `xml:"containerLogsInfo"`
}

// list returns the logs of a kind, LOCAL or AGGREGATED, without their contents.
func (c *Client) list(ctx context.Context, url, kind string) ([]Log, error) {
	var listing logListing
	err := c.web.XML(ctx, url, &listing)
	var logs []Log
	for _, container := range listing.Containers {
		if id, err := ParseContainerID(container.ID); err == nil && container.Kind == kind {
			for _, file := range container.Files {
				logs = append(logs, Log{Container: id, Node: container.Node, Name: file.Name})
			}
		}
	}
	slices.SortStableFunc(logs, func(a, b Log) int {
		return cmp.Or(cmp.Compare(a.Container.String(), b.Container.String()), cmp.Compare(a.Name, b.Name))
	})
	return logs, err
}

// findContainer returns the URL and the list of the logs that a node holds for a
// container. If it is not running, only asking every node tells which.
func (c *Client) findContainer(ctx context.Context, id ContainerID, running []Container) (string, []Log, error) {
	if i := slices.IndexFunc(running, func(c Container) bool { return c.ID == id }); i >= 0 {
		base := c.nodeLogURL(running[i].HTTPAddr, id)
		logs, err := c.list(ctx, base, "LOCAL")
		if errors.Is(err, fs.ErrNotExist) { // it has yet to start
			err = nil
		}
		return base, logs, err
	}
	nodes, failure := c.Nodes(ctx)
	for _, n := range nodes {
		base := c.nodeLogURL(n.HTTPAddr, id)
		logs, err := c.list(ctx, base, "LOCAL")
		if len(logs) > 0 {
			return base, logs, nil
		}
		if status, ok := errors.AsType[*web.StatusError](err); err != nil && (!ok || errors.Is(status, fs.ErrPermission)) {
			failure = err
		}
	}
	return "", nil, failure
}

func (c *Client) visitListed(
	ctx context.Context, logs []Log, f LogFilter, base func(ContainerID) string, visit func(Log) error,
) error {
	for _, l := range logs {
		if f.matches(l.Container, l.Name) {
			if err := c.fetchLog(ctx, base(l.Container), l, f.Tail, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

// fetchLog downloads a log, which comes between a header that gives its whole length, and a footer.
func (c *Client) fetchLog(ctx context.Context, base string, l Log, tail int64, visit func(Log) error) error {
	address := base + "/" + url.PathEscape(l.Name)
	if tail > 0 {
		address += "?size=-" + strconv.FormatInt(tail, 10)
	}
	body, err := c.web.Open(ctx, web.Request{URL: address, Accept: "text/plain"})
	if err != nil {
		return err
	}
	defer body.Close()
	r := bufio.NewReader(body)
	for {
		line, err := r.ReadSlice('\n')
		if err != nil {
			return errkind.Errorf(fs.ErrNotExist, "%s: no log in the reply", address)
		}
		key, value, _ := strings.Cut(strings.TrimSpace(string(line)), ":")
		if key == "LogLength" {
			if l.Size, err = strconv.ParseInt(strings.TrimSpace(value), 10, 64); err != nil {
				return fmt.Errorf("%s: %w", address, err)
			}
		} else if key == "LogContents" || key == "Log Contents" {
			break
		}
	}
	l.Reader = io.LimitReader(r, tailOf(l.Size, tail))
	return visit(l)
}

func tailOf(size, tail int64) int64 {
	if tail > 0 {
		return min(size, tail)
	}
	return size
}

// FollowLog copies a container's log to w as it grows, and returns once the
// application has ended and the log is complete. It waits for a container that has yet to start.
func (c *Client) FollowLog(ctx context.Context, w io.Writer, id ContainerID, name string) error {
	const interval = 300 * time.Millisecond
	var copied int64
	var base string
	tail := int64(64 << 10)
	copyNews := func(l Log) error {
		start := l.Size - tailOf(l.Size, tail)
		if start > copied { // it has grown by more than we asked for
			tail = 2 * (l.Size - copied)
			return errStop
		}
		if _, err := io.CopyN(io.Discard, l, min(copied, l.Size)-start); err != nil {
			return err
		}
		n, err := io.Copy(w, l)
		copied += n
		return err
	}
	for {
		r, err := c.Report(ctx, id.Attempt.Application)
		if err != nil {
			return err
		}
		if base == "" {
			running, _ := c.Containers(ctx, id.Attempt) // without it, every node is asked
			if found, logs, _ := c.findContainer(ctx, id, running); len(logs) > 0 {
				base = found
			}
		}
		// A node that fails now may be back for the next poll, and the aggregated log follows.
		err = fs.ErrNotExist
		if base != "" {
			err = c.fetchLog(ctx, base, Log{Name: name}, tail, copyNews)
		}
		switch {
		case errors.Is(err, errStop):
			continue
		case errors.Is(err, fs.ErrPermission), r.State.Done() && err == nil:
			return err
		case r.State.Done():
			tail = 0
			return c.eachLog(ctx, r.ID, LogFilter{Container: id, Names: []string{name}}, copyNews)
		}
		select {
		case <-time.After(interval):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
