package shuffle

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/sorter"
)

// What a store's answer can say. Any other error means that there was none.
var (
	errBadFile    = errors.New("the store cannot read it")
	errBusy       = errors.New("the store is busy")
	errUnknownJob = errors.New("the store does not know the job")
)

// batchSize keeps a request line under the NodeManager's 4096 bytes.
const batchSize = 50

// A client asks stores for segments. It is safe for concurrent use.
type client struct {
	*Fetcher
	workers, services *http.Transport
	key               []byte
}

func newClient(f *Fetcher) *client {
	dial := (&net.Dialer{Timeout: 10 * time.Second}).DialContext
	return &client{
		Fetcher: f,
		key:     f.Secret.ShuffleKey(),
		workers: &http.Transport{DialContext: dial, TLSClientConfig: f.Secret.TLS(), DisableCompression: true},
		services: &http.Transport{
			DialContext: askingFirst(dial), DialTLSContext: askingFirst(f.DialTLS), DisableCompression: true,
		},
	}
}

func (c *client) close() {
	c.workers.CloseIdleConnections()
	c.services.CloseIdleConnections()
}

// A visit is one try at fetching all that is wanted from a store.
type visit struct {
	peer   *peer // not to be touched during the visit
	store  protocol.Store
	wants  []want
	singly bool
	began  time.Time

	got          [][]sorter.File // of the first wants
	err, diskErr error
}

// A spool is the local file that a visit's segments are appended to.
type spool struct {
	disk sorter.Disk
	name string
	file io.Closer
	w    *bufio.Writer
	size int64
	err  error
}

// Write makes the file only now, since a store that is down gets many visits.
func (s *spool) Write(p []byte) (n int, err error) {
	if s.w == nil {
		var w io.WriteCloser
		if s.name, w, s.err = s.disk.Create(); s.err != nil {
			return 0, s.err
		}
		s.file, s.w = w, bufio.NewWriterSize(w, 256<<10)
	}
	n, s.err = s.w.Write(p)
	s.size += int64(n)
	return n, s.err
}

func (s *spool) close() error {
	if s.w == nil {
		return s.err
	}
	return errors.Join(s.w.Flush(), s.file.Close())
}

func (c *client) visit(ctx context.Context, v visit) visit {
	out := &spool{disk: c.Disk}
	for rest := v.wants; len(rest) > 0 && v.err == nil; rest = v.wants[len(v.got):] {
		var got [][]sorter.File
		got, v.err = c.fetchBatch(ctx, v.store, nextBatch(rest, v.singly), out)
		v.got = append(v.got, got...)
	}
	v.diskErr = out.close()
	for _, files := range v.got {
		for i := range files {
			files[i].Name = out.name
		}
	}
	return v
}

// nextBatch returns the first wants, as many as one request can name.
func nextBatch(wants []want, singly bool) []want {
	n, files := 1, wants[0].source.Files
	for ; n < len(wants) && !singly && wants[n].piece.feed == wants[0].piece.feed; n++ {
		files += wants[n].source.Files
		if files > batchSize {
			break
		}
	}
	return wants[:n]
}

// fetchBatch returns the files of those wants that it got whole. A store serves
// one partition to a request.
func (c *client) fetchBatch(
	ctx context.Context, store protocol.Store, wants []want, out *spool,
) ([][]sorter.File, error) {
	feed := wants[0].piece.feed
	var ids []string
	for _, w := range wants {
		for i := range w.source.Files {
			ids = append(ids, fileID(c.Job, w.source.Attempt, feed.Edge, i))
		}
	}
	files := make([]sorter.File, len(ids))
	var err error
	for part := feed.Parts.Start; part < feed.Parts.End && err == nil; part++ {
		var segments []sorter.Segment
		segments, err = c.request(ctx, store, ids, part, out)
		for i, s := range segments {
			files[i].Segments = append(files[i].Segments, s)
		}
	}
	var got [][]sorter.File
	for _, w := range wants {
		n := w.source.Files
		if len(files[n-1].Segments) < feed.Parts.Len() {
			break
		}
		got, files = append(got, files[:n]), files[n:]
	}
	return got, err
}

// request appends one partition of some files to out, and returns where those that
// came whole lie.
func (c *client) request(
	ctx context.Context, store protocol.Store, ids []string, part int, out *spool,
) ([]sorter.Segment, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(c.Settings.ReadTimeout, func() {
		cancel(errors.New("silent for mapreduce.reduce.shuffle.read.timeout"))
	})
	defer stall.Stop()
	target := fmt.Sprintf("/mapOutput?job=%s&reduce=%d&map=%s&keepAlive=true", c.Job, part, strings.Join(ids, ","))
	reply, err := c.get(ctx, store, target)
	if err != nil {
		return nil, err
	}
	defer reply.Close()

	body := bufio.NewReaderSize(reply, 64<<10)
	var segments []sorter.Segment
	for _, id := range ids {
		s, err := readHeader(body, id, part)
		s.Offset = out.size
		for left := s.Length; left > 0 && err == nil; left = s.Length - (out.size - s.Offset) {
			stall.Reset(c.Settings.ReadTimeout)
			_, err = io.CopyN(out, body, min(left, 1<<20))
		}
		if err != nil && ctx.Err() == nil { // a service ends the reply where it meets a bad file
			err = fmt.Errorf("%w: %w", errBadFile, err)
		}
		if err != nil {
			return segments, err
		}
		segments = append(segments, s)
	}
	return segments, nil
}

// get makes a signed request, and returns the body of a signed reply.
func (c *client) get(ctx context.Context, store protocol.Store, target string) (io.ReadCloser, error) {
	scheme, transport := "http://", c.services
	switch {
	case store.Worker:
		scheme, transport = "https://", c.workers
	case c.DialTLS != nil:
		scheme = "https://"
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, scheme+store.Addr+target, nil)
	if err != nil {
		return nil, err
	}
	hash := sign(c.key, req.URL.Port()+target)
	req.Header = http.Header{"name": {"mapreduce"}, "version": {"1.0.0"}, "UrlHash": {hash}}
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode == http.StatusOK && signed(c.key, hash, resp.Header.Get("ReplyHash")) {
		return resp.Body, nil
	}
	defer resp.Body.Close()
	return nil, refusal(resp)
}

func refusal(resp *http.Response) error {
	if resp.StatusCode == http.StatusOK {
		return errors.New("the reply is not signed with the job's key")
	}
	text, _ := io.ReadAll(io.LimitReader(resp.Body, 300))
	err := fmt.Errorf("%s: %s", resp.Status, text)
	switch resp.StatusCode {
	case http.StatusInternalServerError:
		return fmt.Errorf("%w: %w", errBadFile, err)
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return fmt.Errorf("%w: %w", errBusy, err)
	case http.StatusUnauthorized:
		return fmt.Errorf("%w: %w", errUnknownJob, err)
	}
	return err
}
