package s3_test

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/s3"
	"github.com/gomr-project/gomr/internal/testing/storetest"
)

func TestMistakesAreNamed(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *storetest.Store) {
		s.Put(map[string]string{"/f": "x"})
		stat := func(uri string, settings ...string) error {
			_, err := s.FS(settings...).Stat(t.Context(), uri)
			if err != nil && (errors.Is(err, fs.ErrNotExist) || strings.Contains(err.Error(), "hunter2")) {
				t.Errorf("%v hides its cause, or shows a secret", err)
			}
			return err
		}
		f := s.URI("/f")
		wantError(t, stat(f, "fs.s3a.access.key=hunter2"), "does not know the access key from fs.s3a.access.key")
		wantError(t, stat(f, "fs.s3a.secret.key=hunter2"), "secret key from", "does not belong")
		wantError(t, stat(f, "fs.s3a.secret.key="), "only one of them")
		wantError(t, stat(f, "fs.s3a.secret.key=", "fs.s3a.access.key="), "found no keys in")
		wantError(t, stat("s3a://absent/f"), "has no bucket absent")
		wantError(t, stat("s3a://key:hunter2/x@"+s.Bucket+"/f"), "set fs.s3a.access.key")
		wantError(t, stat(f, "fs.s3a.endpoint="+strings.TrimPrefix(s.Endpoint, "http://")), "does not speak TLS")
		must(t, stat(f, "fs.s3a.secret.key=hunter2", "fs.s3a.bucket."+s.Bucket+".secret.key="+storetest.SecretKey))
		must(t, stat(f, "fs.s3a.bucket.other.secret.key=hunter2", "fs.s3a.path.style.access=false"))

		p := s.Proxy()
		p.Set(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
			r.Header.Set("X-Amz-Date", time.Now().UTC().Add(-time.Hour).Format("20060102T150405Z"))
			store.ServeHTTP(w, r)
		})
		wantError(t, stat(f, "fs.s3a.endpoint="+p.Endpoint), "clock")
		if s.Kind == storetest.MinIO { // SeaweedFS has no regions
			wantError(t, stat(f, "fs.s3a.endpoint.region=eu-west-1"), "in the region us-east-1, not eu-west-1")
			t.Setenv("AWS_REGION", "eu-west-1")
			must(t, stat(f))
		}
	})
}

// recordDials replaces the dialer by one that connects to nothing, and returns what it was last asked for.
func recordDials(t *testing.T) *atomic.Value {
	last, dial := new(atomic.Value), s3.Dial
	t.Cleanup(func() { s3.Dial = dial })
	s3.Dial = func(_ context.Context, _, addr string) (net.Conn, error) {
		last.Store(addr)
		return nil, errors.New("not dialled")
	}
	return last
}

func offline(settings ...string) *fsys.Namespace {
	c := conf.New()
	c.Set("fs.s3a.retry.limit", "0")
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		c.Set(key, value)
	}
	return fsys.New(c)
}

func TestEndpoints(t *testing.T) {
	last := recordDials(t)
	const proxy = "fs.s3a.proxy.host=proxy.invalid"
	for _, c := range []struct{ settings, want string }{
		{"fs.s3a.endpoint=store.invalid", "b-1.store.invalid:443"},
		{"fs.s3a.endpoint=store.invalid fs.s3a.connection.ssl.enabled=false", "b-1.store.invalid:80"},
		{"fs.s3a.endpoint=http://store.invalid:9000/ fs.s3a.path.style.access=TRUE", "store.invalid:9000"},
		{"fs.s3a.endpoint=a.invalid fs.s3a.bucket.b-1.endpoint=b.invalid", "b-1.b.invalid:443"},
		{"fs.s3a.endpoint=store.invalid fs.s3a.proxy.port=3128 " + proxy, "proxy.invalid:3128"},
	} {
		t.Setenv("NO_PROXY", "*")
		ns := offline(strings.Fields(c.settings + " fs.s3a.access.key=a fs.s3a.secret.key=b")...)
		_, err := ns.Stat(t.Context(), "s3a://b-1/f")
		wantError(t, err, "cannot reach the store")
		if last.Load() != c.want {
			t.Errorf("%s led to %v", c.settings, last.Load())
		}
	}
}

