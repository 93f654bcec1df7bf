package integration

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/internal/testing/jobtest"
	"github.com/gomr-project/gomr/internal/testing/storetest"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// readAll returns the files below a folder, as Store.Files does.
func readAll(t *testing.T, ns *fsys.Namespace, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	for name, data := range must(jobtest.ReadAll(t.Context(), ns, dir))(t) {
		files["/"+name] = data
	}
	return files
}

func wantSameFiles(t *testing.T, got, want map[string]string) {
	t.Helper()
	if !maps.Equal(got, want) || len(want) == 0 {
		t.Errorf("got %.20q, want %.20q", got, want)
	}
}

// A storeTrial is a trial whose input and output are in a bucket. Its gate is on HDFS.
type storeTrial struct {
	*trial
	store *storetest.Proxy
	calm  map[string]string // the output of a job on local files
}

func newStoreTrial(t *testing.T, kind string) *storeTrial {
	c, dir := Plain(t), "file:"+t.TempDir()
	c.Own(t)
	r := &storeTrial{trial: &trial{t: t, c: c, ns: c.namespace(t), dir: c.Scratch(t)}}
	r.store = storetest.New(t, kind).Proxy()
	check(t, jobtest.WriteInput(t.Context(), r.store.FS(), r.store.URI("")))
	check(t, jobtest.WriteInput(t.Context(), r.ns, dir))
	local := r.store.Conf("mapreduce.job.reduces=2", "gomr.local.in-process=true")
	must(jobtest.Trouble.Run(t.Context(), &gomr.Client{Conf: local},
		gomr.Paths{In: []string{dir + "/in"}, Out: dir + "/out"}))(t)
	r.calm = readAll(t, r.ns, dir+"/out")
	return r
}

func (r *storeTrial) start(trouble, when string, settings ...string) {
	client := r.c.client(r.t, slices.Concat(r.settings(trouble, when), r.store.Settings(), settings)...)
	paths := gomr.Paths{In: []string{r.store.URI("/in")}, Out: r.store.URI("/out")}
	r.Run = must(jobtest.Trouble.Start(r.t.Context(), client, paths))(r.t)
	run := r.Run
	r.t.Cleanup(func() { check(r.t, run.Kill(context.Background())) })
}

func (r *storeTrial) wantOutput(want map[string]string) {
	r.t.Helper()
	if got := r.store.Files("/out"); !maps.Equal(got, want) {
		r.t.Errorf("the output is %.20q, want %.20q", got, want)
	}
	if left, copies := r.store.Leftovers(), r.store.Counts()["COPY"]; len(left) > 0 || copies > 0 {
		r.t.Errorf("uploads are pending at %v, and there were %d copies", left, copies)
	}
}

// holdFirst keeps the first request of a kind from being answered, though the store has seen it.
func (r *storeTrial) holdFirst(verb string) (reached <-chan struct{}) {
	var used atomic.Bool
	seen := make(chan struct{})
	r.store.Set(func(w http.ResponseWriter, request *http.Request, store http.Handler) {
		if storetest.Verb(request) != verb || used.Swap(true) {
			store.ServeHTTP(w, request)
			return
		}
		store.ServeHTTP(httptest.NewRecorder(), request)
		close(seen)
		<-request.Context().Done()
	})
	return seen
}

func (r *storeTrial) await(reached <-chan struct{}) {
	eventually(r.t, "the request was made", func() bool {
		select {
		case <-reached:
			return true
		default:
			if r.Status().State == gomr.Failed {
				must(r.Wait(r.t.Context()))(r.t)
			}
			return false
		}
	})
}

