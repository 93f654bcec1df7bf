package kms

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/security"
)

// Callers take fs.ErrNotExist to mean that the encrypted file is missing.
func TestMissingKeyIsNoMissingFile(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	c := conf.New()
	c.Set("ssl.client.truststore.location", t.TempDir()+"/absent.jks")
	for scheme, want := range map[string]string{"http": "404", "https": "absent.jks"} {
		k, err := New(c, &auth.Identity{Credentials: new(security.Credentials)},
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

func TestServersTakeTurns(t *testing.T) {
	var calls [3]atomic.Int32
	k, err := New(conf.New(), &auth.Identity{Credentials: new(security.Credentials)}, "kms://http@a;b;c:1/kms")
	if err != nil {
		t.Fatal(err)
	}
	for i := range calls {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			calls[i].Add(1)
			if i == 0 {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			_, _ = w.Write([]byte(`{"material": "a2V5"}`))
		}))
		defer server.Close()
		k.bases[i] = server.URL + "/"
	}
	for range 30 {
		if key, err := k.Decrypt(t.Context(), new(pb.FileEncryption)); string(key) != "key" {
			t.Fatalf("%q, %v", key, err)
		}
	}
	if a, b, c := calls[0].Load(), calls[1].Load(), calls[2].Load(); a != 1 || b < 10 || c < 10 {
		t.Errorf("the failing server had %d calls, and the others %d and %d", a, b, c)
	}
}
