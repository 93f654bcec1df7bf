// Package protocol connects a job's master with its workers and clients. Messages
// are gobs over TLS, which admits only callers that hold the job's [Secret].
//
//	worker > Hello    master > Welcome, then Orders     worker > Reports
//	client > Hello    master > report.Statuses          client > Order{Stop}
package protocol

import (
	"context"
	"crypto/tls"
	"encoding/gob"
	"net"
	"sync"
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
)

// A Conn carries messages. Sends may be concurrent; Receives may not.
type Conn struct {
	net.Conn
	mu  sync.Mutex
	enc *gob.Encoder
	dec *gob.Decoder
}

const greetTimeout = 30 * time.Second

func newConn(c net.Conn) *Conn { return &Conn{Conn: c, enc: gob.NewEncoder(c), dec: gob.NewDecoder(c)} }

// Dial connects to a master and greets it. The context covers only that.
func Dial(ctx context.Context, addr string, secret Secret, hello Hello) (*Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, greetTimeout)
	defer cancel()
	raw, err := (&tls.Dialer{Config: secret.TLS()}).DialContext(ctx, "tcp", addr)
	if err != nil {
		return nil, err
	}
	c := newConn(raw)
	hello.Version = plan.Version
	if err := c.Send(hello); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Accept checks a caller and reads its greeting.
func Accept(raw net.Conn, config *tls.Config) (*Conn, Hello, error) {
	c := newConn(tls.Server(raw, config))
	timer := time.AfterFunc(greetTimeout, func() { raw.Close() })
	defer timer.Stop()
	var hello Hello
	err := c.Receive(&hello)
	return c, hello, err
}

// Send sends a message.
func (c *Conn) Send(v any) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.enc.Encode(v)
}

// Receive reads the next message into a zero value.
func (c *Conn) Receive(ptr any) error { return c.dec.Decode(ptr) }