// The keys are only in the client's environment. A reducer is killed with its upload begun,
// and the master with the first file of its commit in place.
func TestStoreJobSurvivesKills(t *testing.T) {
	for _, kind := range []string{storetest.MinIO, storetest.Seaweed} {
		t.Run(kind, func(t *testing.T) {
			r := newStoreTrial(t, kind)
			t.Setenv("AWS_ACCESS_KEY_ID", storetest.AccessKey)
			t.Setenv("AWS_SECRET_ACCESS_KEY", storetest.SecretKey)
			if kind == storetest.Seaweed {
				r.store.Put(map[string]string{"/out/part-r-00000": "old", "/out/part-r-00007": "old", "/out/_SUCCESS": ""})
			}
			part := r.holdFirst("PART")
			r.start("wait", "r_000000_0$", "gomr.output.overwrite=true", "mapreduce.job.reduces=2",
				"fs.s3a.access.key=", "fs.s3a.secret.key=", "fs.s3a.bucket.other.secret.key="+storetest.SecretKey,
				"fs.s3a.aws.credentials.provider=software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider")
			r.await(part) // which is the other reducer's
			r.at("r_000000_0")
			r.checkNoSecret()
			complete := r.holdFirst("COMPLETE")
			r.killWorkers()
			r.await(complete)
			kill(t, r.masterPID())
			must(r.Wait(t.Context()))(t)
			r.wantOutput(r.calm)
			r.checkNoSecret()
			r.c.checkNothingLeft(t)
		})
	}
}

// killWorkers kills the job's running containers, but for its master's.
func (r *storeTrial) killWorkers() {
	master := r.masterPID()
	for _, name := range must(filepath.Glob(fmt.Sprintf("%s/data/nm*/nm-local-dir/nmPrivate/%s/*/*.pid",
		r.c.Dir, r.app())))(r.t) {
		text, _ := os.ReadFile(name) // the container may be ending
		pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
		if err == nil && pid != master {
			_ = must(os.FindProcess(pid))(r.t).Kill()
		}
	}
}

// checkNoSecret looks in the staged plan, the job's page, and all that the cluster keeps but credentials.
func (r *storeTrial) checkNoSecret() {
	t := r.t
	var page bytes.Buffer
	check(t, r.WriteReport(&page))
	places := map[string][]byte{"the page": page.Bytes()}
	staged, _ := r.ns.Glob(t.Context(), staging.Dir(r.c.Conf(t), r.c.YARN(t).User(), r.app())+"/*")
	for _, file := range staged {
		places[file.Path], _ = r.ns.ReadFile(t.Context(), file.Path)
	}
	_ = filepath.WalkDir(r.c.Dir, func(name string, d fs.DirEntry, err error) error { // containers come and go meanwhile
		ours := strings.Contains(name, r.app().String()) || strings.HasSuffix(name, ".log")
		credentials := strings.HasSuffix(name, "tokens") || strings.Contains(name, "/rm-state/")
		if err == nil && ours && !credentials && d.Type().IsRegular() {
			places[name], _ = os.ReadFile(name)
		}
		return nil
	})
	for name, data := range places {
		if bytes.Contains(data, []byte(storetest.SecretKey)) {
			t.Errorf("%s shows the secret key", name)
		}
	}
}

func TestStoreJobThatFailsLeavesNothing(t *testing.T) {
	r := newStoreTrial(t, storetest.MinIO)
	r.start("wait", "r_000000_0$", "mapreduce.am.max-attempts=1")
	r.at("r_000000_0")
	eventually(t, "the other reducer was done", func() bool { return r.Status().Reduces.Done == 1 })
	second := r.c.client(t, r.store.Settings()...)
	_, err := jobtest.Trouble.Start(t.Context(), second,
		gomr.Paths{In: []string{r.store.URI("/in")}, Out: r.store.URI("/out")})
	match(t, fmt.Sprint(err), "being written by .*"+r.ID())
	kill(t, r.masterPID())
	if _, err := r.Wait(t.Context()); !errors.As(err, new(*gomr.JobError)) {
		t.Errorf("the job gave %v", err)
	}
	r.wantOutput(map[string]string{})
}

// storeCommand returns a way to run gomr with no cluster, and a store's settings in HADOOP_CONF_DIR.
func storeCommand(t *testing.T, s *storetest.Store, settings ...string) func(args ...string) Result {
	dir := t.TempDir()
	var site bytes.Buffer
	check(t, s.Conf(settings...).WriteXML(&site))
	check(t, os.WriteFile(filepath.Join(dir, "core-site.xml"), site.Bytes(), 0o600))
	c := &Cluster{Env: []string{"HADOOP_CONF_DIR=" + dir}}
	return func(args ...string) Result { return c.Gomr(t, args...) }
}