func TestTestsReachNothingElse(t *testing.T) {
	for _, addr := range []string{"s3.amazonaws.com:443", "169.254.169.254:80", "169.254.170.2:80", "[fd00:ec2::254]:80"} {
		wantError(t, storetest.CheckLoopback(addr), "may not dial")
	}
	last := recordDials(t)
	_, err := offline().Stat(t.Context(), "s3a://bucket/f")
	wantError(t, err, "fs.s3a.endpoint is no host")
	_, err = offline("fs.s3a.endpoint=http://127.0.0.1:1").Stat(t.Context(), "s3a://bucket/f")
	wantError(t, err, "found no keys")
	if last.Load() != nil {
		t.Errorf("it would have dialled %v", last.Load())
	}
}

func TestProtectionIsHonouredOrRefused(t *testing.T) {
	last := recordDials(t)
	for settings, want := range map[string]string{
		"fs.s3a.encryption.algorithm=CSE-KMS":                                                      "cannot honour",
		"fs.s3a.bucket.bucket.server-side-encryption-algorithm=ROT13":                              "cannot honour",
		"fs.s3a.encryption.algorithm=SSE-C fs.s3a.encryption.key=hunter2":                          "32 bytes",
		"fs.s3a.encryption.algorithm=AES256 fs.s3a.encryption.key=hunter2":                         "takes no key",
		"fs.s3a.encryption.algorithm=SSE-C fs.s3a.encryption.key=" + strings.Repeat("A", 43) + "=": "https://",
		"fs.s3a.delegation.token.binding=x":                                                        "delegation tokens",
		"fs.s3a.bucket.bucket.accesspoint.arn=x":                                                   "access points",
		"fs.s3a.connection.ssl.enabled=yes":                                                        "true or false",
		"fs.s3a.aws.credentials.provider=com.example.Vault":                                        "com.example.Vault",
	} {
		_, err := offline(strings.Fields(settings+" fs.s3a.endpoint=http://127.0.0.1:1")...).Stat(t.Context(),
			"s3a://bucket/f")
		wantError(t, err, want)
		if strings.Contains(fmt.Sprint(err), "hunter2") || last.Load() != nil {
			t.Errorf("%v shows a secret, or came after a request", err)
		}
	}
}

func TestServerSideEncryption(t *testing.T) {
	s := storetest.New(t, storetest.MinIO)
	for settings, want := range map[string]string{
		"fs.s3a.encryption.algorithm=AES256": "AES256",
		"fs.s3a.server-side-encryption-algorithm=SSE-KMS fs.s3a.encryption.key=test fs.s3a.encryption.context=a=b": "aws:kms",
	} {
		ns := s.FS(strings.Fields(settings)...)
		must(t, ns.RemoveAll(t.Context(), s.URI("/moved")))
		for _, size := range []int{10, 9 << 20} {
			name, data := fmt.Sprint("/moved/", size), noise(size)
			must(t, ns.WriteFile(t.Context(), s.URI("/f"), data))
			for _, key := range []string{"/f", name} {
				info, err := s.Client.StatObject(t.Context(), s.Bucket, key[1:], minio.StatObjectOptions{})
				must(t, err)
				got, err := ns.ReadFile(t.Context(), s.URI(key))
				if method := info.Metadata.Get("X-Amz-Server-Side-Encryption"); method != want || string(got) != string(data) {
					t.Errorf("%s is encrypted by %q, and reading it gave %v", key, method, err)
				}
				if key == "/f" {
					must(t, ns.Rename(t.Context(), s.URI("/f"), s.URI(name)))
				}
			}
		}
	}
}

