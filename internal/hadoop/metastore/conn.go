package metastore

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/gomr-project/gomr/internal/hadoop/sasl"
)

// A conn is one connection, which carries one call at a time.
type conn struct {
	socket net.Conn
	in     io.Reader
	out    io.Writer
	calls  int32
}

// A message begins with the protocol's version and its own kind.
const (
	version        uint32 = 0x80010000
	messageCall    uint32 = 1
	messageReply   uint32 = 2
	messageFailure uint32 = 3
)

// A refusal is the metastore's own answer, so another try would get the same.
type refusal struct {
	field   int16 // which of the method's exceptions it is, or 0
	message string
}

func (r *refusal) Error() string { return r.message }

func newConn(socket net.Conn) *conn {
	return &conn{socket: socket, in: bufio.NewReader(socket), out: socket}
}

func (c *conn) call(method string, args record) (any, error) {
	c.calls++
	if _, err := c.out.Write(encode(nil, version|messageCall, method, c.calls, args)); err != nil {
		return nil, err
	}
	d := newDecoder(c.in)
	head := fixed[uint32](d)
	if head != version|messageReply && head != version|messageFailure {
		d.fail(errNotThrift)
	}
	name, number, reply := d.text(), fixed[int32](d), d.record(0)
	switch {
	case d.err != nil:
		return nil, d.err
	case head == version|messageFailure:
		return nil, &refusal{message: as[string](reply[1])}
	case name != method || number != c.calls:
		return nil, errNotThrift
	}
	for field, exception := range reply {
		if field != 0 {
			return nil, &refusal{field, as[string](as[record](exception)[1])}
		}
	}
	return reply[0], nil
}

// In Thrift's SASL each step is one of these, a length and a payload.
const (
	saslStart    byte = 1
	saslOK       byte = 2
	saslBad      byte = 3
	saslError    byte = 4
	saslComplete byte = 5
)

// logIn runs a SASL mechanism. Messages afterwards go in frames that have a length.
func (c *conn) logIn(name string, mechanism sasl.Mechanism, first []byte) error {
	if _, err := c.out.Write(encode(nil, saslStart, name, saslOK, string(first))); err != nil {
		return err
	}
	for {
		d := newDecoder(c.in)
		status, payload := fixed[byte](d), d.text()
		switch {
		case d.err != nil:
			return d.err
		case status == saslBad || status == saslError:
			return &refusal{message: fmt.Sprintf("the login by %s was refused: %.500s", name, payload)}
		case status != saslOK && status != saslComplete:
			return errNotThrift
		case status == saslComplete && payload == "":
			return c.protect(mechanism)
		}
		answer, err := mechanism.Step([]byte(payload))
		if err != nil {
			return err
		}
		if status == saslComplete {
			return c.protect(mechanism)
		}
		if _, err := c.out.Write(encode(nil, saslOK, string(answer))); err != nil {
			return err
		}
	}
}

func (c *conn) protect(mechanism sasl.Mechanism) error {
	layer, err := mechanism.Layer()
	if err != nil {
		return err
	}
	if layer == nil {
		layer = bare{}
	}
	frames := c.in
	c.in = &sasl.Reader{Layer: layer, Next: func() ([]byte, error) {
		d := newDecoder(frames)
		frame := d.text()
		return []byte(frame), d.err
	}}
	c.out = sasl.Writer{Layer: layer, Send: func(frame []byte) error {
		_, err := c.socket.Write(encode(nil, string(frame)))
		return err
	}}
	return nil
}

// bare is the layer of a login that neither signs nor encrypts.
type bare struct{}

func (bare) Wrap(b []byte) ([]byte, error)   { return b, nil }
func (bare) Unwrap(b []byte) ([]byte, error) { return b, nil }
func (bare) MaxMessage() int                 { return maxReply }

// refusedWith reports whether err is the exception in that field of a method's reply.
func refusedWith(err error, field int16) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.field == field
}
