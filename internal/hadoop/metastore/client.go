// Package metastore is a client of the Hive metastore, versions 3 and 4. It has only
// the calls that gomr makes, and each of them may be repeated.
package metastore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/sasl"
)

const (
	tokenKind   = "HIVE_DELEGATION_TOKEN"
	defaultPort = "9083"
	dialTimeout = 20 * time.Second
	rounds      = 3 // over all addresses
)

// A Client connects on first use, and moves to the next address when one fails. It
// is for one goroutine.
type Client struct {
	conf     *conf.Config
	identity *auth.Identity
	timeout  time.Duration
	addrs    []string
	at       int // in addrs
	conn     *conn
}

// New returns a client of the metastore that c or hive-site.xml names. It copies the
// settings that it takes from that file into c, so that a job's master has them too.
func New(c *conf.Config) (*Client, error) {
	if err := readSite(c); err != nil {
		return nil, err
	}
	if err := settings.Tables.Check(c); err != nil {
		return nil, err
	}
	if settings.MetastoreTLS.Get(c) {
		return nil, fmt.Errorf("%s is set, and gomr has no TLS for the metastore: %w",
			settings.MetastoreTLS.Key, errors.ErrUnsupported)
	}
	client := &Client{conf: c, timeout: settings.MetastoreTimeout.Get(c)}
	for _, uri := range settings.MetastoreURIs.Get(c) {
		u, err := url.Parse(uri)
		if err != nil || u.Scheme != "thrift" || u.Hostname() == "" {
			return nil, fmt.Errorf("%s has %q: write thrift://HOST:PORT", settings.MetastoreURIs.Key, uri)
		}
		client.addrs = append(client.addrs, net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPort)))
	}
	if client.addrs == nil {
		return nil, fmt.Errorf("no metastore is known: set HIVE_CONF_DIR to the folder of a hive-site.xml that has %s",
			settings.MetastoreURIs.Key)
	}
	var err error
	client.identity, err = auth.Current(c)
	return client, err
}

// readSite takes only the client's settings, since the file may also have the
// password of the metastore's database.
func readSite(c *conf.Config) error {
	site := conf.New()
	for _, dir := range []string{os.Getenv("HIVE_CONF_DIR"), os.Getenv("HADOOP_CONF_DIR")} {
		name := filepath.Join(dir, "hive-site.xml")
		if _, err := os.Stat(name); dir == "" || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := site.AddFile(name); err != nil {
			return err
		}
		break
	}
	for key, newer := range map[string]string{
		settings.MetastoreURIs.Key:      "metastore.thrift.uris",
		settings.MetastoreSASL.Key:      "metastore.sasl.enabled",
		settings.MetastorePrincipal.Key: "metastore.kerberos.principal",
		settings.MetastoreTimeout.Key:   "metastore.client.socket.timeout",
		settings.MetastoreTLS.Key:       "metastore.use.SSL",
	} {
		value := site.Get(newer, site.Get(key, ""))
		if _, given := c.Lookup(key); !given && value != "" {
			c.SetLiteral(key, value)
		}
	}
	return nil
}

// Close closes the connection. A later call makes another.
func (c *Client) Close() {
	if c.conn != nil {
		c.conn.socket.Close()
		c.conn = nil
	}
}

func (c *Client) call(ctx context.Context, method string, args record) (any, error) {
	failures := make([]error, len(c.addrs))
	for try := range rounds * len(c.addrs) {
		if try > 0 && try%len(c.addrs) == 0 {
			select {
			case <-time.After(time.Duration(try/len(c.addrs)) * 500 * time.Millisecond):
			case <-ctx.Done():
			}
		}
		result, err := c.try(ctx, method, args)
		if err == nil {
			return result, nil
		}
		err = fmt.Errorf("metastore %s: %s: %w", c.addrs[c.at], method, err)
		if errors.As(err, new(*refusal)) {
			return nil, err
		}
		c.Close()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		failures[c.at] = err
		c.at = (c.at + 1) % len(c.addrs)
	}
	return nil, errors.Join(failures...)
}

func (c *Client) try(ctx context.Context, method string, args record) (any, error) {
	fresh := c.conn == nil
	if fresh {
		dialer := net.Dialer{Timeout: dialTimeout}
		socket, err := dialer.DialContext(ctx, "tcp", c.addrs[c.at])
		if err != nil {
			return nil, err
		}
		c.conn = newConn(socket)
	}
	socket := c.conn.socket
	defer context.AfterFunc(ctx, func() { socket.Close() })()
	if fresh {
		_ = socket.SetDeadline(time.Now().Add(min(c.timeout, 3*dialTimeout))) // only a closed socket fails
		if err := c.logIn(); err != nil {
			c.Close()
			return nil, c.explainLogin(err)
		}
	}
	_ = socket.SetDeadline(time.Now().Add(c.timeout))
	return c.conn.call(method, args)
}

func (c *Client) explainLogin(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, errNotThrift) || errors.Is(err, os.ErrDeadlineExceeded) {
		return fmt.Errorf("log in: %w: check the address, and that %s is as on the server", err, settings.MetastoreSASL.Key)
	}
	return fmt.Errorf("log in: %w", err)
}

func (c *Client) logIn() error {
	if !settings.MetastoreSASL.Get(c.conf) {
		_, err := c.conn.call("set_ugi", record{1: c.identity.User, 2: listOf([]string{})})
		return err
	}
	policy, err := sasl.ParsePolicy(settings.RPCProtection.Key, settings.RPCProtection.Get(c.conf))
	if err != nil {
		return err
	}
	if token := c.identity.Token(tokenKind); token != nil {
		user, password := auth.DigestLogin(token)
		digest := &sasl.Digest{User: user, Password: password, URI: "null/default", Policy: policy}
		return c.conn.logIn("DIGEST-MD5", digest, nil)
	}
	principal := settings.MetastorePrincipal.Get(c.conf)
	switch {
	case principal == "":
		return &refusal{message: settings.MetastorePrincipal.Key + " is not set: copy it from the server's hive-site.xml"}
	case c.identity.RealUser != "":
		return &refusal{message: "gomr cannot act for HADOOP_PROXY_USER at a Kerberized metastore: unset it"}
	}
	login, err := c.identity.Kerberos()
	if err != nil {
		return &refusal{message: err.Error()}
	}
	host, _, _ := net.SplitHostPort(c.addrs[c.at])
	mechanism := login.GSSAPI(auth.ServerPrincipal(principal, host), policy)
	first, err := mechanism.Step(nil)
	if err != nil {
		return err
	}
	return c.conn.logIn("GSSAPI", mechanism, first)
}
