package trust

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// A site is a server's certificate, and how its clients are set up.
type site struct {
	verifier, host string
	common, dns    string // the certificate's names
	storeType      string
	trusted        string // "authority", "server", "key" for the server's key store, or "stranger"
	selfSigned     bool
	expired        bool
}

func sites() []site {
	const host = "kms1.lake.example"
	var all []site
	for _, verifier := range []string{"DEFAULT", "default_and_localhost", "STRICT", "STRICT_IE6", "ALLOW_ALL"} {
		for _, s := range []site{
			{host: host, common: "KMS1.Lake.Example"},
			{host: host, common: host, dns: "other.example"},
			{host: host, common: host + " other.example"},
			{host: host, common: "other.example " + host},
			{host: host, common: "*.lake.example"},
			{host: host, common: "*.example"},
			{host: host, common: "kms*.lake.example"},
			{host: host, common: "kms*.lake.example", dns: "other.example"},
			{host: host, dns: "kms*.lake.example"},
			{host: host, dns: "nn*.lake.example"},
			{host: host, dns: "kms1.*.example"},
			{host: host, common: "kms1"},
			{host: "localhost", common: host},
			{host: "127.0.0.1", common: "127.0.0.1"},
			{host: "127.0.0.1", common: "127.0.0.*"},
			{host: "127.0.0.1", dns: "localhost"},
		} {
			s.verifier, s.storeType, s.trusted = verifier, "JKS", "authority"
			all = append(all, s)
		}
	}
	for _, storeType := range []string{"JKS", "PKCS12", "JCEKS"} {
		for _, s := range []site{
			{trusted: "authority"},
			{trusted: "authority", expired: true},
			{trusted: "server"},
			{trusted: "server", selfSigned: true, expired: true},
			{trusted: "key", selfSigned: true},
			{trusted: "stranger"},
			{trusted: "stranger", selfSigned: true},
		} {
			s.verifier, s.host, s.common, s.storeType = "DEFAULT", host, host, storeType
			all = append(all, s)
		}
	}
	return all
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// issue signs a certificate. Without an issuer it signs itself.
func issue(t *testing.T, template *x509.Certificate, issuer *tls.Certificate) *tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	template.NotBefore = time.Now().Add(-48 * time.Hour)
	template.NotAfter = cmp.Or(template.NotAfter, time.Now().Add(48*time.Hour))
	issuer = cmp.Or(issuer, &tls.Certificate{Leaf: template, PrivateKey: key})
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	check(t, err)
	leaf, err := x509.ParseCertificate(der)
	check(t, err)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
}

func newAuthority(t *testing.T) *tls.Certificate {
	return issue(t, &x509.Certificate{Subject: pkix.Name{CommonName: "CA"}, IsCA: true, BasicConstraintsValid: true}, nil)
}

// serve starts the site's server, and leaves what its clients trust in dir.
func (s site) serve(t *testing.T, dir string) (*x509.Certificate, int) {
	template := &x509.Certificate{DNSNames: strings.Fields(s.dns)}
	for name := range strings.FieldsSeq(s.common) {
		common := pkix.AttributeTypeAndValue{Type: []int{2, 5, 4, 3}, Value: name}
		template.Subject.ExtraNames = append(template.Subject.ExtraNames, common)
	}
	if s.expired {
		template.NotAfter = time.Now().Add(-time.Hour)
	}
	var authority *tls.Certificate
	if !s.selfSigned {
		authority = newAuthority(t)
	}
	own := issue(t, template, authority)
	trusted := own
	switch s.trusted {
	case "authority":
		trusted = authority
	case "stranger":
		trusted = newAuthority(t)
	case "key":
		key, err := x509.MarshalPKCS8PrivateKey(own.PrivateKey)
		check(t, err)
		check(t, os.WriteFile(dir+"/key", key, 0o600))
	}
	check(t, os.WriteFile(dir+"/cert", trusted.Leaf.Raw, 0o600))

	server := httptest.NewUnstartedServer(nil)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{*own}}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return own.Leaf, server.Listener.Addr().(*net.TCPAddr).Port
}

// Java writes each trust store, and Hadoop's SSLFactory connects to each server.
func TestAcceptsWhatHadoopDoes(t *testing.T) {
	jars, all := testenv.Jars(t), sites()
	var input strings.Builder
	var dirs []string
	var certs []*x509.Certificate
	for _, s := range all {
		dir := t.TempDir()
		cert, port := s.serve(t, dir)
		fmt.Fprintf(&input, "%s https://%s:%d/ %s %s\n", s.verifier, s.host, port, s.storeType, dir)
		dirs, certs = append(dirs, dir), append(certs, cert)
	}
	hosts := filepath.Join(t.TempDir(), "hosts")
	check(t, os.WriteFile(hosts, []byte("127.0.0.1 localhost kms1.lake.example\n"), 0o600))
	judge := exec.Command("java", "-XX:TieredStopAtLevel=1", "-Djdk.net.hosts.file="+hosts,
		"-cp", filepath.Join(jars, "*"), "testdata/Judge.java")
	var stderr strings.Builder
	judge.Stdin, judge.Stderr = strings.NewReader(input.String()), &stderr
	out, err := judge.Output()
	verdicts := strings.Fields(string(out))
	if err != nil || len(verdicts) != len(all) {
		t.Fatalf("%v\n%s%s", err, out, stderr.String())
	}

	for i, s := range all {
		c := conf.New()
		c.Set("hadoop.ssl.hostname.verifier", s.verifier)
		c.Set("ssl.client.truststore.location", dirs[i]+"/store")
		c.Set("ssl.client.truststore.password", "for-tests")
		p, err := load(t.Context(), c)
		if err == nil {
			err = p.verify(s.host, certs[i:i+1])
		}
		if fmt.Sprint(err == nil) != verdicts[i] {
			t.Errorf("%+v: Hadoop says %s, and gomr: %v", s, verdicts[i], err)
		}
	}
}
