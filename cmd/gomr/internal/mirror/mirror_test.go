package mirror

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/testing/storetest"
)

type files = map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write makes local files, and folders for the names that end in a slash.
func write(t *testing.T, dir string, all files) string {
	t.Helper()
	for name, data := range all {
		must(t, os.MkdirAll(filepath.Dir(dir+name), 0o777))
		if !strings.HasSuffix(name, "/") {
			must(t, os.WriteFile(dir+name, []byte(data), 0o666))
		}
	}
	return dir
}

// read undoes write.
func read(t *testing.T, dir string) files {
	t.Helper()
	all := files{}
	must(t, filepath.WalkDir(dir, func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == dir {
			return err
		}
		entries, _ := os.ReadDir(name)
		if !d.IsDir() {
			data, _ := os.ReadFile(name)
			all[name[len(dir):]] = string(data)
		} else if len(entries) == 0 {
			all[name[len(dir):]+"/"] = ""
		}
		return nil
	}))
	return all
}

func noise(n int) string {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(data)
	return string(data)
}

func options(from, to string) Options {
	return Options{From: from, To: to, Preserve: Preserve{Times: true}, PieceSize: 5 << 20, Parallel: 4, On: Auto}
}

func run(t *testing.T, c *conf.Config, o Options) Summary {
	t.Helper()
	s, err := Run(t.Context(), c, o, io.Discard, t.Output())
	must(t, err)
	return s
}

func wantFailure(t *testing.T, c *conf.Config, o Options, words string) {
	t.Helper()
	var log strings.Builder
	if _, err := Run(t.Context(), c, o, io.Discard, &log); err == nil ||
		!strings.Contains(log.String()+err.Error(), words) {
		t.Errorf("got %v after %q, want %q", err, log.String(), words)
	}
}

func want[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func wantFiles(t *testing.T, got, want files) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Errorf("got %.20q, want %.20q", got, want)
	}
}

func TestOnlyWhatDiffersIsCopied(t *testing.T) {
	all := files{"/a": "a", "/d/b c": "bb", "/d/empty": "", "/none/": "", "/big": noise(11 << 20)}
	from, to, c := write(t, t.TempDir(), all), t.TempDir()+"/new/copy", conf.New()
	o := options(from, to)
	want(t, run(t, c, o), Summary{Copied: 4, Bytes: 11<<20 + 3})
	wantFiles(t, read(t, to), all)
	want(t, run(t, c, o), Summary{Same: 4})

	write(t, from, files{"/a": "A"})
	write(t, to, files{"/d/b c": "xx", "/extra": ""})
	must(t, os.Chtimes(from+"/big", time.Time{}, time.Unix(1e9, 0)))
	dry := o
	dry.DryRun = true
	for _, o := range []Options{dry, o} {
		want(t, run(t, c, o), Summary{Copied: 2, Bytes: 3, Same: 1, Updated: 1})
	}
	all["/a"], all["/extra"] = "A", ""
	wantFiles(t, read(t, to), all)

	info, err := os.Stat(from + "/a")
	must(t, err)
	must(t, os.Chtimes(write(t, to, files{"/a": "?"})+"/a", time.Time{}, info.ModTime()))
	o.Checksum = true
	want(t, run(t, c, o).Copied, 1)

	want(t, run(t, c, options(from+"/big", to+"/d")).Copied, 1)
	want(t, run(t, c, options(from+"/a", to+"/x/renamed")).Copied, 1)
	all["/d/big"], all["/x/renamed"] = all["/big"], "A"
	wantFiles(t, read(t, to), all)
}

func TestDelete(t *testing.T) {
	home, outside, c := t.TempDir(), write(t, t.TempDir(), files{"/precious": "p"}), conf.New()
	t.Setenv("HOME", home)
	kept := files{"/a": "a", "/was-file/x": "x", "/was-folder": "f", "/link/y": "y"}
	old := files{"/a": "a", "/gone/deep/x": "1", "/was-file": "2", "/was-folder/x": "3"}
	from, to := write(t, t.TempDir(), kept), write(t, t.TempDir(), old)
	must(t, os.Symlink(outside, to+"/link"))
	wantFailure(t, c, options(from, to), "a file on one side and a folder on the other")
	for source, words := range (files{
		from + "/absent": "does not exist", write(t, t.TempDir(), files{"/d/": ""}): "holds no file",
		to + "/gone": "one is inside the other", filepath.Dir(to): "one is inside the other",
	}) {
		o := options(source, to)
		o.Delete = true
		wantFailure(t, c, o, words)
	}
	o := options(from, to)
	o.Delete, o.DryRun = true, true
	want(t, run(t, c, o).Deleted, 4)
	wantFiles(t, read(t, home), files{})
	o.DryRun = false
	want(t, run(t, c, o).Deleted, 4)
	wantFiles(t, read(t, to), kept)
	wantFiles(t, read(t, outside), files{"/precious": "p"})
	wantFiles(t, read(t, home+"/.Trash/Current"+to), files{
		"/gone/deep/x": "1", "/was-file": "2", "/was-folder/x": "3", "/link": "",
	})
}

