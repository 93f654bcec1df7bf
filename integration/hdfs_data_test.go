package integration

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

const megabyte = 1 << 20

func randomBytes(seed uint64, n int) []byte {
	b := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(b) // it cannot fail
	return b
}

// nearEdge returns a number up to limit, often one at the edge of a chunk, packet, cell or block.
func nearEdge(r *rand.Rand, limit int) int {
	unit := []int{1, 512, 64 << 10, 256 << 10, megabyte}[r.IntN(5)]
	return min(max(r.IntN(limit/unit+1)*unit+r.IntN(3)-1, 0), limit)
}

// writeRandomly writes data in pieces, with flushes and reopenings.
func writeRandomly(t *testing.T, h *hdfs.Client, r *rand.Rand, name string, data []byte) {
	t.Helper()
	w := must(h.CreateFile(t.Context(), name, hdfs.CreateOptions{BlockSize: 2 * megabyte}))(t)
	for done := 0; done < len(data); {
		done += must(w.Write(data[done:][:nearEdge(r, min(len(data)-done, megabyte))]))(t)
		switch r.IntN(12) {
		case 0, 1:
			flush := []func() error{w.Flush, w.Sync}[r.IntN(2)]
			if err := flush(); errors.Is(err, errors.ErrUnsupported) {
				continue
			} else if got := must(h.ReadFile(t.Context(), name))(t); err != nil || !bytes.Equal(got, data[:done]) {
				t.Fatalf("%s: after flushing %d bytes (%v), a reader sees %d", name, done, err, len(got))
			}
		case 2:
			check(t, w.Close())
			w = must(h.Append(t.Context(), name))(t)
		}
	}
	check(t, w.Close())
}

// readRandomly compares seeks and reads of a file with those of a local copy.
func readRandomly(t *testing.T, h *hdfs.Client, r *rand.Rand, name string, data []byte) {
	t.Helper()
	copyName := filepath.Join(t.TempDir(), "copy")
	check(t, os.WriteFile(copyName, data, 0o600))
	local, f := must(os.Open(copyName))(t), must(h.Open(t.Context(), name))(t)
	defer local.Close()
	defer f.Close()
	type file interface {
		io.ReadSeeker
		io.ReaderAt
	}
	for step := range min(8+len(data)/100_000, 50) {
		op, offset, size := r.IntN(4), int64(nearEdge(r, len(data)+2)), nearEdge(r, 3*megabyte/2)+1
		do := func(f file) (outcome string) {
			buf := make([]byte, size)
			var n int
			var pos int64
			var err error
			switch op {
			case 0:
				n, err = f.ReadAt(buf, offset)
			case 1:
				pos, err = f.Seek(offset, io.SeekStart)
			case 2:
				pos, err = f.Seek(offset%70000, io.SeekCurrent)
			}
			if op > 0 && err == nil {
				n, err = io.ReadFull(f, buf)
			}
			return fmt.Sprintf("at %d, %d bytes %x, %v", pos, n, sha256.Sum256(buf[:n]), err)
		}
		if got, want := do(f), do(local); got != want {
			t.Fatalf("%s: step %d, op %d at %d for %d:\n got %s\nwant %s", name, step, op, offset, size, got, want)
		}
	}
	var wg sync.WaitGroup
	for part := range 4 {
		wg.Go(func() {
			start, end := len(data)*part/4, len(data)*(part+1)/4
			if got, err := io.ReadAll(io.NewSectionReader(f, int64(start),
				int64(min(end-start, 200000)))); err != nil || !bytes.HasPrefix(data[start:], got) {
				t.Errorf("%s: concurrent read from %d: %v", name, start, err)
			}
		})
	}
	wg.Wait()
}

