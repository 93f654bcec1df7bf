package master

import (
	"context"
	"crypto/tls"
	"encoding/gob"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/schedule"
)

func TestWorkersThatNeverCallIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &script{pool: func(_ context.Context, m *Master) {
			for i := range 2 {
				m.Starting(Worker{Worker: schedule.Worker{ID: fmt.Sprint(i), Node: "mute"}})
			}
		}}
		status := s.master(1).Run(t.Context())
		if got := status.Failure.Error(); !strings.Contains(got,
			"a worker on mute had not called in after 15m0s: is gomr.Init first") {
			t.Errorf("got %s", got)
		}
	})
}

// A brokenConn ends with its own error.
type brokenConn struct {
	net.Conn
	err error
}

func (c brokenConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if err != nil {
		err = c.err
	}
	return n, err
}

func TestOnlyAWorkerThatDiesIsBlamed(t *testing.T) {
	for end, want := range map[error]string{
		io.EOF:               "failed",
		syscall.ECONNRESET:   "failed",
		syscall.ETIMEDOUT:    "killed",
		syscall.EHOSTUNREACH: "killed",
	} {
		synctest.Test(t, func(t *testing.T) {
			s := &script{pool: func(_ context.Context, m *Master) {
				ours, theirs := net.Pipe()
				config := protocol.NewSecret().TLS()
				go func() {
					defer theirs.Close()
					worker := tls.Client(theirs, config)
					if gob.NewEncoder(worker).Encode(protocol.Hello{Worker: "w"}) == nil {
						_, _ = worker.Read(make([]byte, 1)) // until it has been admitted
					}
				}()
				m.Starting(Worker{Worker: schedule.Worker{ID: "w", Node: "n", Runs: [2]bool{true, true}}})(protocol.Store{})
				conn, hello, err := protocol.Accept(brokenConn{ours, end}, config)
				if err != nil {
					t.Error(err)
				}
				m.serveWorker(conn, hello)
				time.Sleep(2 * exitWait)
				m.Abort(report.ErrKilled)
			}}
			m := s.master(1)
			m.Plan.Settings.Phases[0].Attempts = 4
			if got := m.Run(t.Context()).Attempts; len(got) != 1 || got[0].State != want ||
				!strings.Contains(got[0].Failure.Cause, "lost the connection") {
				t.Errorf("after %v: got %+v, want one attempt %s", end, got, want)
			}
		})
	}
}