func TestFailureKeepsSuccessAndDeletionsBack(t *testing.T) {
	from := write(t, t.TempDir(), files{"/out/part-0": "new!", "/out/_SUCCESS": ""})
	to, c := write(t, t.TempDir(), files{"/out/part-0": "old", "/out/_SUCCESS": "", "/extra": ""}), conf.New()
	must(t, os.Symlink("absent", from+"/out/part-1"))
	o := options(from, to)
	o.Delete, o.SkipTrash = true, true
	wantFailure(t, c, o, "part-1 is a pipe, a device or a link to nothing")
	wantFiles(t, read(t, to), files{"/out/part-0": "new!", "/extra": ""})
	must(t, os.Remove(from+"/out/part-1"))
	run(t, c, o)
	wantFiles(t, read(t, to), read(t, from))

	write(t, from, files{"/out/_temporary/job_1_1/_TOKEN": ""})
	wantFailure(t, c, o, "job_1 is writing it")
}

func TestLoopOfLinks(t *testing.T) {
	from := write(t, t.TempDir(), files{"/d/a": "a"})
	must(t, os.Symlink("..", from+"/d/up"))
	wantFailure(t, conf.New(), options(from, t.TempDir()), from+"/d/up makes a loop of links")
}

func mode(t *testing.T, name string) fs.FileMode {
	t.Helper()
	info, err := os.Stat(name)
	must(t, err)
	return info.Mode().Perm()
}

func TestReplacedFileStaysPrivate(t *testing.T) {
	from, to := write(t, t.TempDir(), files{"/a": "new"}), write(t, t.TempDir(), files{"/a": "secret"})
	must(t, os.Chmod(to+"/a", 0o640))
	run(t, conf.New(), options(from, to))
	want(t, mode(t, to+"/a"), 0o640)
}

func TestBandwidth(t *testing.T) {
	o := options(write(t, t.TempDir(), files{"/a": noise(300 << 10), "/b": noise(300 << 10)}), t.TempDir())
	o.Bandwidth = 1 << 20
	start := time.Now()
	run(t, conf.New(), o)
	if took := time.Since(start); took < 500*time.Millisecond {
		t.Errorf("600 KB took %v", took)
	}
}

func TestThroughABucket(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *storetest.Store) {
		all := files{"/a": "a", "/d/b c+%": "bb", "/d/empty": "", "/none/": "", "/big": noise(11 << 20)}
		from, back, c := write(t, t.TempDir(), all), t.TempDir(), s.Conf()
		then := time.Unix(1e9, 123e6)
		must(t, os.Chtimes(from+"/a", time.Time{}, then))
		hops := []Options{options(from, s.URI("/1")), options(s.URI("/1"), s.URI("/2")), options(s.URI("/2"), back)}
		through := func(first, second Summary) {
			t.Helper()
			for _, o := range hops {
				o.Preserve = Preserve{true, true, true}
				want(t, run(t, c, o), first)
				want(t, run(t, c, o), second)
			}
		}
		through(Summary{Copied: 4, Bytes: 11<<20 + 3}, Summary{Same: 4})
		wantFiles(t, s.Files("/2"), all)
		wantFiles(t, read(t, back), all)
		must(t, os.Chmod(from+"/a", 0o604))
		through(Summary{Updated: 1, Same: 3}, Summary{Same: 4})
		if info, err := os.Stat(back + "/a"); err != nil || info.Mode() != 0o604 || !info.ModTime().Equal(then) {
			t.Errorf("it came back as %v, %v", info, err)
		}

		// Another tool's objects have only the second in which they were written.
		for _, data := range []string{"1", "2", "3"} {
			s.Put(files{"/2/a": data})
			want(t, run(t, c, hops[2]).Copied, 1)
		}
		s.Put(files{"/1/d/b c+%": "xx", "/1/gone/x": "x"})
		hops[0].Delete = true
		want(t, run(t, c, hops[0]), Summary{Copied: 1, Bytes: 2, Same: 3, Deleted: 1})
		wantFiles(t, s.Files("/1"), all)
		for name := range s.Files("/user") {
			if !strings.HasSuffix(name, "/.Trash/Current/1/gone/x") {
				t.Errorf("the trash holds %s", name)
			}
		}
		want(t, len(s.Files("/user")), 1)
	})
}

