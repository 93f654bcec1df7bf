package trust

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
)

// The expected values follow Hadoop's SSLHostnameVerifier.
func TestHostnames(t *testing.T) {
	for _, c := range []struct {
		verifier, host, common, dns string // the common names as Java prints them
		want                        bool
	}{
		{"DEFAULT", "KMS.example.com", "kms.example.com", "", true},
		{"DEFAULT", "kms.example.com", "kms.example.com", "other.example.com", true},
		{"DEFAULT", "evil.example.com", "kms.example.com", "", false},
		{"DEFAULT", "a.b.example.com", "*.example.com", "", true},
		{"DEFAULT", "notexample.com", "*.example.com", "", false},
		{"DEFAULT", "kms.example.co.uk", "*.co.uk", "", false},
		{"DEFAULT", "10.0.0.1", "*.0.0.1", "", false},
		{"DEFAULT", "10.0.0.1", "10.0.0.1", "", true},
		{"DEFAULT", "localhost", "kms", "", false},
		{"DEFAULT_AND_LOCALHOST", "localhost", "kms", "", true},
		{"STRICT", "a.b.example.com", "", "*.example.com", false},
		{"STRICT", "b.example.com", "*.example.com", "", true},
		{"STRICT", "second", "first second", "", false},
		{"STRICT_IE6", "second", "first second", "", true},
		{"ALLOW_ALL", "any", "kms", "", true},
	} {
		cert := &x509.Certificate{DNSNames: strings.Fields(c.dns)}
		for name := range strings.FieldsSeq(c.common) {
			cert.Subject.Names = append([]pkix.AttributeTypeAndValue{{Type: []int{2, 5, 4, 3}, Value: name}},
				cert.Subject.Names...)
		}
		if accepts(c.verifier, c.host, cert) != c.want {
			t.Errorf("wrong for %+v", c)
		}
	}
}

func TestContainersTrustWhatTheClientDoes(t *testing.T) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	store, c := filepath.Join(t.TempDir(), "cert.pem"), conf.New()
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	if err := os.WriteFile(store, text, 0o600); err != nil {
		t.Fatal(err)
	}
	dial := func(host string) error {
		conn, err := Dialer(c)(t.Context(), "tcp", strings.Replace(server.Listener.Addr().String(), "127.0.0.1", host, 1))
		if err == nil {
			conn.Close()
		}
		return err
	}
	c.Set("hadoop.ssl.hostname.verifier", "ALLOW_ALL")
	if err := dial("127.0.0.1"); err == nil || !strings.Contains(err.Error(), "unknown authority") {
		t.Errorf("ALLOW_ALL is about names, not authorities: %v", err)
	}
	c.Unset("hadoop.ssl.hostname.verifier")
	c.Set("ssl.client.truststore.location", store)
	Ship(t.Context(), c)

	os.Remove(store)
	t.Setenv("CONTAINER_ID", "container_1_0001_01_000002")
	if err := dial("127.0.0.1"); err != nil {
		t.Error(err)
	}
	if err := dial("localhost"); err == nil || !strings.Contains(err.Error(), "hadoop.ssl.hostname.verifier") {
		t.Errorf("under another name: %v", err)
	}
}

func FuzzJKS(f *testing.F) {
	f.Add([]byte(jksMagic + "\x00\x00\x00\x02\x00\x00\x00\x01\x00\x00\x00\x02\x00\x01a12345678\x00\x00\x00\x00\x00\x01x"))
	f.Fuzz(func(_ *testing.T, store []byte) { _, _ = parseJKS(store) })
}
