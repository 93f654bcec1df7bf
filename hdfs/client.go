package hdfs

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/hdfs/internal/datanode"
	"github.com/gomr-project/gomr/hdfs/internal/kms"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
	"github.com/gomr-project/gomr/security"
)

// A Client talks to one HDFS namespace. It is safe for concurrent use.
type Client struct {
	options
	conf      *conf.Config
	id        *auth.Identity
	authority string
	logical   bool // authority is a nameservice with failover
	home      string
	nameNode  *rpc.Client
	dataNodes *datanode.Dialer
	lease     lease
	reportLag atomic.Int64 // how long the last block took to be reported, as a Duration

	defaults    cached[pb.ServerDefaults]
	transferKey cached[pb.TransferKey]
	keyServer   cached[kms.Client]
}

// New returns a client for the file system hdfs://authority, where authority is
// a nameservice, a host with or without a port, or empty for fs.defaultFS.
// It connects on first use.
func New(c *conf.Config, authority string) (*Client, error) {
	s, err := readOptions(c)
	if err != nil {
		return nil, err
	}
	if strings.Contains(authority, "/") {
		return nil, fmt.Errorf("%q is no authority: give what stands between hdfs:// and the path, such as nn:8020",
			authority)
	} else if authority == "" {
		if authority, err = defaultAuthority(c); err != nil {
			return nil, err
		}
	}
	addrs, logical, err := nameNodes(c, authority)
	if err != nil {
		return nil, err
	}
	id, err := auth.Current(c)
	if err != nil {
		return nil, err
	}
	cl := &Client{
		options: s, conf: c, id: id, authority: authority, logical: logical,
		home: path.Join("/", settings.HomePrefix.Get(c), id.User),
	}
	cl.dataNodes = &datanode.Dialer{
		Client:      "DFSClient_gomr_" + rand.Text(),
		UseHostname: settings.UseDataNodeHostname.Get(c),
		Unverified:  !settings.VerifyChecksums.Get(c),
		Timeout:     s.socketTimeout,
		Key:         cl.currentTransferKey,
	}
	if id.Secure {
		cl.dataNodes.Protection = s.protection
	}
	cl.nameNode, err = rpc.New(c, id, rpc.Service{
		Name: "NameNode", Protocol: "org.apache.hadoop.hdfs.protocol.ClientProtocol", Addrs: addrs,
		Token: cl.heldToken, PrincipalKey: settings.NameNodePrincipal.Key, PrincipalPattern: "*",
		MaxWait: s.maxWait,
	})
	if err != nil {
		return nil, err
	}
	return cl, nil
}

// Close drops the client's connection to the NameNode. Close its writers first.
func (c *Client) Close() error { return c.nameNode.Close() }

// URI returns the file system's URI, such as "hdfs://nn:8020".
func (c *Client) URI() string { return "hdfs://" + c.authority }

// User returns the short name of the user that the client acts as.
func (c *Client) User() string { return c.id.User }

// Home returns the folder that relative names start from.
func (c *Client) Home() string { return c.home }

func (c *Client) abs(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(c.home, name)
}

var errURI = fmt.Errorf("give a path, not a URI: %w", fs.ErrInvalid)

// checkName refuses what abs would take for the home folder, or for a name in it.
func checkName(name string) error {
	if name == "" {
		return fs.ErrNotExist
	} else if scheme, _, ok := strings.Cut(name, ":/"); ok && !strings.Contains(scheme, "/") {
		return errURI
	}
	return nil
}

// call calls the NameNode, and waits for it to leave safe mode, be that the one of its start or an administrator's.
func (c *Client) call(ctx context.Context, method string, req, reply proto.Message) error {
	start := time.Now()
	for step := 5; ; step++ {
		err := c.nameNode.Call(ctx, method, req, reply)
		if !rpc.Threw(err, "SafeModeException", "NotReplicatedYetException") || time.Since(start) > c.maxWait {
			return err
		}
		if rpc.Threw(err, "SafeModeException") {
			rpc.Notify(ctx, fmt.Sprintf("the NameNode is in safe mode: waiting for up to %s", c.maxWait))
		}
		if err := rpc.Backoff(ctx, step); err != nil {
			return err
		}
	}
}

