package kms

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// Callers take fs.ErrNotExist to mean that the encrypted file is missing.
func TestMissingKeyIsNoMissingFile(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	c := conf.New()
	c.Set("ssl.client.truststore.location", t.TempDir()+"/absent.jks")
	for scheme, want := range map[string]string{"http": "404", "https": "absent.jks"} {
		k, err := New(c, &auth.Identity{Credentials: new(auth.Credentials)},
			"kms://"+scheme+"@"+server.Listener.Addr().String()+"/kms")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := k.Decrypt(t.Context(), new(pb.FileEncryption)); err == nil || errors.Is(err, fs.ErrNotExist) ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", scheme, err)
		}
	}
}
