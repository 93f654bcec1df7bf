// Package mount joins a cluster's file systems to package fsys. Importing it
// registers their URI schemes.
package mount

import (
	"context"
	"errors"
	"io"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/base/hook"
	"github.com/gomr-project/gomr/internal/files/s3"
	"github.com/gomr-project/gomr/internal/hadoop/viewfs"
	"github.com/gomr-project/gomr/security"
)

func init() {
	fsys.Register("hdfs", func(_ context.Context, c *conf.Config, authority string) (fsys.FS, error) {
		client, err := hdfs.New(c, authority)
		if err != nil {
			return nil, err
		}
		return hdfsFS{client}, nil
	})
	fsys.Register("viewfs", viewfs.Open)
	for _, scheme := range []string{"s3a", "s3"} {
		fsys.Register("default "+scheme, func(ctx context.Context, c *conf.Config, bucket string) (fsys.FS, error) {
			b, err := s3.Open(ctx, c, scheme, bucket)
			if err != nil {
				return nil, err
			}
			return b, nil
		})
	}
}

// HDFS returns the client of the HDFS that holds name, and name's path there.
// The client is nil if name is on some other file system. It belongs to ns.
func HDFS(ctx context.Context, ns *fsys.Namespace, name string) (*hdfs.Client, string, error) {
	f, path, err := ns.Resolve(ctx, name)
	if table, ok := f.(*viewfs.FS); ok {
		if target, ok := table.Target(path); ok {
			return HDFS(ctx, ns, target)
		}
	}
	if h, ok := f.(hdfsFS); ok {
		return h.Client, path, nil
	}
	return nil, path, err
}

// Tokens returns the delegation tokens of every file system that ns has used.
// For a mount table, those are all that it leads to, as in Hadoop.
func Tokens(ctx context.Context, ns *fsys.Namespace, renewer string) ([]security.Token, error) {
	type issuer interface {
		DelegationTokens(context.Context, string) ([]security.Token, error)
	}
	var all []security.Token
	seen := map[string]bool{}
	for names := hook.Get(ns)(); len(names) > 0; names = names[1:] {
		scheme, authority, _ := fsys.Split(names[0])
		if seen[scheme+"://"+authority] {
			continue
		}
		seen[scheme+"://"+authority] = true
		f, _, err := ns.Resolve(ctx, names[0])
		switch f := f.(type) {
		case nil:
			if !errors.Is(err, errors.ErrUnsupported) { // a table may lead where gomr cannot follow
				return nil, err
			}
		case *viewfs.FS:
			names = append(names, f.Targets()...)
		case issuer:
			tokens, err := f.DelegationTokens(ctx, renewer)
			if err != nil {
				return nil, err
			}
			all = append(all, tokens...)
		}
	}
	return all, nil
}

type hdfsFS struct{ *hdfs.Client }

func (h hdfsFS) WorkDir() string { return h.Home() }

func (h hdfsFS) Open(ctx context.Context, path string) (fsys.File, error) {
	f, err := h.Client.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (h hdfsFS) Create(ctx context.Context, path string) (io.WriteCloser, error) {
	w, err := h.Client.Create(ctx, path)
	if err != nil {
		return nil, err
	}
	return w, nil
}

func (h hdfsFS) MkdirAll(ctx context.Context, path string) error {
	return h.Client.MkdirAll(ctx, path, 0o777)
}

func (h hdfsFS) Stat(ctx context.Context, path string) (fsys.Info, error) {
	fi, err := h.Client.Stat(ctx, path)
	if err != nil {
		return fsys.Info{}, err
	}
	return info(fi), nil
}

func (h hdfsFS) List(ctx context.Context, path string) ([]fsys.Info, error) {
	var infos []fsys.Info
	for fi, err := range h.ListBlocks(ctx, path) {
		if err != nil {
			return nil, err
		}
		infos = append(infos, info(fi))
	}
	return infos, nil
}

func info(fi *hdfs.FileInfo) fsys.Info {
	i := fsys.Info{
		Path: fi.Path(), Size: fi.Size(), IsDir: fi.IsDir(), ModTime: fi.ModTime(), ID: fi.ID(),
		BlockSize: fi.BlockSize(),
	}
	for _, b := range fi.Blocks() {
		i.Blocks = append(i.Blocks, fsys.Block{Offset: b.Offset, Length: b.Length, Hosts: b.Hosts})
	}
	return i
}
