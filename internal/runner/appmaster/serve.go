package appmaster

import (
	"bufio"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/gomr-project/gomr/internal/engine/master"
	"github.com/gomr-project/gomr/internal/engine/shuffle"
	"github.com/gomr-project/gomr/internal/engine/worker"
	"github.com/gomr-project/gomr/internal/runner/page"
)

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
	port, _, err := shuffle.Serve(c.Dirs, c.Secret, c.Ports)
	return net.JoinHostPort(os.Getenv("NM_HOST"), strconv.Itoa(port)), err
}
