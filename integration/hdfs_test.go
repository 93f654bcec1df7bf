package integration

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/security"
)

func TestHDFSAsFS(t *testing.T) {
	c := Plain(t)
	ctx, h, dir := t.Context(), c.HDFS(t), c.Scratch(t)
	names := []string{"a", "empty", "d/b.txt", "d/e/c.txt", "d/é f"}
	for _, name := range names {
		check(t, h.WriteFile(ctx, dir+"/"+name, []byte(strings.Repeat(strings.TrimSuffix(name, "empty"), 70)), 0o644))
	}
	check(t, fstest.TestFS(must(fs.Sub(h.FS(ctx), dir[1:]))(t), names...))

	if got := must(h.Glob(ctx, dir+"/{d,x}/**/*.txt"))(t); !slices.Equal(got,
		[]string{dir + "/d/b.txt", dir + "/d/e/c.txt"}) {
		t.Errorf("glob: %q", got)
	}
	var walked []string
	check(t, h.Walk(ctx, dir, func(name string, info *hdfs.FileInfo, err error) error {
		walked = append(walked, strings.TrimPrefix(name, dir))
		if info.Name() == "e" {
			return fs.SkipDir
		}
		return err
	}))
	if want := []string{"", "/a", "/d", "/d/é f", "/d/b.txt", "/d/e", "/empty"}; !slices.Equal(walked, want) {
		t.Errorf("walked %q", walked)
	}
}

func TestHDFSErrors(t *testing.T) {
	c := Plain(t)
	ctx, h, dir := t.Context(), c.HDFS(t), c.Scratch(t)
	file, folder, missing := dir+"/d/file", dir+"/d", dir+"/missing"
	check(t, h.WriteFile(ctx, file, []byte("x"), 0o600))
	check(t, h.WriteFile(ctx, dir+"/other", nil, 0o600))
	open := must(h.Create(ctx, dir+"/open"))(t)
	failure := func(_ any, err error) error { return err }
	for i, tc := range [][2]error{
		{failure(h.Stat(ctx, missing)), fs.ErrNotExist},
		{failure(h.Stat(ctx, "")), fs.ErrNotExist},
		{failure(h.Stat(ctx, file+"/below")), fs.ErrNotExist},
		{failure(h.Open(ctx, missing)), fs.ErrNotExist},
		{failure(h.Open(ctx, folder)), syscall.EISDIR},
		{failure(h.ReadDir(ctx, missing)), fs.ErrNotExist},
		{failure(h.ReadDir(ctx, file)), syscall.ENOTDIR},
		{failure(h.Append(ctx, missing)), fs.ErrNotExist},
		{failure(c.HDFS(t).Append(ctx, open.Name())), syscall.EBUSY},
		{failure(h.Create(ctx, folder)), fs.ErrExist},
		{failure(h.Create(ctx, file+"/below")), syscall.ENOTDIR},
		{failure(h.CreateFile(ctx, file, hdfs.CreateOptions{Exclusive: true})), fs.ErrExist},
		{failure(h.CreateFile(ctx, missing+"/f", hdfs.CreateOptions{NoParents: true})), fs.ErrNotExist},
		{h.Mkdir(ctx, folder, 0o755), fs.ErrExist},
		{h.Mkdir(ctx, missing+"/d", 0o755), fs.ErrNotExist},
		{h.Remove(ctx, missing), fs.ErrNotExist},
		{h.Remove(ctx, folder), syscall.ENOTEMPTY},
		{h.RemoveAll(ctx, missing), nil},
		{h.Rename(ctx, missing, dir+"/new"), fs.ErrNotExist},
		{h.Rename(ctx, file, missing+"/f"), fs.ErrNotExist},
		{h.Rename(ctx, file, dir+"/other"), fs.ErrExist},
		{h.Replace(ctx, file, dir+"/other"), nil},
		{h.Chmod(ctx, missing, 0o600), fs.ErrNotExist},
		{h.SetReplication(ctx, missing, 2), fs.ErrNotExist},
		{h.SetQuota(ctx, folder, hdfs.Quota{Space: 1 << 30}), fs.ErrInvalid},
		{open.Close(), nil},
		{open.Close(), fs.ErrClosed},
	} {
		if !errors.Is(tc[0], tc[1]) {
			t.Errorf("case %d: got %v, want %v", i, tc[0], tc[1])
		}
	}
	if !c.Kerberized(t) {
		t.Setenv("HADOOP_USER_NAME", "nobody")
		if _, err := c.HDFS(t).Open(ctx, dir+"/other"); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("as another user: %v", err)
		}
	}
}

func TestHDFSAttributes(t *testing.T) {
	c := Plain(t)
	ctx, h, name := t.Context(), c.HDFS(t, "dfs.blocksize=1m"), c.Scratch(t)+"/f"
	data, when := randomBytes(1, 2*megabyte+9), time.UnixMilli(1234567890123)
	check(t, h.WriteFile(ctx, name, data, 0o666))
	for info, err := range h.ListBlocks(ctx, name) {
		check(t, err)
		if b := info.Blocks(); len(b) != 3 || b[2].Offset != 2*megabyte || b[2].Length != 9 || len(b[0].Hosts) == 0 {
			t.Errorf("blocks: %+v", b)
		}
	}
	check(t, h.Truncate(ctx, name, megabyte+3))
	if !slices.Equal(must(h.ReadFile(ctx, name))(t), data[:megabyte+3]) {
		t.Error("wrong contents after truncating")
	}
	check(t, h.Chtimes(ctx, name, time.Time{}, when))
	check(t, h.SetReplication(ctx, name, 2))
	if i := must(h.Stat(ctx, name))(t); !i.ModTime().Equal(when) || i.Replication() != 2 || i.Mode() != 0o644 ||
		i.Owner() != h.User() {
		t.Errorf("%v, %d replicas, %v, %s", i.ModTime(), i.Replication(), i.Mode(), i.Owner())
	}
}

func TestHDFSPagedListing(t *testing.T) {
	c := Plain(t)
	h, dir := c.HDFS(t), c.Scratch(t)
	const entries = 1010 // dfs.ls.limit is 1000
	var group errgroup.Group
	group.SetLimit(32)
	for i := range entries {
		group.Go(func() error { return h.MkdirAll(t.Context(), fmt.Sprintf("%s/%04d", dir, i), 0o755) })
	}
	check(t, group.Wait())
	infos := must(h.ReadDir(t.Context(), dir))(t)
	if len(infos) != entries || infos[entries-1].Name() != "1009" {
		t.Errorf("%d entries", len(infos))
	}
}

func TestHDFSRefusesFallbackToSimple(t *testing.T) {
	c := Plain(t)
	if c.Kerberized(t) {
		t.Skip("needs a cluster without Kerberos")
	}
	// As a container's tokens would, this one lets the client start without a ticket.
	t.Setenv("HADOOP_TOKEN", auth.URLString(&security.Token{
		Identifier: []byte("\x00\x03ann"),
		Kind:       auth.KindHDFS,
		Service:    "elsewhere:1",
	}))
	const kerberos, fallback = "hadoop.security.authentication=kerberos", "ipc.client.fallback-to-simple-auth-allowed"
	if _, err := c.HDFS(t, kerberos).Stat(t.Context(), "/"); err == nil || !strings.Contains(err.Error(), fallback) {
		t.Errorf("by default: %v", err)
	}
	must(c.HDFS(t, kerberos, fallback+"=true").Stat(t.Context(), "/"))(t)
}