// testData writes and reads files of many sizes in dir. Java reads them all, and fsck finds them healthy.
func testData(t *testing.T, c *Cluster, dir string) {
	h, r := c.HDFS(t), rand.New(rand.NewPCG(1, 2))
	var all []byte
	for i, size := range []int{
		0, 1, 511, 513, megabyte, megabyte + 1, 2 * megabyte, 4 * megabyte, 4*megabyte + 1, 9*megabyte + 77,
	} {
		name, data := fmt.Sprintf("%s/f%d", dir, i), randomBytes(uint64(i), size)
		writeRandomly(t, h, r, name, data)
		readRandomly(t, h, r, name, data)
		all = append(all, data...)
	}
	java := c.toolbox(t)
	if got := java.run(t, "fs.FsShell", "-cat", dir+"/f?").OK(t); got != string(all) {
		t.Errorf("Java read %d bytes, which are not the %d written", len(got), len(all))
	}

	source := filepath.Join(t.TempDir(), "java")
	check(t, os.WriteFile(source, all, 0o600))
	java.run(t, "fs.FsShell", "-D", "dfs.blocksize=3m", "-put", source, dir).OK(t)
	readRandomly(t, h, r, dir+"/java", all)

	if c.Dir != "" {
		// An append that follows a close at once may come before the NameNode has
		// heard from the third replica. It then goes on with two, until HDFS mends that.
		if out := c.Java(t, "hdfs.tools.DFSck", dir).OK(t); !strings.Contains(out, "is HEALTHY") ||
			strings.Count(out, "Under replicated") > 3 {
			t.Errorf("fsck:\n%s", out)
		}
	}
}

// testDeadDataNode kills a DataNode in the middle of one file's block in each folder, and goes on to write others.
func testDeadDataNode(t *testing.T, c *Cluster, dirs ...string) {
	c.Own(t)
	// The cluster has no node to spare, so by default a flush or an append would fail.
	h := c.HDFS(t, "dfs.client.block.write.replace-datanode-on-failure.min-replication=2")
	r, data := rand.New(rand.NewPCG(3, 4)), randomBytes(99, 11*megabyte+5)
	const cut = 3*megabyte + 700
	var writers []*hdfs.Writer
	var readers []*hdfs.File
	for _, dir := range dirs {
		// Nodes come in a random order, so with several files the victim has each place in a pipeline.
		for i := range 4 {
			w := must(h.CreateFile(t.Context(), fmt.Sprintf("%s/during%d", dir, i),
				hdfs.CreateOptions{BlockSize: 4 * megabyte}))(t)
			must(w.Write(data[:cut]))(t)
			writers = append(writers, w)
			before := fmt.Sprintf("%s/before%d", dir, i)
			check(t, h.WriteFile(t.Context(), before, data, 0o644))
			f := must(h.Open(t.Context(), before))(t)
			must(io.CopyN(io.Discard, f, 1000))(t)
			readers = append(readers, f)
		}
	}

	exacting := must(c.HDFS(t).Create(t.Context(), dirs[0]+"/exacting"))(t)
	must(exacting.Write(data[:cut]))(t)
	check(t, exacting.Flush())

	c.Kill(t, "dn2")

	_, err := exacting.Write(data[cut:])
	match(t, fmt.Sprint(errors.Join(err, exacting.Close())), "that leaves 2 of 3 replicas")
	forgiving := c.HDFS(t, "dfs.blocksize=1m", "dfs.client.write.exclude.nodes.cache.expiry.interval.millis=1")
	lasting := must(forgiving.Create(t.Context(), dirs[0]+"/lasting"))(t)
	must(lasting.Write(data[:megabyte+1]))(t)
	for _, f := range readers {
		if got := must(io.ReadAll(f))(t); !bytes.Equal(got, data[1000:]) {
			t.Errorf("%s changed when a DataNode died", f.Name())
		}
		check(t, f.Close())
	}
	var names []string
	for _, w := range writers {
		must(w.Write(data[cut:]))(t)
		check(t, w.Close())
		names = append(names, w.Name())
	}
	for _, dir := range dirs {
		writeRandomly(t, h, r, dir+"/after", data)
		readRandomly(t, h, r, dir+"/before0", data)
		names = append(names, dir+"/after")
	}
	c.Restart(t, "dn2") // with stale replicas, which nobody may be served
	for _, name := range names {
		if !bytes.Equal(must(h.ReadFile(t.Context(), name))(t), data) {
			t.Errorf("%s is not what was written", name)
		}
	}
	eventually(t, "a writer used the node again", func() bool {
		must(lasting.Write(data[:megabyte]))(t)
		blocks := must(h.Blocks(t.Context(), lasting.Name()))(t)
		return len(blocks[len(blocks)-1].Hosts) == 3 // its pipeline, since it is being written
	})
	check(t, lasting.Close())
	if got := c.Java(t, "fs.FsShell", append([]string{"-cat"}, names...)...).OK(t); got != strings.Repeat(string(data),
		len(names)) {
		t.Error("Java did not read what was written")
	}
}

