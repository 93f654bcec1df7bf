package yarn

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/base/errkind"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/viewfs"
	"github.com/gomr-project/gomr/yarn/internal/tfile"
)

// eachAggregatedLog reads the TFiles that the nodes have uploaded to HDFS.
// Logs in another format or place come through the history server.
func (c *Client) eachAggregatedLog(
	ctx context.Context, id ApplicationID, user string, f LogFilter, visit func(Log) error,
) error {
	visited := false
	err := c.eachUploadedLog(ctx, id, user, f, func(l Log) error {
		visited = true
		return visit(l)
	})
	if visited || !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, tfile.ErrFormat) {
		return err
	}
	logs, historyErr := c.list(ctx, c.historyAPI()+"/aggregatedlogs?appid="+id.String(), "AGGREGATED")
	if historyErr != nil {
		return err
	}
	return c.visitListed(ctx, logs, f, func(id ContainerID) string {
		return c.historyAPI() + "/containerlogs/" + id.String()
	}, visit)
}

func (c *Client) eachUploadedLog(
	ctx context.Context, id ApplicationID, user string, f LogFilter, visit func(Log) error,
) error {
	own := settings.TFileLogDir.Key
	root := c.conf.Get(own, settings.LogDir.Get(c.conf))
	suffix := settings.LogDirSuffix.Get(c.conf)
	named := c.conf.Get(own+"-suffix", suffix+"-tfile")
	files, home, err := c.openHDFS(ctx, fsys.Join(strings.TrimSpace(root), user))
	if err != nil {
		return err
	}
	defer files.Close()

	// Hadoop 3.3, 3.2 and 2
	for _, dir := range []string{fmt.Sprintf("bucket-%s/%04d", named, id.ID%10000), named, suffix} {
		uploads, err := files.ReadDir(ctx, path.Join(home, dir, id.String()))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		for _, upload := range uploads {
			if err == nil && !strings.HasSuffix(upload.Name(), ".tmp") {
				err = visitUpload(ctx, files, upload, f, visit)
			}
		}
		return err
	}
	return errkind.Errorf(fs.ErrNotExist, "%v has no aggregated logs under %s", id, files.URI()+home)
}

// openHDFS returns the file system that holds a folder, and its path there.
func (c *Client) openHDFS(ctx context.Context, uri string) (*hdfs.Client, string, error) {
	scheme, authority, dir := fsys.Split(uri)
	if scheme == "" {
		scheme, authority, _ = fsys.Split(settings.DefaultFS.Get(c.conf))
	}
	if scheme == "viewfs" {
		table, err := viewfs.Open(ctx, c.conf, authority)
		if err != nil {
			return nil, "", err
		}
		target, _ := table.(*viewfs.FS).Target(dir)
		scheme, authority, dir = fsys.Split(target)
	}
	if scheme != "hdfs" {
		return nil, "", errkind.Errorf(fs.ErrNotExist, "the aggregated logs in %s are not on HDFS", uri)
	}
	files, err := hdfs.New(c.conf, authority)
	return files, dir, err
}

// visitUpload reads one node's file, named host_port. Each key is a container's
// id, and its value repeats a name, a length in decimal, and that many bytes.
func visitUpload(
	ctx context.Context, files *hdfs.Client, info *hdfs.FileInfo, f LogFilter, visit func(Log) error,
) error {
	file, err := files.Open(ctx, info.Path())
	if err != nil {
		return err
	}
	defer file.Close()
	host, rest, _ := strings.Cut(info.Name(), "_")
	port, _, _ := strings.Cut(rest, "_") // a rolled file also has a time
	for record, err := range tfile.Records(file, file.Size()) {
		if err != nil {
			return fmt.Errorf("%s: %w", info.Path(), err)
		}
		id, err := ParseContainerID(string(record.Key[min(2, len(record.Key)):]))
		if err != nil {
			continue // the file's version, owner or ACL
		}
		for {
			l := Log{Container: id, Node: host + ":" + port}
			if l.Name, l.Size, err = readLogHeader(record.Value); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return fmt.Errorf("%s: %w", info.Path(), err)
			}
			content := &io.LimitedReader{R: record.Value, N: l.Size}
			l.Reader = content
			if f.matches(id, l.Name) {
				if _, err := io.CopyN(io.Discard, content, l.Size-tailOf(l.Size, f.Tail)); err != nil {
					return err
				}
				if err := visit(l); err != nil {
					return err
				}
			}
			if _, err := io.Copy(io.Discard, content); err != nil {
				return err
			}
		}
	}
	return nil
}

func readLogHeader(r io.Reader) (name string, size int64, err error) {
	var fields [2]string
	for i := range fields {
		var n uint16
		if err := binary.Read(r, binary.BigEndian, &n); err != nil {
			return "", 0, err
		}
		text := make([]byte, n)
		if _, err := io.ReadFull(r, text); err != nil {
			return "", 0, err
		}
		fields[i] = string(text)
	}
	size, err = strconv.ParseInt(fields[1], 10, 64)
	return fields[0], size, err
}
