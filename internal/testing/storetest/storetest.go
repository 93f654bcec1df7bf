// Package storetest gives tests a bucket on real MinIO or SeaweedFS, which
// integration/stores/store starts on the loopback when a test first asks.
//
// Importing it keeps the test and its child processes from any other store, from the
// user's own keys, and from a metadata service. Every test that names a bucket imports it.
//
// GOMR_TEST_MINIO and GOMR_TEST_SEAWEED name the endpoints of servers that are running already.
package storetest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	_ "github.com/gomr-project/gomr/internal/files/mount" // registers s3a
	"github.com/gomr-project/gomr/internal/files/s3"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// The servers' keys.
const (
	AccessKey = "testkey"
	SecretKey = "testsecret"
)

// The kinds of server.
const (
	MinIO   = "minio"
	Seaweed = "seaweed"
)

func init() {
	dial := s3.Dial
	s3.Dial = func(ctx context.Context, network, addr string) (net.Conn, error) {
		if err := CheckLoopback(addr); err != nil {
			return nil, err
		}
		return dial(ctx, network, addr)
	}
	if os.Getenv("GOMR_TEST_SEALED") != "" { // a worker of a test, which may have set some of these
		return
	}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"GOMR_TEST_SEALED":            "true",
		"AWS_EC2_METADATA_DISABLED":   "true",
		"AWS_ENDPOINT_URL_S3":         "http://endpoint/must/be/named", // which is refused as malformed
		"AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"AWS_CONFIG_FILE":             os.DevNull,
	} {
		os.Setenv(name, value)
	}
}

// CheckLoopback refuses every address but 127.0.0.1, without looking a name up.
func CheckLoopback(addr string) error {
	if host, _, _ := net.SplitHostPort(addr); host != "127.0.0.1" {
		return fmt.Errorf("a test may not dial %s", addr)
	}
	return nil
}

// A Store is a server with a bucket of one test's own.
type Store struct {
	Kind, Endpoint, Bucket string
	// Client is the library's own, to judge by.
	Client *minio.Core

	t testing.TB
}

// Each runs a test on each kind of server.
func Each(t *testing.T, test func(*testing.T, *Store)) {
	for _, kind := range []string{MinIO, Seaweed} {
		t.Run(kind, func(t *testing.T) { test(t, New(t, kind)) })
	}
}

// New returns an empty bucket. The server lasts as long as this process.
func New(t testing.TB, kind string) *Store {
	t.Helper()
	testenv.Need(t, "bash", "curl")
	s := &Store{Kind: kind, Endpoint: os.Getenv("GOMR_TEST_" + strings.ToUpper(kind)), t: t}
	if s.Endpoint == "" {
		if err := install(); err != nil {
			testenv.Skip(t, "%v", err)
		}
		var err error
		s.Endpoint, err = servers[kind]()
		s.must(err)
	}
	host := strings.TrimPrefix(s.Endpoint, "http://")
	s.must(CheckLoopback(host))
	var err error
	keys := credentials.NewStaticV4(AccessKey, SecretKey, "")
	s.Client, err = minio.NewCore(host, &minio.Options{Creds: keys, Region: "us-east-1"})
	s.must(err)
	s.Bucket = "test-" + strings.ToLower(rand.Text()[:10])
	s.must(s.Client.MakeBucket(t.Context(), s.Bucket, minio.MakeBucketOptions{}))
	t.Cleanup(func() { // it only frees the disk
		_ = s.Client.RemoveBucketWithOptions(context.Background(), s.Bucket, minio.RemoveBucketOptions{ForceDelete: true})
	})
	return s
}

func (s *Store) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func script(args ...string) *exec.Cmd {
	return exec.Command(filepath.Join(testenv.Root(), "integration", "stores", "store"), args...)
}

var install = sync.OnceValue(func() error {
	if out, err := script("install").CombinedOutput(); err != nil {
		return fmt.Errorf("install MinIO and SeaweedFS: %w\n%s", err, out)
	}
	return nil
})

var servers = map[string]func() (string, error){
	MinIO:   sync.OnceValues(func() (string, error) { return start(MinIO) }),
	Seaweed: sync.OnceValues(func() (string, error) { return start(Seaweed) }),
}

// held keeps what must stay open until this process ends.
var held sync.Map