// striped returns a scratch folder under an erasure coding policy.
func striped(t *testing.T, c *Cluster, policy string) string {
	t.Helper()
	c.Own(t)
	if strings.Contains(os.Getenv("GOMR_TEST_SHAPE"), "VERSION=2.") {
		t.Skip("Hadoop 2 has no erasure coding")
	}
	dir := c.Scratch(t)
	java := c.toolbox(t)
	java.run(t, "hdfs.tools.ECAdmin", "-enablePolicy", "-policy", policy).OK(t)
	java.run(t, "hdfs.tools.ECAdmin", "-setPolicy", "-policy", policy, "-path", dir).OK(t)
	if got := must(c.HDFS(t).Stat(t.Context(), dir))(t).ErasurePolicy(); got != policy {
		t.Fatalf("the folder's policy is %q", got)
	}
	return dir
}

const xorPolicy = "XOR-2-1-1024k"

func TestHDFSReplicatedData(t *testing.T) {
	c := Plain(t)
	testData(t, c, c.Scratch(t))
}

func TestHDFSStripedData(t *testing.T) {
	c := Plain(t)
	testData(t, c, striped(t, c, xorPolicy))
}

func TestHDFSDeadDataNode(t *testing.T) {
	c := Plain(t)
	if strings.Contains(os.Getenv("GOMR_TEST_SHAPE"), "VERSION=2.") {
		testDeadDataNode(t, c, c.Scratch(t))
	} else {
		testDeadDataNode(t, c, c.Scratch(t), striped(t, c, xorPolicy))
	}
}

// replicaFiles returns the DataNodes' files that hold exactly data.
func replicaFiles(t *testing.T, c *Cluster, data []byte) (names []string) {
	t.Helper()
	dirs := must(filepath.Glob(filepath.Join(c.Dir, "data", "dn*")))(t)
	for _, dir := range dirs {
		_ = filepath.WalkDir(dir, func(name string, d fs.DirEntry, _ error) error { // files come and go
			if info, err := os.Stat(name); err == nil && info.Size() == int64(len(data)) {
				if content, _ := os.ReadFile(name); bytes.Equal(content, data) {
					names = append(names, name)
				}
			}
			return nil
		})
	}
	return names
}

func TestHDFSDamagedReplicas(t *testing.T) {
	c := Plain(t)
	c.Own(t)
	h, dir := c.HDFS(t), c.Scratch(t)
	for damaged := 2; damaged <= 3; damaged++ {
		name, data := fmt.Sprint(dir, "/", damaged), randomBytes(uint64(700+damaged), 300_001)
		check(t, h.WriteFile(t.Context(), name, data, 0o644))
		replicas := replicaFiles(t, c, data)
		if len(replicas) != 3 {
			t.Fatalf("replicas: %v", replicas)
		}
		bad := slices.Clone(data)
		bad[200_000]++
		for _, replica := range replicas[:damaged] {
			check(t, os.WriteFile(replica, bad, 0o600))
		}
		if damaged == 3 {
			got, err := h.ReadFile(t.Context(), name)
			if err == nil || !strings.Contains(err.Error(), "checksum") || !bytes.HasPrefix(data, got) {
				t.Errorf("with every replica damaged: %d bytes, %v", len(got), err)
			}
			if got := must(c.HDFS(t, "gomr.hdfs.verify.checksums=false").ReadFile(t.Context(),
				name))(t); !bytes.Equal(got, bad) {
				t.Error("the damaged file could not be salvaged")
			}
			continue
		}
		eventually(t, "the NameNode knew of the damage", func() bool {
			if !bytes.Equal(must(h.ReadFile(t.Context(), name))(t), data) {
				t.Fatal("a damaged replica was served")
			}
			return len(must(h.Blocks(t.Context(), name))(t)[0].Hosts) < 3
		})
	}
}

