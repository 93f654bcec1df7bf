// Package protocol connects a job's master with its workers and clients. Messages
// are gobs over TLS, which admits only callers that hold the job's [Secret].
//
//	worker > Hello    master > plan.Job, then Orders    worker > Reports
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
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/task"
)

// Hello opens every connection.
type Hello struct {
	Version     int    // plan.Version
	Worker      string // empty for a client
	ShufflePort int    // where the worker serves map output, if it does
	Detail      bool   // the client wants one detailed Status
}

// An Order is one of: run an attempt, commit it, or stop.
type Order struct {
	Run    *Assignment
	Commit bool
	Stop   bool
}

// An Assignment is an attempt and its input.
type Assignment struct {
	Attempt plan.Attempt
	Dir     string // where it writes the job's output, if the job has any
	Splits  []plan.Split
	Stores  []Store  // for a reducer
	Sources []Source // for a reducer, in the plan's order
}

// A Store is a server of map output.
type Store struct {
	Node   string // a reducer on this node reads the disk instead
	Addr   string
	Worker bool // it is a worker, not a NodeManager
}

// A Source is a finished map's output.
type Source struct {
	Attempt plan.Attempt
	Files   int
	Store   int // an index into Stores
}

// A Stage is how far an attempt has come.
type Stage int

// The stages.
const (
	Working Stage = iota
	Finished
	Committed
	Failed
)

// A Report is an attempt's state. Workers send one at each Stage and in between.
type Report struct {
	Attempt  plan.Attempt
	Stage    Stage
	Progress float64
	Activity int64 // changes while the attempt is alive
	Status   string
	Counters task.Counters

	Result                  // once Finished
	Failure *report.Failure // once Failed
	Missing []plan.Attempt  // the maps whose output it failed for want of
}

// A Result is what a finished attempt made.
type Result struct {
	Outputs    []string // relative to Assignment.Dir
	Files      int      // of map output
	Spills     int
	PeakMemory int64
	HotKeys    []report.HotKey
}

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
