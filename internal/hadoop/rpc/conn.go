package rpc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// After a preamble, both sides send frames: a 4-byte length, then messages that
// each have a varint length.
//
//	call   CallHeader MethodHeader request
//	reply  ReplyHeader [response]
//
// Replies come in any order. TCP's keep-alives stand in for Hadoop's pings.
const maxFrame = 128 << 20 // ipc.maximum.response.length

type conn struct {
	socket  net.Conn
	r       io.Reader // through the SASL layer, if any
	timeout time.Duration

	life context.Context
	fail context.CancelCauseFunc

	writing sync.Mutex
	w       io.Writer

	mu      sync.Mutex
	waiting map[uint32]chan<- result
}

type result struct {
	body []byte
	err  error
}

func newConn(parent context.Context, socket net.Conn, timeout time.Duration) *conn {
	cn := &conn{
		socket:  socket,
		r:       bufio.NewReader(socket),
		w:       socket,
		timeout: timeout,
		waiting: map[uint32]chan<- result{},
	}
	cn.life, cn.fail = context.WithCancelCause(parent)
	context.AfterFunc(cn.life, func() { socket.Close() })
	return cn
}

// hungUp reports whether the server closed the connection, as it does an idle one.
func (cn *conn) hungUp() bool { return errors.Is(context.Cause(cn.life), errHungUp) }

var errHungUp = errors.New("the server closed the connection")

func (cn *conn) call(ctx context.Context, header *pb.CallHeader, method, req, reply proto.Message) error {
	frame, err := NewFrame(header, method, req)
	if err != nil {
		return err
	}
	id, done := uint32(header.GetCallId()), make(chan result, 1)
	cn.mu.Lock()
	cn.waiting[id] = done
	cn.mu.Unlock()
	defer func() {
		cn.mu.Lock()
		delete(cn.waiting, id)
		cn.mu.Unlock()
	}()
	if cn.timeout > 0 {
		defer time.AfterFunc(cn.timeout, func() {
			cn.fail(linkError{fmt.Errorf("no reply in %v: %w", cn.timeout, os.ErrDeadlineExceeded)})
		}).Stop()
	}

	go cn.write(frame) // a server that has stopped reading must not outlast ctx
	select {
	case r := <-done:
		if r.err != nil || reply == nil {
			return r.err
		}
		_, err := consume(r.body, reply)
		return err
	case <-cn.life.Done():
		return context.Cause(cn.life)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (cn *conn) write(frame []byte) {
	cn.writing.Lock()
	defer cn.writing.Unlock()
	if _, err := cn.w.Write(frame); err != nil {
		cn.fail(linkError{err})
	}
}

// receive hands replies to their calls until the connection ends.
func (cn *conn) receive() {
	for {
		header, body, err := readFrame(cn.r)
		if err != nil {
			cn.fail(err)
			return
		}
		cn.mu.Lock()
		if done, ok := cn.waiting[header.GetCallId()]; ok {
			delete(cn.waiting, header.GetCallId())
			done <- result{body, errorOf(header)}
		}
		cn.mu.Unlock()
	}
}

func errorOf(h *pb.ReplyHeader) error {
	if h.GetStatus() == pb.ReplyHeader_SUCCESS {
		return nil
	}
	return NewRemoteError(h.GetClass(), h.GetMessage())
}

// NewFrame encodes messages as one frame.
func NewFrame(messages ...proto.Message) ([]byte, error) {
	buf := bytes.NewBuffer(make([]byte, 4, 256))
	for _, m := range messages {
		if _, err := protodelim.MarshalTo(buf, m); err != nil {
			return nil, err
		}
	}
	frame := buf.Bytes()
	binary.BigEndian.PutUint32(frame, uint32(len(frame)-4))
	return frame, nil
}

// readFrame reads a reply. A fatal one, which ends the connection, is an error.
func readFrame(r io.Reader) (*pb.ReplyHeader, []byte, error) {
	var size [4]byte
	if _, err := io.ReadFull(r, size[:]); err != nil {
		return nil, nil, readError(err)
	}
	n := binary.BigEndian.Uint32(size[:])
	if string(size[:]) == "HTTP" {
		return nil, nil, errors.New("that is a web port, not an RPC port")
	} else if n > maxFrame {
		return nil, nil, fmt.Errorf("a reply of %d bytes: is that a Hadoop RPC port?", n)
	}
	var frame bytes.Buffer
	frame.Grow(int(min(n, 1<<20)) + bytes.MinRead)
	if _, err := io.CopyN(&frame, r, int64(n)); err != nil {
		return nil, nil, readError(err)
	}
	header := new(pb.ReplyHeader)
	body, err := consume(frame.Bytes(), header)
	if err == nil && header.GetStatus() == pb.ReplyHeader_FATAL {
		err = errorOf(header)
	}
	return header, body, err
}

func readError(err error) error {
	if _, ok := errors.AsType[*RemoteError](err); ok || isLinkError(err) { // from beneath a SASL layer
		return err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errHungUp
	}
	return linkError{err}
}

// consume decodes the delimited message at the start of b, and returns the rest.
func consume(b []byte, m proto.Message) ([]byte, error) {
	message, n := protowire.ConsumeBytes(b)
	if n < 0 {
		return nil, fmt.Errorf("malformed RPC reply: %w", protowire.ParseError(n))
	}
	if err := proto.Unmarshal(message, m); err != nil {
		return nil, fmt.Errorf("malformed RPC reply: %w", err)
	}
	return b[n:], nil
}
