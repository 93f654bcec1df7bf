package rpc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// What a fake server does with a call, other than throw an exception of that class.
const (
	succeed = "succeed"
	hangUp  = "hang up"
	ignore  = "ignore"

	askTicket = "ask for a ticket" // meets a new connection, not a call
)

// serve starts a server without security that meets calls with actions, in order, and reports their headers.
func serve(t *testing.T, seen chan<- *pb.CallHeader, actions ...string) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	converse := func(c net.Conn) {
		defer c.Close()
		r := bufio.NewReader(c)
		_, err := r.Discard(len(preamble))
		for size := uint32(0); err == nil && binary.Read(r, binary.BigEndian, &size) == nil; {
			var frame bytes.Buffer
			call := new(pb.CallHeader)
			if _, err := io.CopyN(&frame, r, int64(size)); err != nil || protodelim.UnmarshalFrom(&frame, call) != nil {
				return
			}
			header := &pb.ReplyHeader{CallId: new(uint32(call.GetCallId()))}
			var body proto.Message = &pb.DoneReply{Done: true}
			switch call.GetCallId() {
			case contextCall:
				continue
			case saslCall:
				body = &pb.Sasl{State: pb.Sasl_SUCCESS.Enum()}
				if len(actions) > 0 && actions[0] == askTicket {
					offer := &pb.Sasl_Offer{
						Method:    new("KERBEROS"),
						Mechanism: new("GSSAPI"),
						Protocol:  new("nn"),
						ServerId:  new("host"),
					}
					actions, body = actions[1:], &pb.Sasl{State: pb.Sasl_NEGOTIATE.Enum(), Offers: []*pb.Sasl_Offer{offer}}
				}
			default:
				seen <- call
				action := actions[0]
				actions = actions[1:]
				if action == hangUp {
					return
				} else if action == ignore {
					continue
				} else if action != succeed {
					header.Status, header.Class, header.Message = pb.ReplyHeader_ERROR.Enum(), action, "words\n\tat a.Stack"
				}
			}
			err = writeFrame(c, header, body)
		}
	}
	go func() {
		for c, err := l.Accept(); err == nil; c, err = l.Accept() {
			converse(c)
		}
	}()
	return l.Addr().String()
}

func call(ctx context.Context, t *testing.T, addrs ...string) error {
	c := conf.New()
	c.Set("gomr.ipc.first-contact.timeout", "50ms")
	c.Set("ipc.client.rpc-timeout.ms", "1000")
	client, err := New(c, &auth.Identity{User: "ann"}, Service{Name: "NameNode", Addrs: addrs, MaxWait: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	var reply pb.DoneReply
	if err := client.Call(ctx, "rename", nil, &reply); err != nil || reply.GetDone() {
		return err
	}
	return errors.New("an empty reply")
}

// A NameNode's retry cache knows a call by its client id and call id.
func TestRetriesKeepTheCallsIdentity(t *testing.T) {
	seen := make(chan *pb.CallHeader, 10)
	first := serve(t, seen, hangUp, "org.apache.hadoop.ipc.StandbyException", succeed)
	second := serve(t, seen, "org.apache.hadoop.ipc.RetriableException", ignore)
	if err := call(t.Context(), t, first, second); err != nil || len(seen) != 5 {
		t.Fatalf("%v, after %d tries", err, len(seen))
	}
	original := <-seen
	for try := int32(1); len(seen) > 0; try++ {
		if h := <-seen; h.GetCallId() != original.GetCallId() || !bytes.Equal(h.GetClientId(), original.GetClientId()) ||
			h.GetRetryCount() != try {
			t.Errorf("try %d was %v, after %v", try, h, original)
		}
	}
}

func TestExceptionsAreNotRetried(t *testing.T) {
	err := call(t.Context(), t, serve(t, make(chan *pb.CallHeader, 1), "java.io.FileNotFoundException"))
	if !errors.Is(err, fs.ErrNotExist) || err.Error() != "words" {
		t.Errorf("got %q", err)
	}
}

func TestCancelEndsACall(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	seen := make(chan *pb.CallHeader)
	go func() { <-seen; cancel() }()
	if err := call(ctx, t, serve(t, seen, ignore)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWrongAddresses(t *testing.T) {
	server := httptest.NewServer(nil)
	addr := server.Listener.Addr().String()
	if err := call(t.Context(), t, addr); err == nil || !strings.Contains(err.Error(), "NameNode at "+addr) {
		t.Errorf("a web port: %v", err)
	}
	server.Close()
	if err := call(t.Context(), t, addr); !errors.Is(err, ErrUnreachable) ||
		!strings.Contains(err.Error(), "NameNode at "+addr) {
		t.Errorf("a closed port: %v", err)
	}
}

func FuzzReadFrame(f *testing.F) {
	frame, _ := NewFrame(&pb.ReplyHeader{Class: "a"}, &pb.DoneReply{Done: true})
	f.Add(frame)
	f.Add([]byte("HTTP/1.1 400"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, body, err := readFrame(bytes.NewReader(data)); err == nil && len(body) >= len(data) {
			t.Errorf("a body of %d bytes from %d", len(body), len(data))
		}
	})
}

// Hadoop 3.4.2 answered an allocate call so, in the middle of a failover.
func TestInterruptedServerIsLeft(t *testing.T) {
	const class = "org.apache.hadoop.yarn.exceptions.YarnRuntimeException"
	if !isStandby(NewRemoteError(class, class+": java.lang.InterruptedException\n\tat x")) ||
		isStandby(NewRemoteError(class, "other")) {
		t.Error("only the interrupted call should go to another server")
	}
}
