package s3

import (
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"iter"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/encrypt"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
)

// An Object describes one key.
type Object struct {
	Path     string // ends in a slash for a folder or its marker
	Size     int64
	ModTime  time.Time
	ETag     string
	MD5      string            // from Head only, in hexadecimal, where the ETag is known to be that
	Metadata map[string]string // from Head only, with names such as Gomr-Mark

	contentType string
}

// IsDir reports whether o stands for a folder.
func (o Object) IsDir() bool { return strings.HasSuffix(o.Path, "/") }

// CheckPath refuses a key such as a//b or a/../b, which a clean path would mistake for another.
func (o Object) CheckPath() error {
	if name := strings.TrimSuffix(o.Path, "/"); name == "/" || name != "" && name != path.Clean(name) {
		return fmt.Errorf("the key %q cannot be a file's path: rename or remove it with the store's own tools", keyOf(o.Path))
	}
	return nil
}

func objectOf(o minio.ObjectInfo) Object {
	// A listing may give milliseconds, and a header never does.
	modified := o.LastModified.Truncate(time.Second)
	return Object{Path: "/" + o.Key, Size: o.Size, ModTime: modified, ETag: o.ETag, Metadata: o.UserMetadata}
}

func (b *Bucket) info(o Object) fsys.Info {
	if o.IsDir() {
		return fsys.Info{Path: path.Clean(o.Path), IsDir: true, ModTime: o.ModTime}
	}
	id := fnv.New64a()
	id.Write([]byte(o.ETag))
	blockSize := settings.S3BlockSize.Get(b.conf)
	return fsys.Info{Path: o.Path, Size: o.Size, ModTime: o.ModTime, ID: id.Sum64(), BlockSize: blockSize}
}

// Head describes an object.
func (b *Bucket) Head(ctx context.Context, name string) (Object, error) {
	if name == "/" {
		return Object{}, b.fail("stat", name, fs.ErrNotExist)
	}
	var found minio.ObjectInfo
	options := minio.StatObjectOptions{ServerSideEncryption: b.customerKey()}
	err := b.retry(ctx, func(c *client) (err error) {
		found, err = c.StatObject(ctx, b.name, keyOf(name), options)
		if status := minio.ToErrorResponse(err).StatusCode; status/100 == 3 ||
			status/100 == 4 && status != http.StatusNotFound {
			// The answer to a HEAD has no body to say why, and that to a GET has.
			body, _, _, getErr := c.GetObject(ctx, b.name, keyOf(name), options)
			if getErr != nil {
				return getErr
			}
			body.Close()
		}
		return err
	})
	if err == nil && found.Size == 0 && isFolderType(found.ContentType) { // SeaweedFS answers for a folder too
		err = fs.ErrNotExist
	}
	o := objectOf(found)
	o.contentType = found.ContentType
	encryption := found.Metadata.Get(encrypt.SseGenericHeader)
	if len(o.ETag) == 2*md5.Size && b.customerKey() == nil && (encryption == "" || encryption == "AES256") {
		o.MD5 = o.ETag // that of an upload in parts is longer
	}
	return o, b.fail("stat", name, err)
}

func isFolderType(contentType string) bool { return contentType == "httpd/unix-directory" }

// pageSize is the most keys that S3 gives for one request.
var pageSize = 1000

