package s3

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/encrypt"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
)

const keyPrefix = "fs.s3a."

// confFor returns c with the settings of one bucket in place of the general ones.
func confFor(c *conf.Config, bucket string) *conf.Config {
	own := c.Clone()
	for key, value := range c.All() {
		if rest, ok := strings.CutPrefix(key, settings.S3BucketPrefix+bucket+"."); ok {
			own.SetLiteral(keyPrefix+rest, value)
		}
	}
	if settings.S3Region.Get(own) == "" {
		own.Unset(settings.S3Region.Key)
	}
	return own
}

// unhonoured are the settings that protect data or keys in a way that gomr lacks, with their harmless values.
var unhonoured = []struct{ key, harmless, lacks string }{
	{"fs.s3a.delegation.token.binding", "", "S3A's delegation tokens"},
	{"fs.s3a.access.grants.enabled", "false", "S3 Access Grants"},
	{"fs.s3a.accesspoint.arn", "", "access points"},
	{"fs.s3a.accesspoint.required", "false", "access points"},
	{"fs.s3a.endpoint.fips", "false", "a FIPS mode"},
	{"fs.s3a.custom.signers", "", "signers written in Java"},
	{"fs.s3a.http.signer.enabled", "false", "signers written in Java"},
	{"fs.s3a.signing-algorithm", "AWSS3V4SignerType", "any signature but version 4"},
	{"fs.s3a.s3.signing-algorithm", "AWSS3V4SignerType", "any signature but version 4"},
	{"fs.s3a.audit.execution.interceptors", "", "auditors written in Java"},
	{"fs.s3a.s3.client.factory.impl", "org.apache.hadoop.fs.s3a.DefaultS3ClientFactory", "clients written in Java"},
	{"fs.s3.cse.enabled", "false", "client-side encryption"},
	{"fs.s3.enableServerSideEncryption", "false", "EMRFS's settings, so set fs.s3a.encryption.algorithm"},
}

func refuseUnhonoured(c *conf.Config) error {
	var errs []error
	for _, u := range unhonoured {
		if value := strings.TrimSpace(c.Get(u.key, "")); value != "" && !strings.EqualFold(value, u.harmless) {
			errs = append(errs, fmt.Errorf("%s is set, and gomr does not have %s: unset it if you can do without",
				u.key, u.lacks))
		}
	}
	return errors.Join(errs...)
}

func endpoint(c *conf.Config) (*url.URL, error) {
	given := cmp.Or(settings.S3Endpoint.Get(c), os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"),
		"s3.amazonaws.com")
	u, err := url.Parse(withScheme(c, given))
	if err != nil || u.Host == "" || u.User != nil || strings.Trim(u.Path, "/") != "" ||
		u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("%s is no host or URL: set it to one such as https://store.example.com:9000, "+
			"with no bucket, path or keys", settings.S3Endpoint.Key)
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host}, nil
}

func withScheme(c *conf.Config, host string) string {
	switch {
	case strings.Contains(host, "://"):
		return host
	case settings.S3TLS.Get(c):
		return "https://" + host
	}
	return "http://" + host
}

// firstRegion returns the region to sign for until the store names another.
func firstRegion(c *conf.Config, endpoint *url.URL) string {
	return cmp.Or(settings.S3Region.Get(c), s3utils.GetRegionFromURL(*endpoint),
		os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), "us-east-1")
}

// hostsBuckets reports whether bucket.endpoint can be a host's name, and match a certificate.
func hostsBuckets(endpoint *url.URL, bucket string) bool {
	host := endpoint.Hostname()
	return net.ParseIP(host) == nil && host != "localhost" &&
		!strings.ContainsAny(bucket, "._") && bucket == strings.ToLower(bucket)
}

var wordBreak = regexp.MustCompile(`([a-z])([A-Z])`)

// objectTemplate returns the encryption, ACL and storage class of new objects.
func objectTemplate(c *conf.Config, s secrets, endpoint *url.URL) (o minio.PutObjectOptions, err error) {
	o.DisableContentSha256 = true // the signature covers Content-MD5, which the store checks
	o.StorageClass = strings.ToUpper(settings.S3StorageClass.Get(c))
	if acl := settings.S3ACL.Get(c); acl != "" { // S3A's BucketOwnerRead is S3's bucket-owner-read
		o.UserMetadata = map[string]string{"X-Amz-Acl": strings.ToLower(wordBreak.ReplaceAllString(acl, "$1-$2"))}
	}
	o.ServerSideEncryption, err = encryption(c, s, endpoint)
	return o, err
}

