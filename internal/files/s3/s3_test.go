package s3_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/s3"
	"github.com/gomr-project/gomr/internal/testing/storetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got %v, want %q", err, word)
		}
	}
}

func noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(data)
	return data
}

func bucket(t *testing.T, s *storetest.Store, settings ...string) *s3.Bucket {
	t.Helper()
	b, _, err := s3.Of(t.Context(), s.FS(settings...), s.URI("/"))
	must(t, err)
	return b
}

func names(infos []fsys.Info) (all []string) {
	for _, info := range infos {
		_, _, name := fsys.Split(info.Path)
		if info.IsDir {
			name += "/"
		}
		all = append(all, name)
	}
	return all
}

func TestFilesAndFolders(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *storetest.Store) {
		const odd = "/d/a b+c%20&=é#?.txt"
		ctx, ns := t.Context(), s.FS()
		s.Put(map[string]string{odd: "odd", "/d/sub/x": "x", "/d/sub.txt": "", "/d2": "beside"})
		must(t, ns.MkdirAll(ctx, s.URI("/d/empty")))
		want := func(dir string, entries ...string) {
			t.Helper()
			infos, err := ns.List(ctx, s.URI(dir))
			if err != nil || !slices.Equal(names(infos), entries) {
				t.Errorf("%s holds %q, %v; want %q", dir, names(infos), err, entries)
			}
		}
		want("/d", odd, "/d/empty/", "/d/sub/", "/d/sub.txt")
		want("/d/empty")
		want("/d2", "/d2")
		for name, isDir := range map[string]bool{"/": true, "/d": true, "/d/empty": true, "/d/sub.txt": false} {
			if info, err := ns.Stat(ctx, s.URI(name)); err != nil || info.IsDir != isDir {
				t.Errorf("%s is %+v, %v", name, info, err)
			}
		}
		listed, err := ns.List(ctx, s.URI("/d"))
		must(t, err)
		if info, _ := ns.Stat(ctx, "s3://"+s.Bucket+odd); info.ID != listed[0].ID || info.ModTime != listed[0].ModTime {
			t.Errorf("Stat gives %+v and List %+v", info, listed[0])
		}
		wantError(t, ns.MkdirAll(ctx, s.URI("/d2/below")), "not a directory")
		lock := claim.Lock{Bucket: bucket(t, s), Dir: "/d2/out/" + claim.LockDir, Job: "job_1"}
		wantError(t, lock.Create(ctx, claim.Owner{}, false), "not a directory")
		_, err = ns.Open(ctx, s.URI("/d"))
		wantError(t, err, "is a directory")
		if err := ns.Rename(ctx, s.URI("/d"), s.URI("/d2")); !errors.Is(err, fs.ErrExist) {
			t.Errorf("renaming onto a file gave %v", err)
		}
		must(t, ns.Rename(ctx, s.URI("/d"), s.URI("/e")))
		want("/e", "/e"+odd[2:], "/e/empty/", "/e/sub/", "/e/sub.txt")
		want("/", "/d2", "/e/")
		must(t, ns.RemoveAll(ctx, s.URI("/e")))
		for _, name := range []string{"/d", "/e", "/e/sub", "/e/empty"} {
			_, statErr := ns.Stat(ctx, s.URI(name))
			_, listErr := ns.List(ctx, s.URI(name))
			if !errors.Is(statErr, fs.ErrNotExist) || !errors.Is(listErr, fs.ErrNotExist) {
				t.Errorf("%s is still there: %v, %v", name, statErr, listErr)
			}
		}
		if got := s.Files(""); !maps.Equal(got, map[string]string{"/d2": "beside"}) {
			t.Errorf("the bucket holds %v", got)
		}
	})
}

// failEvery answers every nth request with an error.
func failEvery(n int64, status int, code string) storetest.Fault {
	var count atomic.Int64
	return func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if count.Add(1)%n == 0 {
			storetest.Refuse(w, status, code)
		} else {
			store.ServeHTTP(w, r)
		}
	}
}