func TestStoreWorksWhereverAPathDoes(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *storetest.Store) {
		run, local, ns := storeCommand(t, s), t.TempDir(), s.FS()
		check(t, ns.WriteFile(t.Context(), local+"/in/a b", []byte("to be or\n")))
		check(t, ns.WriteFile(t.Context(), local+"/in/c", []byte("not to be\n")))
		s.Put(map[string]string{"/upper.sh": "tr a-z A-Z\n"})
		run("fs", "-put", local+"/in", s.URI("/in")).OK(t)
		match(t, run("fs", "-put", local+"/in/c", s.URI("/in")).Stderr, "File exists")
		match(t, run("fs", "-ls", "-R", s.URI("/")).OK(t),
			`(?s)^drwx.*/in\n-rw-rw-rw- .* 9 .*/in/a b\n.*/in/c\n.*upper.sh\n$`)
		match(t, run("fs", "-count", s.URI("/in")).OK(t), `^ +1 +2 +19 `)

		const counts = "be\t2\nnot\t1\nor\t1\nto\t2\n"
		run("example", "wordcount", "s3://"+s.Bucket+"/in", s.URI("/counts")).OK(t)
		wantSameFiles(t, s.Files("/counts"), map[string]string{"/part-r-00000": counts, "/_SUCCESS": ""})
		run("streaming", "-D", "gomr.output.overwrite=true", "-files", s.URI("/upper.sh"), "-input", s.URI("/counts"),
			"-output", s.URI("/counts"), "-mapper", "sh upper.sh").OK(t)
		wantSameFiles(t, s.Files("/counts"), map[string]string{"/part-00000": strings.ToUpper(counts), "/_SUCCESS": ""})
		failed := run("streaming", "-input", s.URI("/in"), "-output", s.URI("/failed"), "-mapper", "false")
		if left := s.Files("/failed"); failed.Code != 1 || len(left) > 0 {
			t.Errorf("a job that failed gave %d, and left %v", failed.Code, left)
		}

		for _, args := range [][]string{
			{"example", "wordcount", s.URI("/in"), s.URI("/upper.sh/below")}, {"sync", s.URI("/in"), s.URI("/upper.sh/a/b")},
			{"fs", "-cp", s.URI("/in/c"), s.URI("/upper.sh/c")},
		} {
			match(t, run(args...).Stderr, "not a directory")
		}
		run("streaming", "-input", s.URI("/in/c"), "-output", local+"/env", "-mapper", "sh -c 'cat; env'").OK(t)
		if env := readAll(t, ns, local+"/env")["/part-00000"]; strings.Contains(env, storetest.SecretKey) || env == "" {
			t.Errorf("a command's environment of %d bytes has the secret key", len(env))
		}

		run("fs", "-mv", s.URI("/counts"), s.URI("/moved")).OK(t)
		run("fs", "-get", s.URI("/moved"), local+"/moved").OK(t)
		run("diff", s.URI("/moved"), local+"/moved").OK(t)
		if r := run("diff", s.URI("/in"), local+"/moved"); r.Code != 1 {
			t.Errorf("different folders gave %+v", r)
		}
		match(t, run("fs", "-chmod", "600", s.URI("/in/c")).Stderr, "cannot keep permissions")
		run("fs", "-rm", "-r", s.URI("/in"), s.URI("/moved"), s.URI("/upper.sh")).OK(t)
		if left := s.Files(""); len(left) > 0 {
			t.Errorf("the bucket still holds %v", left)
		}
		match(t, run("fs", "-ls", "gs://bucket/").Stderr, "gs://")

		client := &gomr.Client{Conf: s.Conf("gomr.local.in-process=true")}
		for _, dir := range []string{s.URI("/flow"), local + "/flow"} {
			check(t, jobtest.WriteInput(t.Context(), ns, dir))
			must(jobtest.TroubledFlow.Run(t.Context(), client, gomr.Paths{In: []string{dir + "/in"}, Out: dir + "/out"}))(t)
		}
		wantSameFiles(t, s.Files("/flow/out"), readAll(t, ns, local+"/flow/out"))
	})
}