func encryption(c *conf.Config, s secrets, endpoint *url.URL) (encrypt.ServerSide, error) {
	switch method := strings.ToUpper(s.Encryption); method {
	case "":
		return nil, nil
	case "AES256", "SSE-S3":
		if s.EncryptionKey != "" {
			return nil, fmt.Errorf("%s is set, and %s takes no key: unset it, or choose SSE-KMS",
				settings.S3EncryptionKey.Key, method)
		}
		return encrypt.NewSSE(), nil
	case "SSE-KMS":
		return kmsEncryption(c, s.EncryptionKey)
	case "DSSE-KMS":
		single, err := kmsEncryption(c, s.EncryptionKey)
		return dualLayer{single}, err
	case "SSE-C":
		key, err := base64.StdEncoding.DecodeString(s.EncryptionKey)
		if err != nil || len(key) != 32 {
			return nil, fmt.Errorf("SSE-C needs 32 bytes in Base64 as %s", settings.S3EncryptionKey.Key)
		}
		if endpoint.Scheme != "https" {
			return nil, fmt.Errorf("SSE-C sends its key with each request: begin %s with https://", settings.S3Endpoint.Key)
		}
		return encrypt.NewSSEC(key)
	}
	return nil, fmt.Errorf("%s is %q, which gomr cannot honour: it has AES256, SSE-KMS, DSSE-KMS and SSE-C",
		settings.S3Encryption.Key, s.Encryption)
}

func kmsEncryption(c *conf.Config, key string) (encrypt.ServerSide, error) {
	pairs := map[string]string{}
	for _, pair := range settings.S3EncryptionContext.Get(c) {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("%s has %q: write name=value", settings.S3EncryptionContext.Key, pair)
		}
		pairs[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	if len(pairs) == 0 {
		return encrypt.NewSSEKMS(key, nil)
	}
	return encrypt.NewSSEKMS(key, pairs)
}

// dualLayer is DSSE-KMS, which differs from SSE-KMS by one header.
type dualLayer struct{ encrypt.ServerSide }

func (d dualLayer) Marshal(h http.Header) {
	d.ServerSide.Marshal(h)
	h.Set(encrypt.SseGenericHeader, "aws:kms:dsse")
}

// customerKey returns the encryption that every request for an object must repeat, or nil.
func (b *Bucket) customerKey() encrypt.ServerSide {
	if sse := b.template.ServerSideEncryption; sse != nil && sse.Type() == encrypt.SSEC {
		return sse
	}
	return nil
}

// Dial makes every connection of this package: to stores, proxies and sources of keys. Tests
// replace it with one that keeps to the loopback.
var Dial = (&net.Dialer{Timeout: 30 * time.Second}).DialContext

func newTransport(c *conf.Config, s secrets) *http.Transport {
	silence := settings.S3Timeout.Get(c)
	t := &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		DialContext: func(ctx context.Context, network, addr string) (net.Conn, error) {
			conn, err := Dial(ctx, network, addr)
			if err != nil || silence == 0 {
				return conn, err
			}
			return watchedConn{conn, silence}, nil
		},
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     15 * time.Second, // S3 hangs up after about twenty
		DisableCompression:  true,             // or an object stored with Content-Encoding would be unpacked
	}
	if host := settings.S3ProxyHost.Get(c); host != "" {
		proxy := &url.URL{Scheme: "http", Host: host}
		if settings.S3ProxyTLS.Get(c) {
			proxy.Scheme = "https"
		}
		if port := settings.S3ProxyPort.Get(c); port >= 0 {
			proxy.Host = net.JoinHostPort(host, strconv.Itoa(port))
		}
		if s.ProxyUser != "" {
			proxy.User = url.UserPassword(s.ProxyUser, s.ProxyPassword)
		}
		t.Proxy = http.ProxyURL(proxy)
	}
	return t
}

// A watchedConn fails once no byte has moved, either way, for some time.
type watchedConn struct {
	net.Conn
	silence time.Duration
}

func (c watchedConn) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.silence)) // it fails only if the read will
	return c.Conn.Read(p)
}

func (c watchedConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.silence)) // it fails only if the write will
	return c.Conn.Write(p)
}