func TestListingsArePagedAndByPrefix(t *testing.T) {
	s3.SetPageSize(t, 30)
	storetest.Each(t, func(t *testing.T, s *storetest.Store) {
		files := map[string]string{"/t/other/x": ""}
		for i := range 50 {
			files[fmt.Sprintf("/t/day=%04d/x", i)] = ""
		}
		s.Put(files)
		p := s.Proxy()
		ns := p.FS()
		matches, err := ns.Glob(t.Context(), s.URI("/t/day=*/x"))
		if got := p.Counts(); err != nil || len(matches) != 50 || !maps.Equal(got, map[string]int{"LIST": 2}) {
			t.Errorf("%d matches by %v: %v", len(matches), got, err)
		}
		p.Set(failEvery(2, 500, "InternalError"))
		if again, err := ns.Glob(t.Context(), s.URI("/t/day=*/x")); !slices.Equal(names(again), names(matches)) {
			t.Errorf("with faults, %d matches: %v", len(again), err)
		}
		p.Set(failEvery(7, 500, "InternalError"))
		if s.Kind == storetest.MinIO { // it is asked for nothing but the two pages
			p.Set(failEvery(3, 500, "InternalError"))
		}
		for range 2 {
			if entries, err := ns.List(t.Context(), s.URI("/t")); len(entries) != 51 {
				t.Errorf("with faults, %d entries: %v", len(entries), err)
			}
		}
		must(t, ns.RemoveAll(t.Context(), s.URI("/t")))
		if left := s.Files(""); len(left) > 0 {
			t.Errorf("%d objects are left", len(left))
		}
	})
}

func TestWriteAndRead(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *storetest.Store) {
		ns := s.FS("gomr.s3.part.size=5m")
		for _, size := range []int{0, 1, 300_000, 5 << 20, 10<<20 + 1} {
			data, uri := noise(size), s.URI(fmt.Sprint("/d/", size))
			w, err := ns.Create(t.Context(), uri)
			must(t, err)
			for piece := range slices.Chunk(data, 70_001) {
				_, err := w.Write(piece)
				must(t, err)
			}
			must(t, w.Close())
			if s.Files("/d")[fmt.Sprint("/", size)] != string(data) {
				t.Fatalf("%d bytes were not stored", size)
			}
			f, err := ns.Open(s3.WithRange(t.Context(), int64(size/3), int64(size/2)), uri)
			must(t, err)
			if size <= 1 {
				must(t, iotest.TestReader(f, data))
			}
			random := rand.New(rand.NewPCG(1, uint64(size)))
			for range 12 {
				start := random.IntN(size + 1)
				want := data[start:min(size, start+1<<random.IntN(24))]
				got, at := make([]byte, len(want)), make([]byte, len(want))
				_, seekErr := f.Seek(int64(start), io.SeekStart)
				_, readErr := io.ReadFull(f, got)
				_, atErr := f.ReadAt(at, int64(start))
				must(t, errors.Join(seekErr, readErr, atErr))
				if !bytes.Equal(got, want) || !bytes.Equal(at, want) {
					t.Fatalf("%d bytes at %d of %d differ", len(want), start, size)
				}
			}
			must(t, f.Close())
		}
	})
}

// A cutter breaks the connection after some bytes of a body.
type cutter struct {
	http.ResponseWriter
	left int
}

func (c *cutter) Write(p []byte) (int, error) {
	n, err := c.ResponseWriter.Write(p[:min(len(p), c.left)])
	c.left -= n
	if n < len(p) {
		c.ResponseWriter.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	}
	return n, err
}