func TestHDFSReplacedWhileOpen(t *testing.T) {
	c := Plain(t)
	c.Own(t)
	h, name, data := c.HDFS(t), c.Scratch(t)+"/f", randomBytes(800, 100_003)
	check(t, h.WriteFile(t.Context(), name, data, 0o644))
	f := must(h.Open(t.Context(), name))(t)
	defer f.Close()
	check(t, h.WriteFile(t.Context(), name, randomBytes(801, len(data)), 0o644))
	for _, replica := range replicaFiles(t, c, data) {
		os.Remove(replica) // unless its DataNode has been quicker
	}
	if _, err := io.ReadAll(f); err == nil || !strings.Contains(err.Error(), "replaced") {
		t.Errorf("read: %v", err)
	}
}

func TestHDFSCancel(t *testing.T) {
	c := Plain(t)
	h, dir := c.HDFS(t), c.Scratch(t)
	check(t, h.WriteFile(t.Context(), dir+"/r", randomBytes(1, megabyte), 0o644))
	ctx, cancel := context.WithCancel(t.Context())
	f, w := must(h.Open(ctx, dir+"/r"))(t), must(h.Create(ctx, dir+"/w"))(t)
	must(f.Read(make([]byte, 10)))(t)
	must(w.Write([]byte("data")))(t)
	cancel()
	_, readErr := f.Read(make([]byte, 10))
	for _, err := range []error{readErr, w.Close(), w.Close()} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("after cancelling: %v", err)
		}
	}
}

func TestHDFSAbandonedWriter(t *testing.T) {
	c := Plain(t)
	h, dir := c.HDFS(t), c.Scratch(t)
	ctx, cancel := context.WithCancel(t.Context())
	kept, moved := must(h.Create(ctx, dir+"/kept"))(t), must(h.Create(ctx, dir+"/moved"))(t)
	must(kept.Write([]byte("first ")))(t)
	check(t, kept.Flush())
	check(t, h.Rename(ctx, dir+"/moved", dir+"/elsewhere"))
	successor := must(c.HDFS(t).Create(t.Context(), dir+"/moved"))(t)
	cancel()
	if kept.Close() == nil || moved.Close() == nil {
		t.Fatal("a cancelled writer closed")
	}

	must(successor.Write([]byte("undisturbed")))(t)
	check(t, successor.Close())
	var w *hdfs.Writer
	eventually(t, "the file was free", func() bool {
		var err error
		if w, err = h.Append(t.Context(), dir+"/kept"); !errors.Is(err, syscall.EBUSY) {
			check(t, err)
		}
		return err == nil
	})
	must(w.Write([]byte("second")))(t)
	check(t, w.Close())
	if got := must(h.ReadFile(t.Context(), dir+"/kept"))(t); string(got) != "first second" {
		t.Errorf("got %q", got)
	}
}

func TestHDFSAppendAfterWriterDied(t *testing.T) {
	testenv.Long(t)
	c := Plain(t)
	h, name := c.HDFS(t), c.Scratch(t)+"/orphan"
	ctx, die := context.WithCancel(t.Context())
	w := must(c.HDFS(t).Create(ctx, name))(t)
	must(w.Write([]byte("first ")))(t)
	check(t, w.Flush())
	die()
	time.Sleep(62 * time.Second) // the lease's soft limit
	w = must(h.Append(t.Context(), name))(t)
	must(w.Write([]byte("second")))(t)
	check(t, w.Close())
	if got := must(h.ReadFile(t.Context(), name))(t); string(got) != "first second" {
		t.Errorf("got %q", got)
	}
}

// A writer that is idle for longer than the DataNodes and the lease allow must keep both.
func TestHDFSIdleWriter(t *testing.T) {
	testenv.Long(t)
	c := Plain(t)
	h, name := c.HDFS(t), c.Scratch(t)+"/idle"
	w := must(h.Create(t.Context(), name))(t)
	must(w.Write([]byte("first ")))(t)
	check(t, w.Flush())
	time.Sleep(80 * time.Second)
	if _, err := c.HDFS(t).Append(t.Context(), name); !errors.Is(err, syscall.EBUSY) {
		t.Errorf("another client's append: %v", err)
	}
	must(w.Write([]byte("second")))(t)
	check(t, w.Close())
	if got := must(h.ReadFile(t.Context(), name))(t); string(got) != "first second" {
		t.Errorf("got %q", got)
	}
}