func TestStoreKeysFromACredentialProvider(t *testing.T) {
	c, s := Plain(t), storetest.New(t, storetest.MinIO)
	provider := "jceks://hdfs" + c.Scratch(t) + "/keys.jceks"
	c.Java(t, "security.alias.CredentialShell", "create", "fs.s3a.bucket."+s.Bucket+".secret.key",
		"-value", storetest.SecretKey, "-provider", provider).OK(t)
	s.Put(map[string]string{"/f": "found"})
	args := slices.Concat([]string{"fs"}, s.Flags(), []string{
		"-D", "fs.s3a.secret.key=wrong", "-D", "fs.s3a.security.credential.provider.path=" + provider, "-cat", s.URI("/f"),
	})
	match(t, c.Gomr(t, args...).OK(t), "^found$")
}

func noiseOf(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(data)
	return string(data)
}

func TestSyncBetweenStores(t *testing.T) {
	c, s, local := Plain(t), storetest.New(t, storetest.MinIO), t.TempDir()
	h, ns, dir := c.HDFS(t), c.namespace(t), c.Scratch(t)
	files := map[string]string{"/big": noiseOf(16<<20 + 1), "/d/a b": "a", "/d/_SUCCESS": "", "/d/e/f": "f"}
	for name, data := range files {
		check(t, ns.WriteFile(t.Context(), "file:"+local+"/1"+name, []byte(data)))
	}
	sync := func(args ...string) Result {
		return c.Gomr(t, slices.Concat([]string{"sync", "--piece-size", "5m", "--tasks", "3"}, s.Flags(), args)...)
	}
	match(t, sync("file:"+local+"/1", dir+"/1").OK(t), `^4 copied \(16 MiB\), 0 the same\n`)
	then := time.UnixMilli(1e12 + 123)
	check(t, errors.Join(h.Chown(t.Context(), dir+"/1/big", "ada", "poets"), h.Chmod(t.Context(), dir+"/1/big", 0o604),
		h.Chtimes(t.Context(), dir+"/1/big", then, then)))
	for _, hop := range [][]string{{dir + "/1", s.URI("/2")}, {s.URI("/2"), dir + "/3"}} {
		job := sync("--on", "yarn", "-p", "all", hop[0], hop[1])
		match(t, job.OK(t), `^4 copied \(16 MiB\), 0 the same\n`)
		match(t, job.Stderr, `Launched map tasks=3`)
		match(t, sync("--on", "yarn", "-p", "all", hop[0], hop[1]).OK(t), `^0 copied \(0 B\), 4 the same\n`)
	}
	wantSameFiles(t, s.Files("/2"), files)
	wantSameFiles(t, readAll(t, ns, dir+"/3"), files)
	match(t, c.Java(t, "fs.FsShell", "-stat", "%u %g %a %Y %b", dir+"/3/big").OK(t),
		"^ada poets 604 1000000000123 16777217\n")

	// Between clusters it needs no times to tell what differs.
	check(t,
		errors.Join(ns.WriteFile(t.Context(), dir+"/3/d/a b", []byte("?")), ns.WriteFile(t.Context(), dir+"/3/extra", nil)))
	check(t, h.Chtimes(t.Context(), dir+"/3/big", time.Now(), time.Now()))
	match(t, sync("--delete", "-p", "none", dir+"/1", dir+"/3").OK(t),
		`^1 copied \(1 B\), 3 the same, 1 moved to the trash\n`)
	must(ns.Stat(t.Context(), ".Trash/Current"+dir+"/3/extra"))(t)
	sync(dir+"/3", "file:"+local+"/4").OK(t)
	wantSameFiles(t, readAll(t, ns, "file:"+local+"/4"), files)
	match(t, sync("--on", "yarn", dir+"/3", "file:"+local+"/4").Stderr, "cannot reach this machine's files")

	// A client that is killed has finished some pieces.
	slow := c.Command(t, Build(t, "./cmd/gomr"), "sync", "--piece-size=5m", "--parallel=1", "--bandwidth=4m", dir+"/1",
		dir+"/5")
	check(t, slow.Start())
	eventually(t, "a piece was finished", func() bool {
		pieces, _ := ns.Glob(t.Context(), dir+"/5/.*.0.gomr-sync")
		return len(pieces) > 0
	})
	check(t, slow.Process.Kill())
	_ = slow.Wait() // it was killed
	match(t, sync(dir+"/1", dir+"/5").OK(t), `^4 copied \((11|6.0|1.0) MiB\)`)
	wantSameFiles(t, readAll(t, ns, dir+"/5"), files)
}

