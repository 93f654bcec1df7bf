package web

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

func TestTrustStores(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte(`"` + r.FormValue("user.name") + `"`))
	}))
	defer server.Close()
	cert := filepath.Join(t.TempDir(), "cert.pem")
	if err := os.WriteFile(cert, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
		0o600); err != nil {
		t.Fatal(err)
	}
	get := func(store string) (caller string, err error) {
		c := conf.New()
		c.Set("ssl.client.truststore.location", store)
		c.Set("ssl.client.truststore.password", "secret")
		err = New(c, &auth.Identity{User: "a&b"}).JSON(t.Context(), Request{URL: server.URL}, &caller)
		return caller, err
	}
	if _, err := get(""); err == nil || !strings.Contains(err.Error(), "ssl.client.truststore.location") {
		t.Errorf("without a store: %v", err)
	}
	for _, kind := range []string{"PEM", "JKS", "PKCS12"} {
		t.Run(kind, func(t *testing.T) {
			store := cert
			if kind != "PEM" {
				testenv.Need(t, "keytool")
				store += kind
				cmd := exec.Command("keytool", "-importcert", "-noprompt", "-storetype", kind, "-storepass", "secret", "-keystore",
					store, "-file", cert)
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Fatalf("%v: %s", err, out)
				}
			}
			if caller, err := get(store); caller != "a&b" {
				t.Errorf("%q, %v", caller, err)
			}
		})
	}
}