// do is call for an operation on one name.
func (c *Client) do(ctx context.Context, op, name, method string, req, reply proto.Message) error {
	err := checkName(name)
	if err == nil {
		err = c.call(ctx, method, req, reply)
	}
	return pathError(op, name, err)
}

func pathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one is about another file, such as a keytab
		err = e.Err
	}
	if errors.Is(err, fs.ErrNotExist) && strings.Contains(err.Error(), "File does not exist: ") &&
		!strings.Contains(err.Error(), "inode") {
		err = fs.ErrNotExist // which says as much
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}

// A cached value is fetched when first needed. A failure is not remembered.
type cached[T any] struct {
	mu    sync.Mutex
	value *T
}

// get returns the value, after fetching it if there is none, or if stale rejects it.
func (c *cached[T]) get(stale func(*T) bool, fetch func() (*T, error)) (*T, error) {
	c.mu.Lock()
	value := c.value
	c.mu.Unlock()
	if value != nil && (stale == nil || !stale(value)) {
		return value, nil
	}
	value, err := fetch() // without the lock, which no context could interrupt
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.value = value
	return value, nil
}

func (c *Client) serverDefaults(ctx context.Context) (*pb.ServerDefaults, error) {
	return c.defaults.get(nil, func() (*pb.ServerDefaults, error) {
		var reply pb.DefaultsReply
		err := c.call(ctx, "getServerDefaults", nil, &reply)
		return reply.GetDefaults(), err
	})
}

func (c *Client) currentTransferKey(ctx context.Context, refused *pb.TransferKey) (*pb.TransferKey, error) {
	if d, err := c.serverDefaults(ctx); err != nil || !d.GetEncryptTransfer() {
		return nil, err
	}
	stale := func(k *pb.TransferKey) bool { return k == refused || time.Now().UnixMilli() > k.GetExpiry() }
	return c.transferKey.get(stale, func() (*pb.TransferKey, error) {
		var reply pb.TransferKeyReply
		err := c.call(ctx, "getDataEncryptionKey", nil, &reply)
		return reply.GetKey(), err
	})
}

// services returns the names that a token for this file system may bear.
func (c *Client) services() []string {
	if c.logical {
		return []string{"ha-hdfs:" + strings.TrimSuffix(c.authority, ":8020")}
	}
	return auth.Services(c.conf, c.nameNode.Addrs[0])
}

func (c *Client) heldToken() *security.Token {
	if c.id.Token(auth.KindHDFS) == nil {
		return nil // and spare the DNS
	}
	return c.id.Token(auth.KindHDFS, c.services()...)
}

// DelegationTokens returns what a container needs to use this file system: nothing
// without Kerberos, else a token for the NameNode and one for its KMS, if any.
// A client that itself runs on tokens returns those.
func (c *Client) DelegationTokens(ctx context.Context, renewer string) ([]security.Token, error) {
	if !c.id.Secure {
		return nil, nil
	}
	t := c.heldToken()
	if t == nil {
		var reply pb.TokenReply
		if err := c.call(ctx, "getDelegationToken", &pb.TokenRequest{Renewer: &renewer}, &reply); err != nil {
			return nil, fmt.Errorf("get a token for %s: %w", c.URI(), err)
		}
		if t = auth.TokenOf(reply.GetToken()); t == nil {
			return nil, nil // a cluster without security
		}
		t.Service = c.services()[0]
	}
	keys, err := c.kms(ctx)
	if errors.Is(err, errNoKMS) {
		return []security.Token{*t}, nil
	} else if err != nil {
		return nil, err
	}
	keyToken, err := keys.DelegationToken(ctx, renewer)
	if err != nil {
		if _, noKerberos := c.id.Kerberos(); noKerberos != nil {
			return []security.Token{*t}, nil // we were given none, and can get none
		}
		return nil, fmt.Errorf("get a token for the KMS of %s: %w", c.URI(), err)
	}
	return []security.Token{*t, keyToken}, nil
}