// Hadoop's S3A reads what gomr wrote, and gomr what its magic committer did.
func TestS3AIsTheJudge(t *testing.T) {
	testenv.Long(t)
	classpath := filepath.Join(jars(t), "*") + ":" + strings.TrimSpace(string(must(script("s3a-jars").Output())(t))) + "/*"
	site := t.TempDir() // FsShell will not start without this file
	check(t, os.WriteFile(filepath.Join(site, "core-site.xml"), []byte("<configuration/>"), 0o666))
	classpath += ":" + site
	storetest.Each(t, func(t *testing.T, s *storetest.Store) {
		run, local := storeCommand(t, s), t.TempDir()
		java := func(class string, args ...string) string {
			t.Helper()
			options := []string{
				"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classpath, "org.apache.hadoop." + class,
				"-Dfs.s3a.endpoint.region=us-east-1", "-Dfs.s3a.committer.name=magic", "-Dhadoop.tmp.dir=" + t.TempDir(),
			}
			return Run(t, new(Cluster).Command(t, "java", slices.Concat(options, s.Flags(), args)...)).OK(t)
		}
		random := rand.New(rand.NewPCG(1, 2))
		var text strings.Builder
		for text.Len() < 9<<20 { // two parts
			fmt.Fprintln(&text, random.IntN(1000), random.IntN(50_000))
		}
		check(t, s.FS().WriteFile(t.Context(), local+"/in/a b+c=é%20", []byte(text.String())))
		run("fs", "-put", local+"/in", s.URI("/in")).OK(t)
		run("fs", "-mkdir", s.URI("/ours")).OK(t)
		java("fs.FsShell", "-mkdir", s.URI("/theirs"))
		const reducers, small = "-Dmapreduce.job.reduces=2", "-Dfs.s3a.block.size=4m"
		java("examples.WordCount", reducers, small, s.URI("/in"), s.URI("/java"))
		run("example", "wordcount", reducers, small, s.URI("/in"), s.URI("/go")).OK(t)
		match(t, s.Files("/java")["/_SUCCESS"], `"committer":"magic"`)
		run("diff", s.URI("/java"), s.URI("/go")).OK(t)
		parts := java("fs.FsShell", "-cat", s.URI("/go/part*"), s.URI("/go/_SUCCESS"))
		if parts != run("fs", "-cat", s.URI("/java/part*")).OK(t) || len(parts) < 50_000 {
			t.Errorf("S3A reads %d bytes of gomr's output, which are not those of its own", len(parts))
		}
		// A folder's time is the present, and SeaweedFS goes on listing an emptied folder for a while.
		unsteady := regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d|Found \d+ items\n|d.*/go/_temporary\n`)
		for _, command := range [][]string{
			{"-ls", s.URI("/"), s.URI("/go"), s.URI("/in"), s.URI("/ours")},
			{"-du", s.URI("/")},
		} {
			theirs, ours := java("fs.FsShell", command...), run(append([]string{"fs"}, command...)...).OK(t)
			lines := func(text string) []string { return slices.Sorted(strings.Lines(unsteady.ReplaceAllString(text, ""))) }
			if !slices.Equal(lines(ours), lines(theirs)) {
				t.Errorf("%s gives\n%s\nand S3A\n%s", command[0], ours, theirs)
			}
		}
	})
}
