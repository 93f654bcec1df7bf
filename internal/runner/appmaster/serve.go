package appmaster

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/engine/master"
	"github.com/gomr-project/gomr/internal/engine/shuffle"
	"github.com/gomr-project/gomr/internal/engine/worker"
	"github.com/gomr-project/gomr/internal/runner/page"
)

// listen opens the master's one port, within the range that firewalls allow.
func listen(c *conf.Config) (l net.Listener, err error) {
	const key = "yarn.app.mapreduce.am.job.client.port-range"
	ranges := c.Strings(key)
	if len(ranges) == 0 {
		return net.Listen("tcp", ":0")
	}
	for _, r := range ranges {
		first, last, isRange := strings.Cut(r, "-")
		if !isRange {
			last = first
		}
		lo, errLo := strconv.ParseUint(strings.TrimSpace(first), 10, 16)
		hi, errHi := strconv.ParseUint(strings.TrimSpace(last), 10, 16)
		if errLo != nil || errHi != nil || lo > hi {
			return nil, fmt.Errorf("%s has %q: write it as 50000-50050", key, r)
		}
		for port := lo; port <= hi; port++ {
			if l, err = net.Listen("tcp", fmt.Sprint(":", port)); err == nil {
				return l, nil
			}
		}
	}
	return nil, fmt.Errorf("no free port in %s: %w", key, err)
}

// serve shares the port between the job's own callers, which speak TLS, and
// YARN's web proxy, which does not.
func serve(l net.Listener, m *master.Master, a *app) {
	links, web := &queue{l, make(chan net.Conn)}, &queue{l, make(chan net.Conn)}
	go m.Serve(links)
	go page.Serve(web, guard(a.Plan.Conf, a.User, page.Handler(m.Status)))
	go func() {
		for {
			conn, err := l.Accept()
			if err != nil { // out of descriptors, say
				time.Sleep(100 * time.Millisecond)
				continue
			}
			go func() {
				const tlsHandshake = 22
				r := bufio.NewReader(conn)
				timer := time.AfterFunc(30*time.Second, func() { conn.Close() })
				first, err := r.Peek(1)
				timer.Stop()
				switch {
				case err != nil:
					conn.Close()
				case first[0] == tlsHandshake:
					links.conns <- peeked{conn, r}
				default:
					web.conns <- peeked{conn, r}
				}
			}()
		}
	}()
}

// A queue is a Listener that accepts what it is handed. It lasts as long as the process.
type queue struct {
	net.Listener
	conns chan net.Conn
}

func (q *queue) Accept() (net.Conn, error) { return <-q.conns, nil }

type peeked struct {
	net.Conn
	r *bufio.Reader
}

func (c peeked) Read(p []byte) (int, error) { return c.r.Read(p) }

// serveShuffle serves this node's map output for as long as the process lives.
func serveShuffle(c worker.Config) (addr string, err error) {
	port, _, err := shuffle.Serve(c.Dirs, c.Secret)
	return net.JoinHostPort(os.Getenv("NM_HOST"), strconv.Itoa(port)), err
}
