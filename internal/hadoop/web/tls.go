package web

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
)

// NewTransport returns a transport for a cluster's servers. Like Java, it ignores HTTP_PROXY.
func NewTransport(config *tls.Config) *http.Transport {
	return &http.Transport{
		DialContext:           (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSClientConfig:       config,
		TLSHandshakeTimeout:   replyTimeout,
		ResponseHeaderTimeout: replyTimeout,
		IdleConnTimeout:       30 * time.Second,
	}
}

// TLSConfig trusts the certificates in ssl.client.truststore.location, or else
// the system's. That property comes from c, or as in Hadoop from ssl-client.xml
// in HADOOP_CONF_DIR. The store may be JKS, PKCS #12 or PEM.
func TLSConfig(c *conf.Config) (*tls.Config, error) {
	given, ok := c.Lookup(settings.TrustStore.Key)
	if _, err := os.Stat(given); !ok || err != nil && auth.InContainer() { // a job's setting may name the client's file
		path := settings.SSLClientFile.Get(c)
		if !filepath.IsAbs(path) {
			path = filepath.Join(os.Getenv("HADOOP_CONF_DIR"), path)
		}
		c = conf.New()
		if err := c.AddFile(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	path := settings.TrustStore.Get(c)
	if path == "" {
		return new(tls.Config), nil
	}
	store, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", settings.TrustStore.Key, err)
	}
	roots := x509.NewCertPool()
	if roots.AppendCertsFromPEM(store) {
		return &tls.Config{RootCAs: roots}, nil
	}
	var certs []*x509.Certificate
	if bytes.HasPrefix(store, []byte(jksMagic)) {
		certs, err = parseJKS(store)
	} else {
		certs, err = pkcs12.DecodeTrustStore(store, settings.TrustStorePassword.Get(c))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s: %w", settings.TrustStore.Key, path, err)
	}
	for _, cert := range certs {
		roots.AddCert(cert)
	}
	return &tls.Config{RootCAs: roots}, nil
}

func explainTLS(err error) error {
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return fmt.Errorf("%w: set %s to the cluster's trust store, or to a PEM file", err, settings.TrustStore.Key)
	}
	return err
}

// A JKS file keeps its certificates in the clear:
//
//	magic version(4) count(4) entries digest(20)
//	key entry      1(4) alias time(8) length(4) key count(4) certificates
//	trusted entry  2(4) alias time(8) certificate
//	certificate    type length(4) DER
//
// The alias and the type each have a 2-byte length.
const jksMagic = "\xfe\xed\xfe\xed"

func parseJKS(store []byte) ([]*x509.Certificate, error) {
	short := false
	take := func(n uint32) []byte {
		if short = short || uint64(n) > uint64(len(store)); short {
			return make([]byte, 4)
		}
		b := store[:n]
		store = store[n:]
		return b
	}
	number := func() uint32 { return binary.BigEndian.Uint32(take(4)) }
	skipText := func() { take(uint32(binary.BigEndian.Uint16(take(2)))) }

	var certs []*x509.Certificate
	take(8)
	for n := number(); n > 0 && !short; n-- {
		isKey, chain := number() == 1, uint32(1)
		skipText()
		take(8)
		if isKey {
			take(number())
			chain = number()
		}
		for ; chain > 0 && !short; chain-- {
			skipText()
			// Java's own store holds old certificates that Go will not parse.
			if cert, err := x509.ParseCertificate(take(number())); err == nil {
				certs = append(certs, cert)
			}
		}
	}
	if short {
		return nil, errors.New("the JKS file is cut short")
	}
	return certs, nil
}
