// Package trust decides which of a cluster's TLS servers to believe, as Hadoop's
// SSLFactory does.
package trust

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/credstore"
)

// Dialer returns a function that connects to the servers that a configuration
// trusts, for http.Transport.DialTLSContext. It reads the trust store on first use.
func Dialer(c *conf.Config) func(ctx context.Context, network, addr string) (net.Conn, error) {
	loaded := sync.OnceValues(func() (*policy, error) { return load(context.Background(), c) })
	return func(ctx context.Context, network, addr string) (net.Conn, error) {
		p, err := loaded()
		if err != nil {
			return nil, err
		}
		return p.dial(ctx, network, addr)
	}
}

// A policy is the authorities to trust, and the rule for a server's name.
type policy struct {
	trusted  []*x509.Certificate
	roots    *x509.CertPool // of those, or nil for the system's
	verifier string
}

// load returns the policy of a configuration. It trusts the trust store, and in a
// container also what the job's client trusted. With neither, it trusts the system's.
func load(ctx context.Context, c *conf.Config) (*policy, error) {
	verifier, err := settings.HostnameVerifier.Read(c)
	if err != nil {
		return nil, err
	}
	shipped := parsePEM([]byte(settings.TrustedCertificates.Get(c)))
	certs, err := readStore(ctx, c)
	if err != nil && len(shipped) == 0 { // the job's user may be unable to read the node's store
		return nil, err
	}
	p := &policy{verifier: verifier, trusted: append(certs, shipped...)}
	for _, cert := range p.trusted {
		if p.roots == nil {
			p.roots = x509.NewCertPool()
		}
		p.roots.AddCert(cert)
	}
	return p, nil
}

// Ship copies the trust store's certificates into a job's configuration, since its
// containers may find no store. If the store cannot be read, the job may not need it.
func Ship(ctx context.Context, c *conf.Config) {
	certs, _ := readStore(ctx, c)
	var text []byte
	for _, cert := range certs {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert.Raw})...)
	}
	if len(text) > 0 {
		settings.TrustedCertificates.Set(c, string(text))
	}
}

// readStore reads ssl.client.truststore.location, which may be JKS, JCEKS, PKCS #12 or PEM.
func readStore(ctx context.Context, c *conf.Config) ([]*x509.Certificate, error) {
	c, err := withClientFile(c)
	if err != nil {
		return nil, err
	}
	path := settings.TrustStore.Get(c)
	if path == "" {
		return nil, nil
	}
	store, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", settings.TrustStore.Key, err)
	}
	certs, err := parseStore(ctx, c, store)
	if err == nil && len(certs) == 0 { // or else the system's authorities would be trusted in its place
		err = errors.New("it holds no certificate")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s: %w", settings.TrustStore.Key, path, err)
	}
	return certs, nil
}

// withClientFile returns c with the properties of ssl-client.xml, unless c names a store.
func withClientFile(c *conf.Config) (*conf.Config, error) {
	given, ok := c.Lookup(settings.TrustStore.Key)
	_, err := os.Stat(given)
	if ok && (err == nil || !auth.InContainer()) { // a job's setting may name the client's file
		return c, nil
	}
	path := settings.SSLClientFile.Get(c)
	if !filepath.IsAbs(path) {
		path = filepath.Join(os.Getenv("HADOOP_CONF_DIR"), path)
	}
	c = c.Clone()
	c.Unset(settings.TrustStore.Key)
	if ok {
		c.Unset(settings.TrustStorePassword.Key)
	}
	if err := c.AddFile(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return c, nil
}

func parseStore(ctx context.Context, c *conf.Config, store []byte) ([]*x509.Certificate, error) {
	if certs := parsePEM(store); len(certs) > 0 {
		return certs, nil
	}
	if bytes.HasPrefix(store, []byte(jksMagic)) || bytes.HasPrefix(store, []byte(jceksMagic)) {
		return parseJKS(store)
	}
	password, err := credstore.Password(ctx, c, settings.TrustStorePassword.Key)
	if err != nil {
		return nil, err
	}
	if _, cert, chain, err := pkcs12.DecodeChain(store, password); err == nil { // a server's own key store
		return append(chain, cert), nil
	}
	return pkcs12.DecodeTrustStore(store, password)
}

func parsePEM(text []byte) []*x509.Certificate {
	var certs []*x509.Certificate
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if cert, err := x509.ParseCertificate(block.Bytes); err == nil {
			certs = append(certs, cert)
		}
	}
	return certs
}

func (p *policy) dial(ctx context.Context, network, addr string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	socket, err := (&net.Dialer{Timeout: 10 * time.Second}).DialContext(ctx, network, addr)
	if err != nil {
		return nil, err
	}
	conn := tls.Client(socket, &tls.Config{
		ServerName:         host,
		InsecureSkipVerify: true, // Go's own check refuses names that Hadoop accepts
		VerifyConnection:   func(s tls.ConnectionState) error { return p.verify(host, s.PeerCertificates) },
	})
	if err := conn.HandshakeContext(ctx); err != nil {
		socket.Close()
		return nil, err
	}
	return conn, nil
}

func (p *policy) verify(host string, chain []*x509.Certificate) error {
	if err := p.verifyChain(chain); err != nil {
		return fmt.Errorf("%w: set %s to the cluster's trust store, or to a PEM file", err, settings.TrustStore.Key)
	}
	if !accepts(p.verifier, host, chain[0]) {
		return fmt.Errorf("the server's certificate is for %q, which %s=%s does not accept for %s",
			names(chain[0], false), settings.HostnameVerifier.Key, p.verifier, host)
	}
	return nil
}

// verifyChain believes, as Java does, a certificate that is itself in the trust store,
// whatever its dates. Those that keytool makes last only 90 days.
func (p *policy) verifyChain(chain []*x509.Certificate) error {
	if slices.ContainsFunc(p.trusted, chain[0].Equal) {
		return nil
	}
	options := x509.VerifyOptions{Roots: p.roots, Intermediates: x509.NewCertPool()}
	for _, cert := range chain[1:] {
		options.Intermediates.AddCert(cert)
	}
	_, err := chain[0].Verify(options)
	return err
}
