// Package s3 is the file system of a bucket in S3, or in a store that speaks its
// protocol. It takes S3A's settings, and lays out folders as S3A does: a folder
// exists while a key begins with its path and a slash, and an empty one is kept by
// a marker, which is an empty object whose key ends in that slash.
//
// A store has no rename, so a commit is built from two other things. An [Upload] is a
// file that is written and does not show until it is completed, and [Bucket.PutIf]
// changes a small object only if nobody else has.
package s3

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/user"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
)

// A Bucket is an [fsys.FS]. It is safe for concurrent use.
type Bucket struct {
	scheme, name string
	conf         *conf.Config // in which the bucket's own settings have replaced the general ones
	endpoint     *url.URL
	transport    *http.Transport
	secrets      secrets
	keys         *keyChain
	template     minio.PutObjectOptions // what every new object gets

	client    atomic.Pointer[client]
	reached   atomic.Bool   // the store has answered at least once
	seaweed   atomic.Bool   // and has said that it is SeaweedFS
	partSlots chan struct{} // bounds the parts that are on their way
}

// A client signs for one region.
type client struct {
	*minio.Core
	region string
}

// partsInFlight is how many parts all of a bucket's writers may be sending at once.
const partsInFlight = 8

// Open returns a bucket by S3A's settings. It makes no request to the store.
func Open(ctx context.Context, c *conf.Config, scheme, name string) (*Bucket, error) {
	if err := s3utils.CheckValidBucketName(name); err != nil {
		return nil, fmt.Errorf("%q cannot be a bucket's name: write %s://BUCKET/PATH, and name the server in %s",
			name, scheme, settings.S3Endpoint.Key)
	}
	b := &Bucket{scheme: scheme, name: name, conf: confFor(c, name), partSlots: make(chan struct{}, partsInFlight)}
	if err := errors.Join(settings.Stores.Check(b.conf), refuseUnhonoured(b.conf)); err != nil {
		return nil, err
	}
	var err error
	if b.secrets, err = readSecrets(ctx, c, b.conf, name); err != nil {
		return nil, err
	}
	if b.endpoint, err = endpoint(b.conf); err != nil {
		return nil, err
	}
	if b.template, err = objectTemplate(b.conf, b.secrets, b.endpoint); err != nil {
		return nil, err
	}
	b.transport = newTransport(b.conf, b.secrets)
	if b.keys, err = newKeyChain(b.conf, b.secrets, b.transport); err != nil {
		return nil, err
	}
	return b, b.signFor(firstRegion(b.conf, b.endpoint))
}

func (b *Bucket) signFor(region string) error {
	lookup := minio.BucketLookupAuto
	if settings.S3PathStyle.Get(b.conf) {
		lookup = minio.BucketLookupPath
	} else if hostsBuckets(b.endpoint, b.name) {
		lookup = minio.BucketLookupDNS
	}
	core, err := minio.NewCore(b.endpoint.Host, &minio.Options{
		Creds:        b.keys.cached,
		Secure:       b.endpoint.Scheme == "https",
		Transport:    (*observer)(b),
		Region:       region,
		BucketLookup: lookup,
		MaxRetries:   1, // see retry
	})
	if err != nil {
		return fmt.Errorf("%s: %w", settings.S3Endpoint.Key, err)
	}
	core.SetS3EnableDualstack(false) // a private network's gateway serves only the plain names
	b.client.Store(&client{core, region})
	return nil
}

// An observer is a bucket's transport, which notes what the answers say of the store.
type observer Bucket

func (o *observer) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := o.transport.RoundTrip(r)
	if err == nil {
		o.reached.Store(true)
		o.seaweed.Store(strings.HasPrefix(response.Header.Get("Server"), "SeaweedFS"))
	}
	return response, err
}

// Of returns the bucket that holds uri, and uri's path there. The bucket is nil if
// uri is on some other file system.
func Of(ctx context.Context, ns *fsys.Namespace, uri string) (*Bucket, string, error) {
	f, name, err := ns.Resolve(ctx, uri)
	if table, ok := f.(interface{ Target(string) (string, bool) }); ok {
		if target, ok := table.Target(name); ok {
			return Of(ctx, ns, target)
		}
	}
	b, _ := f.(*Bucket)
	return b, name, err
}

// URI returns the full name of a path in the bucket.
func (b *Bucket) URI(name string) string { return b.scheme + "://" + b.name + name }

// SameAs reports whether two values are one bucket, as they are for s3://b and s3a://b.
func (b *Bucket) SameAs(other *Bucket) bool { return b.name == other.name }

// WorkDir implements fsys.FS.
func (b *Bucket) WorkDir() string {
	name := os.Getenv("HADOOP_USER_NAME")
	if u, err := user.Current(); name == "" && err == nil {
		name = u.Username
	}
	return path.Join("/user", name)
}

// Close closes the idle connections.
func (b *Bucket) Close() error {
	b.transport.CloseIdleConnections()
	return nil
}

func keyOf(name string) string { return strings.TrimPrefix(name, "/") }

// prefixOf returns what the keys in a folder begin with.
func prefixOf(dir string) string { return keyOf(strings.TrimSuffix(dir, "/") + "/") }

func (b *Bucket) fail(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: b.URI(name), Err: err}
}

const (
	longestPause = 10 * time.Second
	// firstRetries bounds the repeats to a store that has never answered, whose address is probably wrong.
	firstRetries = 3
)

// retry calls request until it succeeds, or fails in a way that repeating cannot mend.
// The library could repeat requests too, but its caller would not know, and a write
// that is repeated may find that its first try took effect.
func (b *Bucket) retry(ctx context.Context, request func(*client) error) error {
	var failures, throttles int
	pause := settings.S3RetryInterval.Get(b.conf)
	for moved := false; ; {
		c := b.client.Load()
		err := request(c)
		if ctx.Err() != nil && err != nil {
			return context.Cause(ctx)
		}
		reply, _ := errors.AsType[minio.ErrorResponse](err)
		switch {
		case err == nil:
			return nil
		case isWrongRegion(reply, c.region) && !moved && !settings.S3Region.IsSet(b.conf):
			moved = true
			if err := b.signFor(reply.Region); err != nil {
				return err
			}
			continue
		case isThrottled(reply) && throttles < settings.S3ThrottleRetries.Get(b.conf):
			throttles++
		case isTransient(err) && failures < b.retryLimit():
			failures++
		default:
			return b.explain(err, c.region, failures+throttles+1)
		}
		select {
		case <-time.After(pause/2 + rand.N(pause/2+1)):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		pause = min(2*pause, longestPause)
	}
}

func (b *Bucket) retryLimit() int {
	limit := settings.S3Retries.Get(b.conf)
	if b.reached.Load() {
		return limit
	}
	return min(limit, firstRetries)
}