func TestPicksUpAfterAnInterruption(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *storetest.Store) {
		all := files{"/big": noise(16 << 20), "/a": "a"}
		from, back, p := write(t, t.TempDir(), all), t.TempDir(), s.Proxy()
		for i, o := range []Options{options(from, s.URI("/d")), options(s.URI("/d"), back)} {
			ctx, cancel := context.WithCancel(t.Context())
			p.Set(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
				if r.URL.Query().Get("partNumber") == "3" ||
					strings.HasPrefix(r.Header.Get("Range"), fmt.Sprint("bytes=", 10<<20)) {
					cancel()
					storetest.Refuse(w, 500, "InternalError")
					return
				}
				store.ServeHTTP(w, r)
			})
			o.Parallel = 1
			if _, err := Run(ctx, p.Conf(), o, io.Discard, t.Output()); err == nil {
				t.Fatal("it was not interrupted")
			}
			if _, shown := []files{s.Files("/d"), read(t, back)}[i]["/big"]; shown {
				t.Error("a part of the file has its name")
			}
			want(t, run(t, s.Conf(), o), Summary{Copied: 1, Bytes: 6 << 20, Same: 1})
		}
		wantFiles(t, s.Files("/d"), all)
		wantFiles(t, read(t, back), all)

		// The pieces of a source that has changed since are of no use.
		p.Set(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
			if r.URL.Query().Get("partNumber") == "3" {
				storetest.Refuse(w, 403, "AccessDenied")
				return
			}
			store.ServeHTTP(w, r)
		})
		wantFailure(t, p.Conf(), options(from, s.URI("/e")), "denies access")
		all["/big"] = noise(16<<20 + 1)[1:]
		run(t, s.Conf(), options(write(t, from, all), s.URI("/e")))
		wantFiles(t, s.Files("/e"), all)
		want(t, len(p.Leftovers()), 0)
	})
}

func TestCopiesAreChecked(t *testing.T) {
	s := storetest.New(t, storetest.MinIO)
	s.Put(files{"/d/a": "precious"})
	p, local := s.Proxy(), t.TempDir()
	p.Set(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		answer := httptest.NewRecorder()
		store.ServeHTTP(answer, r)
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		fmt.Fprint(w, strings.Replace(answer.Body.String(), "precious", "specious", 1))
	})
	wantFailure(t, p.Conf(), options(s.URI("/d"), local), "an MD5 that is not its own")
	wantFiles(t, read(t, local), files{})

	var changed atomic.Bool
	write(t, local, files{"/big": noise(11 << 20)})
	p.Set(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if storetest.Verb(r) == "PART" && !changed.Swap(true) {
			write(t, local, files{"/big": noise(11<<20 + 1)[1:]})
		}
		store.ServeHTTP(w, r)
	})
	wantFailure(t, p.Conf(), options(local, s.URI("/e")), "changed while it was being copied")
	if _, shown := s.Files("/e")["/big"]; shown {
		t.Error("a mixture has the file's name")
	}
}

func TestShare(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		steps, n := make([]step, 1+random.IntN(50)), 1+random.IntN(20)
		var heaviest, count int64
		for i := range steps {
			steps[i].File = &pair{From: &entry{Size: random.Int64N(1 << random.IntN(30))}}
			heaviest = max(heaviest, weight(steps[i]))
		}
		shares := share(steps, n)
		for _, s := range shares {
			count += int64(len(s))
			if totalWeight(s) > totalWeight(steps)/int64(n)+heaviest+1 {
				t.Fatalf("one of %d shares weighs %d of %d", n, totalWeight(s), totalWeight(steps))
			}
		}
		if count != int64(len(steps)) || len(shares) > n {
			t.Fatalf("%d steps became %d in %d shares", len(steps), count, len(shares))
		}
	}
}