func TestSourcesOfKeys(t *testing.T) {
	s := storetest.New(t, storetest.MinIO)
	use := func(t *testing.T, settings ...string) (shipped string) {
		t.Helper()
		none := []string{"fs.s3a.access.key=", "fs.s3a.secret.key=", "fs.s3a.aws.credentials.provider="}
		ns := s.FS(append(none, settings...)...)
		must(t, ns.WriteFile(t.Context(), s.URI("/f"), nil))
		must(t, ns.WriteFile(t.Context(), s.URI("/f"), nil))
		secrets, err := s3.Secrets(t.Context(), conf.New(), ns)
		must(t, err)
		return string(secrets["gomr.s3."+s.Bucket])
	}
	wantShipped := func(t *testing.T, shipped string, want bool) {
		t.Helper()
		if strings.Contains(shipped, storetest.SecretKey) != want {
			t.Errorf("containers would get %s", shipped)
		}
	}
	t.Run("environment", func(t *testing.T) {
		t.Setenv("AWS_ACCESS_KEY_ID", storetest.AccessKey)
		t.Setenv("AWS_SECRET_ACCESS_KEY", storetest.SecretKey)
		wantShipped(t, use(t), true)
	})
	t.Run("profile", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "credentials")
		text := "[work]\r\naws_access_key_id = testkey\r\naws_secret_access_key = testsecret\r\n"
		must(t, os.WriteFile(file, []byte(text), 0o600))
		t.Setenv("AWS_SHARED_CREDENTIALS_FILE", file)
		t.Setenv("AWS_PROFILE", "work")
		wantShipped(t, use(t), true)
		t.Setenv("AWS_PROFILE", "play")
		_, err := s.FS("fs.s3a.aws.credentials.provider=ProfileCredentialsProvider").Stat(t.Context(), s.URI("/f"))
		wantError(t, err, "AWS_PROFILE names does not exist")
	})
	t.Run("assumed role", func(t *testing.T) {
		role := []string{
			"fs.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.auth.AssumedRoleCredentialProvider",
			"fs.s3a.assumed.role.arn=arn:aws:iam::123456789012:role/test", "fs.s3a.assumed.role.sts.endpoint=" + s.Endpoint,
			"fs.s3a.access.key=testkey", "fs.s3a.secret.key=testsecret",
		}
		wantShipped(t, use(t, role...), true)
		const readOnly = `fs.s3a.assumed.role.policy={"Version": "2012-10-17", "Statement": [` +
			`{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::*"}]}`
		wantError(t, s.FS(append(role, readOnly)...).WriteFile(t.Context(), s.URI("/f"), nil), "denies access with the role")
	})
	t.Run("machine", func(t *testing.T) {
		var fetched atomic.Int64
		mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Method == http.MethodPut && r.URL.Path == "/latest/api/token":
				fmt.Fprint(w, "session")
			case r.Header.Get("X-Aws-Ec2-Metadata-Token") != "session":
				w.WriteHeader(http.StatusUnauthorized)
			case strings.HasSuffix(r.URL.Path, "/security-credentials/"):
				fmt.Fprint(w, "node")
			default: // the first keys have expired already
				expiry := time.Now().Add(time.Duration(2*fetched.Add(1)-3) * time.Hour).UTC().Format(time.RFC3339)
				fmt.Fprintf(w, `{"Code": "Success", "AccessKeyId": "testkey", "SecretAccessKey": "testsecret", "Expiration": %q}`,
					expiry)
			}
		}))
		defer mock.Close()
		t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", mock.URL)
		t.Setenv("AWS_EC2_METADATA_DISABLED", "false")
		wantShipped(t, use(t), false)
		if fetched.Load() != 2 {
			t.Errorf("the keys were fetched %d times", fetched.Load())
		}
	})
}

func TestPlanHoldsNoSecrets(t *testing.T) {
	c, file := conf.New(), filepath.Join(t.TempDir(), "core-site.xml")
	must(t, os.WriteFile(file, []byte(`<configuration>
		<property><name>fs.s3a.secret.key</name><value>hunter2</value><final>true</final></property>
		<property><name>fs.s3a.bucket.b.server-side-encryption.key</name><value>hunter3</value></property>
	</configuration>`), 0o600))
	must(t, c.AddFile(file))
	secrets, err := s3.Secrets(t.Context(), c, fsys.New(c))
	must(t, err)
	var plan strings.Builder
	must(t, gob.NewEncoder(&plan).Encode(s3.WithoutSecrets(c)))
	if data := plan.String(); strings.Contains(data, "hunter") || string(secrets["fs.s3a.secret.key"]) != "hunter2" {
		t.Errorf("the plan has %q and the credentials %q", data, secrets)
	}
}
