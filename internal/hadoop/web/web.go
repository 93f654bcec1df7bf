// Package web calls Hadoop's HTTP endpoints, with the cluster's authentication and trust store.
package web

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
	"github.com/gomr-project/gomr/internal/hadoop/trust"
	"github.com/gomr-project/gomr/security"
)

// A Client is safe for concurrent use.
type Client struct{ http *http.Client }

// New returns a client that acts as id.
func New(c *conf.Config, id *auth.Identity) *Client {
	jar, _ := cookiejar.New(nil) // it keeps the cookie that spares a Kerberos exchange; New cannot fail
	// Like Java, it ignores HTTP_PROXY.
	transport := &http.Transport{
		DialContext:           (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		DialTLSContext:        trust.Dialer(c),
		ResponseHeaderTimeout: replyTimeout,
		IdleConnTimeout:       30 * time.Second,
	}
	return &Client{&http.Client{Jar: jar, Transport: &authenticator{id, transport}}}
}

// An authenticator answers a 401, separately for each host that a request is redirected to.
type authenticator struct {
	id        *auth.Identity
	transport *http.Transport
}

func (a *authenticator) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := a.transport.RoundTrip(a.named(req))
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusUnauthorized ||
		!strings.HasPrefix(strings.ToLower(resp.Header.Get("WWW-Authenticate")), "negotiate") {
		return resp, nil
	}
	resp.Body.Close()

	login, err := a.id.Kerberos()
	if err != nil {
		return nil, fmt.Errorf("the server requires Kerberos: %w", err)
	}
	token, err := login.SPNEGO(auth.CanonicalHost(req.URL.Hostname()))
	if err != nil {
		var literal error
		if token, literal = login.SPNEGO(strings.ToLower(req.URL.Hostname())); literal != nil { // a load balancer's name
			return nil, err
		}
	}
	req = a.named(req)
	req.Header.Set("Authorization", "Negotiate "+base64.StdEncoding.EncodeToString(token))
	if req.GetBody != nil {
		if req.Body, err = req.GetBody(); err != nil {
			return nil, err
		}
	}
	return a.transport.RoundTrip(req)
}

// named returns a copy of req that says who is calling, for servers without Kerberos.
func (a *authenticator) named(req *http.Request) *http.Request {
	req = req.Clone(req.Context())
	query, caller := req.URL.Query(), a.id.User
	if a.id.RealUser != "" && req.Header.Get(TokenHeader) == "" {
		query.Set("doAs", a.id.User)
		caller = a.id.RealUser
	}
	query.Set("user.name", caller)
	req.URL.RawQuery = query.Encode()
	return req
}

// TokenHeader carries a delegation token.
const TokenHeader = "X-Hadoop-Delegation-Token"

// A StatusError is a reply other than 200.
type StatusError struct {
	URL     string
	Code    int
	Message string
}

func (e *StatusError) Error() string { return fmt.Sprintf("%s: %d %s", e.URL, e.Code, e.Message) }

// Unwrap gives errors.Is the meaning.
func (e *StatusError) Unwrap() error {
	return map[int]error{
		http.StatusNotFound: fs.ErrNotExist, http.StatusUnauthorized: fs.ErrPermission,
		http.StatusForbidden: fs.ErrPermission,
	}[e.Code]
}

// A Request is a GET, or with a Body a POST of that as JSON.
type Request struct {
	URL    string
	Body   any
	Token  *security.Token
	Accept string // JSON if empty
}

// Open returns the body of a successful reply.
func (c *Client) Open(ctx context.Context, r Request) (io.ReadCloser, error) {
	method, body := http.MethodGet, []byte(nil)
	if r.Body != nil {
		var err error
		if body, err = json.Marshal(r.Body); err != nil {
			return nil, err
		}
		method = http.MethodPost
	}
	req, err := http.NewRequestWithContext(ctx, method, r.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", "application/json")
	if r.Accept != "" {
		req.Header.Set("Accept", r.Accept)
	}
	if r.Body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if r.Token != nil {
		req.Header.Set(TokenHeader, auth.URLString(r.Token))
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode == http.StatusOK {
		return resp.Body, nil
	}
	defer resp.Body.Close()
	failure := &StatusError{r.URL, resp.StatusCode, http.StatusText(resp.StatusCode)}
	var thrown struct {
		RemoteException struct{ Message, JavaClassName string }
	}
	if json.NewDecoder(io.LimitReader(resp.Body, 1<<16)).Decode(&thrown) == nil && thrown.RemoteException.Message != "" {
		failure.Message = rpc.NewRemoteError(thrown.RemoteException.JavaClassName, thrown.RemoteException.Message).Error()
	}
	return nil, failure
}

const (
	maxDocument  = 64 << 20
	replyTimeout = time.Minute
)

// JSON decodes a successful reply into v.
func (c *Client) JSON(ctx context.Context, r Request, v any) error {
	return c.decode(ctx, r, func(body io.Reader) error { return json.NewDecoder(body).Decode(v) })
}

// XML decodes a successful reply into v. YARN's XML has kept its shape across versions, unlike its JSON.
func (c *Client) XML(ctx context.Context, url string, v any) error {
	return c.decode(ctx, Request{URL: url, Accept: "application/xml"}, func(body io.Reader) error {
		return xml.NewDecoder(body).Decode(v)
	})
}

func (c *Client) decode(ctx context.Context, r Request, decode func(io.Reader) error) error {
	ctx, cancel := context.WithTimeout(ctx, 2*replyTimeout)
	defer cancel()
	body, err := c.Open(ctx, r)
	if err != nil {
		return err
	}
	defer body.Close()
	if err := decode(io.LimitReader(body, maxDocument)); err != nil {
		return fmt.Errorf("%s: unexpected reply: %w", r.URL, err)
	}
	return nil
}

// Unreachable reports whether err says that no server answered.
func Unreachable(err error) bool {
	_, ok := errors.AsType[*net.OpError](err)
	return ok || errors.Is(err, io.EOF) || errors.Is(err, context.DeadlineExceeded)
}
