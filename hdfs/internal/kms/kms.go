// Package kms is a client for Hadoop's Key Management Server.
package kms

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
	"github.com/gomr-project/gomr/internal/hadoop/web"
	"github.com/gomr-project/gomr/security"
)

// A Client is safe for concurrent use.
type Client struct {
	uri   string
	bases []string // one URL for each server
	web   *web.Client
	held  *security.Token

	mu     sync.Mutex
	next   int                  // the server whose turn it is
	failed map[string]time.Time // by URL
}

// New returns a client for a key provider such as kms://https@host1;host2:9600/kms.
func New(c *conf.Config, id *auth.Identity, uri string) (*Client, error) {
	rest, isKMS := strings.CutPrefix(uri, "kms://")
	scheme, rest, _ := strings.Cut(rest, "@")
	authority, path, _ := strings.Cut(rest, "/")
	hosts, port, hasPort := strings.Cut(authority, ":")
	if !isKMS || scheme != "http" && scheme != "https" || hosts == "" {
		return nil, fmt.Errorf("the key provider %q is not like kms://https@host:9600/kms", uri)
	}
	k := &Client{uri: uri, web: web.New(c, id), failed: map[string]time.Time{}}
	services := []string{uri}
	for host := range strings.SplitSeq(hosts, ";") {
		if hasPort {
			host = net.JoinHostPort(host, port)
			services = append(services, auth.Services(c, host)...) // as older clients name the token
		}
		k.bases = append(k.bases, strings.TrimSuffix(scheme+"://"+host+"/"+path, "/")+"/v1/")
	}
	k.next = rand.IntN(len(k.bases))
	k.held = id.Token(auth.KindKMS, services...)
	return k, nil
}

// order returns the servers from the one whose turn it is, with those that have lately failed last.
func (k *Client) order() []string {
	const shunFor = time.Minute
	k.mu.Lock()
	defer k.mu.Unlock()
	k.next = (k.next + 1) % len(k.bases)
	var sound, failing []string
	for _, base := range slices.Concat(k.bases[k.next:], k.bases[:k.next]) {
		if time.Since(k.failed[base]) < shunFor {
			failing = append(failing, base)
		} else {
			sound = append(sound, base)
		}
	}
	return append(sound, failing...)
}

func (k *Client) noteFailure(base string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.failed[base] = time.Now()
}

// call tries each server in turn.
func (k *Client) call(ctx context.Context, path string, body, reply any) error {
	const rounds = 3
	var err error
	for round := range rounds {
		for _, base := range k.order() {
			err = k.web.JSON(ctx, web.Request{URL: base + path, Body: body, Token: k.held}, reply)
			if status, ok := errors.AsType[*web.StatusError](err); !web.Unreachable(err) && (!ok || status.Code < 502) {
				return err
			}
			k.noteFailure(base)
		}
		if err := rpc.Backoff(ctx, 7+round); err != nil {
			return err
		}
	}
	return fmt.Errorf("%w the KMS %s: %w", rpc.ErrUnreachable, k.uri, err)
}

// Decrypt returns a file's key.
func (k *Client) Decrypt(ctx context.Context, e *pb.FileEncryption) ([]byte, error) {
	request := map[string]any{"name": e.GetKeyName(), "iv": e.GetIv(), "material": e.GetKey()}
	var reply struct{ Material string }
	if err := k.call(ctx, "keyversion/"+url.PathEscape(e.GetKeyVersion())+"/_eek?eek_op=decrypt", request,
		&reply); err != nil {
		if errors.Is(err, fs.ErrNotExist) { // a key, a URL or a trust store, but not the file
			err = errors.New(err.Error())
		}
		return nil, fmt.Errorf("decrypt with the key %q: %w", e.GetKeyName(), err)
	}
	return base64.RawURLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_", "=", "").Replace(reply.Material))
}

// DelegationToken returns a token for containers: a new one, or the one that this process runs on.
func (k *Client) DelegationToken(ctx context.Context, renewer string) (security.Token, error) {
	if k.held != nil {
		return *k.held, nil
	}
	var reply struct{ Token struct{ URLString string } }
	if err := k.call(ctx, "?op=GETDELEGATIONTOKEN&renewer="+url.QueryEscape(renewer), nil, &reply); err != nil {
		return security.Token{}, err
	}
	t, err := auth.ParseURLString(reply.Token.URLString)
	t.Service = k.uri
	return t, err
}
