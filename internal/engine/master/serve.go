package master

import (
	"errors"
	"net"
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
)

// Serve takes calls from workers and clients until l is closed.
func (m *Master) Serve(l net.Listener) {
	config := m.Secret.TLS()
	for {
		raw, err := l.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil { // out of descriptors, say
			time.Sleep(100 * time.Millisecond)
			continue
		}
		go func() {
			defer raw.Close()
			switch conn, hello, err := protocol.Accept(raw, config); {
			case err != nil:
			case hello.Worker != "" && hello.Version != plan.Version:
				m.Abort(errors.New("the job's binary was built with another release of gomr than its client"))
			case hello.Exit != nil:
				m.childExited(hello.Worker, hello.Exit)
			case hello.Worker != "":
				m.serveWorker(conn, hello)
			case hello.Detail:
				_ = conn.Send(m.Status(true))
			default:
				m.serveClient(conn)
			}
		}()
	}
}

func (m *Master) serveClient(conn *protocol.Conn) {
	m.mu.Lock()
	select {
	case <-m.told:
	default:
		m.clients.Add(1)
		defer m.clients.Done()
	}
	m.mu.Unlock()
	go func() {
		var order protocol.Order
		if conn.Receive(&order) == nil && order.Stop {
			m.Abort(report.ErrKilled)
		}
	}()
	for ticks := time.Tick(500 * time.Millisecond); ; {
		s := *m.Status(false)
		if s.State.Done() { // not to be told yet, but the client must hear something
			s.State, s.Failure, s.Attempts, s.Settings = report.Running, nil, nil, nil
		}
		if conn.Send(&s) != nil {
			return
		}
		select {
		case <-ticks:
		case <-m.told:
			_ = conn.Send(m.Status(true))
			return
		}
	}
}

// Tell gives waiting clients the final status, which is withheld until then so
// that they find the application finished and its files cleared.
func (m *Master) Tell() {
	m.mu.Lock()
	close(m.told)
	m.mu.Unlock()
	wait(&m.clients, 3*time.Second) // a stuck client can read the stored result
}