func TestReadsResumeAndNoticeChanges(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *storetest.Store) {
		data, p := noise(9<<20), s.Proxy()
		s.Put(map[string]string{"/f": string(data)})
		p.Set(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
			store.ServeHTTP(&cutter{w, 300_000}, r)
		})
		if got, err := p.FS().ReadFile(t.Context(), s.URI("/f")); !bytes.Equal(got, data) {
			t.Errorf("read %d bytes: %v", len(got), err)
		}
		for _, change := range []func(){
			func() { s.Put(map[string]string{"/f": string(noise(9<<20 + 1)[1:])}) },
			func() { s.Put(map[string]string{"/f": "short"}) },
			func() { must(t, s.FS().RemoveAll(t.Context(), s.URI("/f"))) },
		} {
			s.Put(map[string]string{"/f": string(data)})
			f, err := s.FS().Open(t.Context(), s.URI("/f"))
			must(t, err)
			_, err = f.Read(make([]byte, 10))
			must(t, err)
			change()
			if _, err := io.ReadAll(f); !errors.Is(err, s3.ErrChanged) {
				t.Errorf("reading on gave %v", err)
			}
			must(t, f.Close())
		}
	})
}

func TestReadsRunAheadWithinTheirRange(t *testing.T) {
	s := storetest.New(t, storetest.MinIO)
	s.Put(map[string]string{"/f": string(noise(20 << 20))})
	p, asked, release := s.Proxy(), make(chan string, 10), make(chan struct{})
	p.Set(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if r.Method == http.MethodGet {
			asked <- r.Header.Get("Range")
			<-release
		}
		store.ServeHTTP(w, r)
	})
	f, err := p.FS().Open(s3.WithRange(t.Context(), 0, 10<<20), s.URI("/f"))
	must(t, err)
	defer f.Close()
	var ranges []string
	go func() {
		ranges = []string{<-asked, <-asked, <-asked} // none is answered until all three are asked for
		close(release)
	}()
	_, err = io.CopyN(io.Discard, f, 10<<20+100)
	must(t, err)
	if last := slices.Max(ranges); len(asked) > 0 || last != "bytes=8388608-10616831" {
		t.Errorf("it asked for %v and %d more", ranges, len(asked))
	}
}

func TestDamagedUploadsAreRefusedAndRepeated(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *storetest.Store) {
		p := s.Proxy()
		var damage atomic.Int64
		p.Set(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
			if r.Method == http.MethodPut && damage.Add(-1) >= 0 {
				body, _ := io.ReadAll(r.Body)
				body[len(body)/2] ^= 1
				r.Body = io.NopCloser(bytes.NewReader(body))
			}
			store.ServeHTTP(w, r)
		})
		ns := p.FS("fs.s3a.retry.limit=2")
		for _, size := range []int{100, 9 << 20} {
			data := noise(size)
			damage.Store(2)
			must(t, ns.WriteFile(t.Context(), s.URI("/f"), data))
			damage.Store(100)
			wantError(t, ns.WriteFile(t.Context(), s.URI("/f"), noise(size+1)), "Digest")
			if s.Files("")["/f"] != string(data) {
				t.Errorf("the store has damaged data of %d bytes", size)
			}
		}
		if left := p.Leftovers(); len(left) > 0 {
			t.Errorf("uploads are pending at %v", left)
		}
	})
}

func TestWriterWaitsForTheStore(t *testing.T) {
	p := storetest.New(t, storetest.MinIO).Proxy()
	ctx, cancel := context.WithCancel(t.Context())
	var parts atomic.Int64
	p.Set(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if storetest.Verb(r) != "PART" {
			store.ServeHTTP(w, r)
			return
		}
		_, _ = io.Copy(io.Discard, r.Body)
		if parts.Add(1) == 8 {
			cancel()
		}
		<-r.Context().Done()
	})
	w, err := p.FS("gomr.s3.part.size=5m").Create(ctx, p.URI("/f"))
	must(t, err)
	n, err := w.Write(make([]byte, 100<<20))
	if closeErr := w.Close(); closeErr == nil || n > 10*5<<20 || !errors.Is(err, context.Canceled) {
		t.Errorf("it took %d bytes, and then gave %v", n, err)
	}
	if files, left := p.Files(""), p.Leftovers(); len(files)+len(left) > 0 {
		t.Errorf("it left %v and %v", files, left)
	}
}