// keysFrom yields what begins with a prefix, a page at a time. Unless deep, a folder
// stands for all that it holds.
func (b *Bucket) keysFrom(ctx context.Context, prefix string, deep bool, page int) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		// A page that failed cannot be asked for again alone, so a deep listing goes on after its
		// last key. The pages of a shallow one are not in order, so it starts again and skips.
		options := minio.ListObjectsOptions{Prefix: prefix, Recursive: deep, MaxKeys: page, FetchOwner: new(false)}
		seen := map[string]bool{}
		for more := true; more; {
			more = false
			err := b.retry(ctx, func(c *client) error {
				progressed := false
				for o := range c.ListObjectsIter(ctx, b.name, options) {
					switch {
					case o.Err != nil && progressed: // a long listing may fail more often than one request
						more = true
						return nil
					case o.Err != nil:
						return o.Err
					case seen[o.Key]:
						continue
					case deep:
						options.StartAfter = o.Key
					default:
						seen[o.Key] = true
					}
					progressed = true
					if !yield(objectOf(o), nil) {
						return nil
					}
				}
				if ctx.Err() != nil { // the library then ends the listing as if it were complete
					return ctx.Err()
				}
				return nil
			})
			if err != nil {
				yield(Object{}, b.fail("list", "/"+prefix, err))
				return
			}
		}
	}
}

// Tree returns the objects below a folder, at any depth, markers included.
func (b *Bucket) Tree(ctx context.Context, dir string) ([]Object, error) {
	return collect(b.keysFrom(ctx, prefixOf(dir), true, pageSize))
}

func collect(objects iter.Seq2[Object, error]) ([]Object, error) {
	var all []Object
	for o, err := range objects {
		if err != nil {
			return nil, err
		}
		all = append(all, o)
	}
	return all, nil
}

// Stat implements fsys.FS.
func (b *Bucket) Stat(ctx context.Context, name string) (fsys.Info, error) {
	if s := b.keptSnapshot(ctx, name); s != nil {
		return s.Stat(ctx, name)
	}
	o, err := b.Head(ctx, name)
	if !errors.Is(err, fs.ErrNotExist) {
		return b.info(o), err
	}
	isDir, listErr := b.holdsKeys(ctx, name)
	switch {
	case listErr != nil:
		return fsys.Info{}, listErr
	case isDir || name == "/":
		return fsys.Info{Path: name, IsDir: true}, nil
	}
	return fsys.Info{}, err
}

func (b *Bucket) holdsKeys(ctx context.Context, dir string) (bool, error) {
	for _, err := range b.keysFrom(ctx, prefixOf(dir), true, 1) {
		return err == nil, err
	}
	return false, nil
}

// List implements fsys.FS.
func (b *Bucket) List(ctx context.Context, name string) ([]fsys.Info, error) {
	if s := b.keptSnapshot(ctx, name); s != nil {
		return s.List(ctx, name)
	}
	objects, err := collect(b.keysFrom(ctx, prefixOf(name), false, pageSize))
	if err == nil && b.seaweed.Load() {
		objects, err = b.withoutEmptied(ctx, objects)
	}
	if err != nil {
		return nil, err
	}
	if len(objects) == 0 {
		self, err := b.Stat(ctx, name)
		if err != nil || self.IsDir {
			return nil, err
		}
		return []fsys.Info{self}, nil
	}
	var infos []fsys.Info
	for _, o := range objects {
		if err := o.CheckPath(); err != nil {
			return nil, b.fail("list", name, err)
		}
		if keyOf(o.Path) != prefixOf(name) {
			infos = append(infos, b.info(o))
		}
	}
	sortByName(infos)
	return infos, nil
}

// withoutEmptied drops the folders whose last key has gone, which SeaweedFS goes on listing for a while.
func (b *Bucket) withoutEmptied(ctx context.Context, objects []Object) ([]Object, error) {
	var emptied sync.Map
	err := Each(ctx, objects, func(ctx context.Context, o Object) error {
		if !o.IsDir() {
			return nil
		}
		held, err := b.holdsKeys(ctx, o.Path)
		if !held {
			emptied.Store(o.Path, true)
		}
		return err
	})
	return slices.DeleteFunc(objects, func(o Object) bool {
		_, gone := emptied.Load(o.Path)
		return gone
	}), err
}

func sortByName(infos []fsys.Info) {
	slices.SortStableFunc(infos, func(a, b fsys.Info) int { return strings.Compare(a.Path, b.Path) })
}
