// Package mount joins a cluster's file systems to package fsys. Importing it
// registers their URI schemes.
package mount

import (
	"context"
	"io"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/hdfs"
)

func init() {
	fsys.Register("hdfs", func(_ context.Context, c *conf.Config, authority string) (fsys.FS, error) {
		client, err := hdfs.New(c, authority)
		if err != nil {
			return nil, err
		}
		return hdfsFS{client}, nil
	})
}

// HDFS returns the client of the HDFS that holds name, and name's path there.
// The client is nil if name is on some other file system. It belongs to ns.
func HDFS(ctx context.Context, ns *fsys.Namespace, name string) (*hdfs.Client, string, error) {
	f, path, err := ns.Resolve(ctx, name)
	if h, ok := f.(hdfsFS); ok {
		return h.Client, path, nil
	}
	return nil, path, err
}

// Tokens returns the delegation tokens of every file system that ns has used.
func Tokens(ctx context.Context, ns *fsys.Namespace, renewer string) ([]hdfs.Token, error) {
	var all []hdfs.Token
	for _, root := range ns.Mounted() {
		f, _, err := ns.Resolve(ctx, root)
		if err != nil {
			return nil, err
		}
		if issuer, ok := f.(interface {
			DelegationTokens(context.Context, string) ([]hdfs.Token, error)
		}); ok {
			tokens, err := issuer.DelegationTokens(ctx, renewer)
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
	i := fsys.Info{Path: fi.Path(), Size: fi.Size(), IsDir: fi.IsDir(), ModTime: fi.ModTime(), BlockSize: fi.BlockSize()}
	for _, b := range fi.Blocks() {
		i.Blocks = append(i.Blocks, fsys.Block{Offset: b.Offset, Length: b.Length, Hosts: b.Hosts})
	}
	return i
}