func TestRetries(t *testing.T) {
	p := storetest.New(t, storetest.MinIO).Proxy()
	ns := p.FS("fs.s3a.retry.limit=2", "fs.s3a.retry.throttle.limit=4", "fs.s3a.connection.timeout=1s")
	for _, c := range []struct {
		status, tries int
		code          string
	}{{503, 5, "SlowDown"}, {429, 5, "TooManyRequests"}, {500, 3, "InternalError"}, {403, 1, "AccessDenied"}} {
		p.Set(failEvery(1, c.status, c.code))
		err := ns.WriteFile(t.Context(), p.URI("/f"), []byte("x"))
		if got := p.Counts()["PUT"]; got != c.tries || err == nil {
			t.Errorf("%s was tried %d times: %v", c.code, got, err)
		}
	}
	var stalled atomic.Bool
	p.Set(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if !stalled.Swap(true) {
			<-r.Context().Done()
		}
		store.ServeHTTP(w, r)
	})
	_, err := ns.List(t.Context(), p.URI("/"))
	must(t, err)
}

// loseFirstAnswers lets each kind of request take effect, and reports its first as a failure.
func loseFirstAnswers(verbs ...string) storetest.Fault {
	lost := map[string]*atomic.Bool{}
	for _, verb := range verbs {
		lost[verb] = new(atomic.Bool)
	}
	return func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if done := lost[storetest.Verb(r)]; done == nil || done.Swap(true) {
			store.ServeHTTP(w, r)
			return
		}
		store.ServeHTTP(httptest.NewRecorder(), r)
		storetest.Refuse(w, 500, "InternalError")
	}
}

func TestWritesSurviveLostAnswers(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *storetest.Store) {
		ctx, p := t.Context(), s.Proxy()
		b := bucket(t, p.Store)
		p.Set(loseFirstAnswers("PUT", "BEGIN", "PART", "COMPLETE"))
		etag, err := b.PutIf(ctx, "/lock", []byte("1"), s3.Absent)
		must(t, err)
		_, err = b.PutIf(ctx, "/lock", []byte("2"), etag)
		must(t, err)
		for _, condition := range []string{s3.Absent, etag} {
			if _, err := b.PutIf(ctx, "/lock", []byte("3"), condition); !errors.Is(err, s3.ErrChanged) {
				t.Errorf("the condition %s gave %v", condition, err)
			}
		}
		staged, stage := s3.WithStage(ctx, s.URI("/work"), func(name string) string { return "/out/" + name })
		for name, data := range map[string]string{"a": "a", "empty": "", "loser": "loser"} {
			must(t, p.FS().WriteFile(staged, s.URI("/work/"+name), []byte(data)))
		}
		_, err = b.Open(staged, "/work/a")
		wantError(t, err, "neither read nor renamed")
		s.Put(map[string]string{"/work/foreign": "foreign"})
		must(t, stage.Adopt(ctx, b))
		if got := s.Files("/out"); len(got) > 0 {
			t.Errorf("a reader sees %v", got)
		}
		uploads := stage.Uploads()
		for _, name := range []string{"a", "empty", "foreign"} {
			must(t, b.Check(ctx, uploads[name]))
			must(t, b.Complete(ctx, uploads[name], true))
			must(t, b.Complete(ctx, uploads[name], true))
		}
		must(t, b.RemoveAll(ctx, "/work"))
		for _, err := range []error{b.Check(ctx, uploads["loser"]), b.Complete(ctx, uploads["loser"], false)} {
			if !errors.Is(err, s3.ErrNoUpload) {
				t.Errorf("an aborted upload gave %v", err)
			}
		}
		must(t, b.Rename(ctx, "/out", "/to"))
		want := map[string]string{"/lock": "2", "/to/a": "a", "/to/empty": "", "/to/foreign": "foreign"}
		if got, left := s.Files(""), p.Leftovers(); !maps.Equal(got, want) || len(left) > 0 {
			t.Errorf("the bucket holds %v, and uploads at %v", got, left)
		}
	})
}
