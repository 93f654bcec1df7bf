package shuffle

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/engine/protocol"
)

// A hastyConn has its reply ready before anybody asks.
type hastyConn struct {
	net.Conn
	reply io.Reader
}

func (c hastyConn) Read(p []byte) (int, error) { return c.reply.Read(p) }
func (hastyConn) Write(p []byte) (int, error)  { return len(p), nil }
func (hastyConn) Close() error                 { return nil }

func TestBusyServiceAnswersBeforeItIsAsked(t *testing.T) {
	const reply = "HTTP/1.1 429 Too Many Requests\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
	c := newClient(&Fetcher{Secret: protocol.NewSecret(),
		DialTLS: func(context.Context, string, string) (net.Conn, error) {
			return hastyConn{reply: strings.NewReader(reply)}, nil
		}})
	defer c.close()
	for range 500 {
		if _, err := c.get(t.Context(), protocol.Store{Addr: "localhost:1"}, "/"); !errors.Is(err, errBusy) {
			t.Fatalf("got %v", err)
		}
	}
}
