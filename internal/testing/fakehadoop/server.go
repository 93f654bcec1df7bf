// Package fakehadoop has a NameNode and a ResourceManager that live in a test's
// process and speak Hadoop's RPC, without security. The real clients talk to them,
// and a test can replace the next reply to any call.
//
// A fake shares our misreadings of Hadoop, so real daemons remain the judge: see
// package integration.
package fakehadoop

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"sync"
	"testing"

	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
)

// ErrHangUp, in place of a reply, closes the connection.
var ErrHangUp = errors.New("hang up")

// Exception returns what a server throws. The class needs no package.
func Exception(class, message string) error {
	return &rpc.RemoteError{Class: "org.apache.hadoop." + class, Message: message}
}

// A handler answers one call, whose request it reads from r.
type handler func(r *bytes.Buffer) (proto.Message, error)

// A Server answers calls, one at a time.
type Server struct {
	Addr string

	t        testing.TB
	mu       sync.Mutex // also guards the state of the service
	handlers map[string]handler
	next     map[string][]handler
	calls    map[string]int
}

func newServer(t testing.TB) *Server {
	s := &Server{t: t, handlers: map[string]handler{}, next: map[string][]handler{}, calls: map[string]int{}}
	s.Addr = listen(t, s.converse).String()
	return s
}

// listen serves each connection in a goroutine, until the test ends.
func listen(t testing.TB, serve func(net.Conn)) *net.TCPAddr {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	go func() {
		for {
			conn, err := l.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				serve(conn)
			}()
		}
	}()
	return l.Addr().(*net.TCPAddr)
}

// handle makes f the answer to a method.
func handle[R any, P interface {
	*R
	proto.Message
}](s *Server, method string, f func(P) (proto.Message, error)) {
	s.handlers[method] = func(r *bytes.Buffer) (proto.Message, error) {
		req := P(new(R))
		if err := protodelim.UnmarshalFrom(r, req); err != nil {
			return nil, err
		}
		return f(req)
	}
}

// Reply has the next call of a method get this reply, and have no effect. Replies
// and failures queue up.
func (s *Server) Reply(method string, reply proto.Message) {
	s.queue(method, func(*bytes.Buffer) (proto.Message, error) { return reply, nil })
}

// Fail is like Reply, for an [Exception] or [ErrHangUp].
func (s *Server) Fail(method string, err error) {
	s.queue(method, func(*bytes.Buffer) (proto.Message, error) { return nil, err })
}

// FailAfter is like Fail, but the call has its effect.
func (s *Server) FailAfter(method string, err error) {
	s.queue(method, func(r *bytes.Buffer) (proto.Message, error) {
		_, _ = s.handlers[method](r) // the caller never hears
		return nil, err
	})
}

func (s *Server) queue(method string, h handler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.next[method] = append(s.next[method], h)
}

// Calls returns how often a method has been called.
func (s *Server) Calls(method string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls[method]
}

func (s *Server) converse(conn net.Conn) {
	const preambleLen, contextCall, saslCall = 7, -3, -33
	r := bufio.NewReader(conn)
	if _, err := r.Discard(preambleLen); err != nil {
		return
	}
	for {
		call, frame, err := readCall(r)
		if err != nil {
			return
		}
		var reply proto.Message
		switch call.GetCallId() {
		case contextCall:
			continue
		case saslCall:
			reply = &pb.Sasl{State: pb.Sasl_SUCCESS.Enum()}
		default:
			reply, err = s.answer(frame)
		}
		if errors.Is(err, ErrHangUp) || writeReply(conn, call, reply, err) != nil {
			return
		}
	}
}

func readCall(r io.Reader) (*pb.CallHeader, *bytes.Buffer, error) {
	var size uint32
	if err := binary.Read(r, binary.BigEndian, &size); err != nil {
		return nil, nil, err
	}
	frame, call := new(bytes.Buffer), new(pb.CallHeader)
	if _, err := io.CopyN(frame, r, int64(size)); err != nil {
		return nil, nil, err
	}
	return call, frame, protodelim.UnmarshalFrom(frame, call)
}

func (s *Server) answer(frame *bytes.Buffer) (proto.Message, error) {
	var header pb.MethodHeader
	if err := protodelim.UnmarshalFrom(frame, &header); err != nil {
		return nil, err
	}
	method := header.GetMethod()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls[method]++
	h := s.handlers[method]
	if queued := s.next[method]; len(queued) > 0 {
		h, s.next[method] = queued[0], queued[1:]
	}
	if h == nil {
		return nil, Exception("RpcNoSuchMethodException", "the fake has no method "+method)
	}
	reply, err := h(frame)
	return proto.Clone(reply), err // it is encoded without the lock
}

func writeReply(w io.Writer, call *pb.CallHeader, reply proto.Message, failure error) error {
	header := &pb.ReplyHeader{CallId: new(uint32(call.GetCallId()))}
	if failure != nil {
		header.Status, header.Class, header.Message = pb.ReplyHeader_ERROR.Enum(), "java.io.IOException", failure.Error()
	}
	if e, ok := errors.AsType[*rpc.RemoteError](failure); ok {
		header.Class = e.Class
	}
	if reply == nil {
		reply = new(pb.Empty)
	}
	frame, err := rpc.NewFrame(header, reply)
	if err != nil {
		return err
	}
	_, err = w.Write(frame)
	return err
}
