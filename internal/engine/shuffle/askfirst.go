package shuffle

import (
	"context"
	"net"
	"sync"
)

type dialer = func(ctx context.Context, network, addr string) (net.Conn, error)

// askingFirst returns a dialer of connections that read nothing until they have written.
//
// A NodeManager that has too many connections says so as soon as it accepts one. Package
// http drops a reply that comes before its request, and a node that is only busy would
// then pass for one that cannot be reached.
func askingFirst(dial dialer) dialer {
	if dial == nil {
		return nil
	}
	return func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := dial(ctx, network, addr)
		if err != nil {
			return nil, err
		}
		asked := make(chan struct{})
		return &askingConn{Conn: conn, asked: asked, allowReads: sync.OnceFunc(func() { close(asked) })}, nil
	}
}

type askingConn struct {
	net.Conn
	asked      <-chan struct{}
	allowReads func()
}

func (c *askingConn) Read(p []byte) (int, error) {
	<-c.asked
	return c.Conn.Read(p)
}

func (c *askingConn) Write(p []byte) (int, error) {
	defer c.allowReads()
	return c.Conn.Write(p)
}

func (c *askingConn) Close() error {
	defer c.allowReads()
	return c.Conn.Close()
}