func start(kind string) (endpoint string, _ error) {
	port, err := reservePorts()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "gomr-"+kind)
	if err != nil {
		return "", err
	}
	up := script("up", kind, dir, strconv.Itoa(port))
	// However this process ends, that closes the pipe.
	reaper := exec.Command("sh", "-c", `trap '' INT; cat; "$0" down "$1"; sleep 1; rm -rf "$1"`, up.Path, dir)
	pipe, err := reaper.StdinPipe()
	if err != nil {
		return "", err
	}
	held.Store(pipe, true)
	if err := reaper.Start(); err != nil {
		return "", err
	}
	out, err := up.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("start %s: %w\n%s", kind, err, out)
	}
	return strings.TrimSpace(string(out)), nil
}

// reservePorts returns the first of ten ports beyond the test cluster's. It listens on
// the last, so that the tests of other packages pass them over.
func reservePorts() (int, error) {
	first, err := strconv.Atoi(os.Getenv("GOMR_TEST_PORT"))
	if err != nil {
		first = 21000
	}
	for port := first + 500; port < first+900; port += 10 {
		lock, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port+9))
		if err != nil {
			continue
		}
		held.Store(lock, true)
		if free, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil { // or a server is just ending
			return port, free.Close()
		}
	}
	return 0, errors.New("no ports are free for a store")
}

// URI returns the full name of a path in the bucket.
func (s *Store) URI(name string) string { return "s3a://" + s.Bucket + name }

// Settings returns what leads to the store, as key=value.
func (s *Store) Settings() []string {
	return []string{
		"fs.s3a.endpoint=" + s.Endpoint,
		"fs.s3a.path.style.access=true",
		"fs.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
		"fs.s3a.access.key=" + AccessKey,
		"fs.s3a.secret.key=" + SecretKey,
		"fs.s3a.retry.interval=5ms",
	}
}

// Flags returns the settings as a command's options.
func (s *Store) Flags() []string {
	var flags []string
	for _, setting := range s.Settings() {
		flags = append(flags, "-D", setting)
	}
	return flags
}

// Conf returns the settings, with more on top.
func (s *Store) Conf(more ...string) *conf.Config {
	c := conf.New()
	for _, setting := range slices.Concat(s.Settings(), more) {
		key, value, _ := strings.Cut(setting, "=")
		c.Set(key, value)
	}
	return c
}

// FS returns the Namespace of Conf.
func (s *Store) FS(more ...string) *fsys.Namespace {
	ns := fsys.New(s.Conf(more...))
	s.t.Cleanup(func() { ns.Close() })
	return ns
}

// Put writes objects, by their paths.
func (s *Store) Put(files map[string]string) {
	s.t.Helper()
	s.must(s3.Each(s.t.Context(), slices.Collect(maps.Keys(files)), func(ctx context.Context, name string) error {
		data := strings.NewReader(files[name])
		_, err := s.Client.Client.PutObject(ctx, s.Bucket, name[1:], data, data.Size(), minio.PutObjectOptions{})
		return err
	}))
}

// Files returns the objects below a folder, markers too, by their paths there.
func (s *Store) Files(dir string) map[string]string {
	s.t.Helper()
	files := map[string]string{}
	prefix := strings.TrimPrefix(dir+"/", "/")
	for o := range s.Client.ListObjectsIter(s.t.Context(), s.Bucket, minio.ListObjectsOptions{
		Prefix: prefix, Recursive: true,
	}) {
		s.must(o.Err)
		var data []byte
		if o.Size > 0 {
			body, _, _, err := s.Client.GetObject(s.t.Context(), s.Bucket, o.Key, minio.GetObjectOptions{})
			s.must(err)
			data, err = io.ReadAll(body)
			s.must(errors.Join(err, body.Close()))
		}
		files["/"+o.Key[len(prefix):]] = string(data)
	}
	return files
}

// Pending returns those of the paths that have a pending upload. MinIO can be asked in no other way.
func (s *Store) Pending(paths ...string) (pending []string) {
	s.t.Helper()
	for _, name := range paths {
		page, err := s.Client.ListMultipartUploads(s.t.Context(), s.Bucket, name[1:], "", "", "", 1000)
		s.must(err)
		if len(page.Uploads) > 0 {
			pending = append(pending, name)
		}
	}
	return pending
}
