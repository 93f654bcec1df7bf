// Package rpc is a client for Hadoop's IPC. It owns authentication, retries and
// failover for every protocol that gomr speaks.
package rpc

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	mathrand "math/rand/v2"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/internal/hadoop/sasl"
	"github.com/gomr-project/gomr/security"
)

// A Service says what to call, and where.
type Service struct {
	Name     string   // for errors: "NameNode"
	Protocol string   // the Java interface
	Addrs    []string // host:port of each server that may be the active one
	// Token returns the token to present, or nil. It is asked at each connection.
	Token func() *security.Token
	// PrincipalKey is the property that holds the servers' Kerberos principal.
	// Without it, only a token will do on a secure cluster.
	PrincipalKey string
	// PrincipalPattern is the default of PrincipalKey's ".pattern" property.
	PrincipalPattern string
	// MaxWait is how long a call waits for a service that is failing over or restarting.
	MaxWait time.Duration
}

// A Client calls one service over one connection at a time. It is safe for concurrent use.
type Client struct {
	Service
	conf         *conf.Config
	identity     *auth.Identity
	policy       sasl.Policy
	replyTimeout time.Duration
	firstContact time.Duration
	id           [16]byte

	calls   atomic.Uint32
	reached atomic.Bool // a server has answered

	life     context.Context
	close    context.CancelFunc
	turn     chan struct{} // a lock that a context can give up on; it guards the fields below
	active   int           // index into Addrs
	conn     *conn
	admitted bool // a handshake has succeeded
}

// New returns a client, which connects on its first call.
func New(c *conf.Config, id *auth.Identity, s Service) (*Client, error) {
	cl := &Client{Service: s, conf: c, identity: id, turn: make(chan struct{}, 1)}
	rand.Read(cl.id[:])

	// A mistyped address should fail at once. But a cluster that has started
	// this process exists, and one with a standby may be failing over.
	wait := time.Second
	if auth.InContainer() {
		wait = s.MaxWait
	} else if len(s.Addrs) > 1 {
		wait = 10 * time.Second
	}
	var errs [3]error
	cl.firstContact, errs[0] = settings.FirstContactTimeout.Or(wait).Read(c)
	cl.replyTimeout, errs[1] = settings.RPCTimeout.Read(c)
	cl.policy, errs[2] = sasl.ParsePolicy(settings.RPCProtection.Key, settings.RPCProtection.Get(c))
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	cl.life, cl.close = context.WithCancel(context.Background())
	return cl, nil
}

// Close drops the connection, and fails the calls that are under way.
func (c *Client) Close() error {
	c.close()
	return nil
}

// Call sends req, or an empty message if that is nil, and fills in reply unless that is nil.
//
// A call whose answer is lost is sent again under the same id, by which a
// NameNode knows not to carry it out twice.
func (c *Client) Call(ctx context.Context, method string, req, reply proto.Message) error {
	if req == nil {
		req = new(pb.Empty)
	}
	id := int32(c.calls.Add(1) & math.MaxInt32)
	var failing time.Time
	for try := 0; ; try++ {
		cn, err := c.connect(ctx)
		if err == nil {
			err = cn.call(ctx, c.header(id, int32(try)), &pb.MethodHeader{Method: method, Protocol: c.Protocol, Version: 1}, req,
				reply)
			if isStandby(err) || isLinkError(err) && !cn.hungUp() {
				c.failOver(ctx, cn)
			}
		}
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case c.life.Err() != nil:
			return fmt.Errorf("%s client: %w", c.Name, net.ErrClosed)
		case !isLinkError(err) && !isStandby(err) && !Threw(err, "RetriableException", "NMNotYetReadyException"):
			return err
		}

		if failing.IsZero() {
			failing = time.Now()
		}
		if try+1 < len(c.Addrs) || try == 0 && cn != nil {
			continue // another server, or a fresh connection, deserves a try at once
		}
		maxWait := c.MaxWait
		if !c.reached.Load() {
			maxWait = min(maxWait, c.firstContact)
		}
		if time.Since(failing) >= maxWait || !c.reached.Load() && isTimeout(err) && !auth.InContainer() {
			return fmt.Errorf("%w the %s at %s: %w", ErrUnreachable, c.Name, strings.Join(c.Addrs, " or "), err)
		}
		if err := Backoff(ctx, try/len(c.Addrs)+4); err != nil {
			return err
		}
	}
}

func isStandby(err error) bool {
	// A ResourceManager that steps down interrupts the calls that it is serving.
	if Threw(err, "YarnRuntimeException", "YarnException") &&
		strings.Contains(err.Error(), "java.lang.InterruptedException") {
		return true
	}
	return Threw(err, "StandbyException", "ObserverRetryOnActiveException", "RMNotYetActiveException")
}

func isTimeout(err error) bool {
	e, ok := errors.AsType[net.Error](err)
	return ok && e.Timeout()
}

// Backoff sleeps about 2^step milliseconds, and at most two seconds.
func Backoff(ctx context.Context, step int) error {
	d := time.Millisecond << min(step, 11)
	select {
	case <-time.After(d/2 + mathrand.N(d/2)):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (c *Client) header(call, try int32) *pb.CallHeader {
	const protobufKind = 2
	return &pb.CallHeader{Kind: protobufKind, Op: new(int32(0)), CallId: &call, ClientId: c.id[:], RetryCount: &try}
}

func (c *Client) lock(ctx context.Context) error {
	select {
	case c.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (c *Client) unlock() { <-c.turn }

// connect returns the live connection, or makes one. If it cannot, the next call tries the next server.
func (c *Client) connect(ctx context.Context) (*conn, error) {
	if err := c.lock(ctx); err != nil {
		return nil, err
	}
	defer c.unlock()
	if err := cmp.Or(ctx.Err(), c.life.Err()); err != nil {
		return nil, err
	}
	if c.conn != nil && c.conn.life.Err() == nil {
		return c.conn, nil
	}
	cn, err := c.dial(ctx, c.Addrs[c.active])
	if err != nil {
		if ctx.Err() == nil {
			c.active = (c.active + 1) % len(c.Addrs)
		}
		return nil, err
	}
	c.conn, c.admitted = cn, true
	return cn, nil
}

// failOver moves on to the next server, unless another call has done so since it used cn.
func (c *Client) failOver(ctx context.Context, cn *conn) {
	if c.lock(ctx) != nil {
		return
	}
	defer c.unlock()
	if c.conn == cn {
		c.conn, c.active = nil, (c.active+1)%len(c.Addrs)
	}
	cn.fail(linkError{errors.New("failing over")})
}
