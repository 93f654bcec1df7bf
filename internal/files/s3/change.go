package s3

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/encrypt"
	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/internal/base/paths"
)

// parallel is how many requests one operation has on their way.
const parallel = 32

// Each calls f for all items, as many at a time as suits a store, until one fails.
func Each[T any](ctx context.Context, items []T, f func(context.Context, T) error) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(parallel)
	for _, item := range items {
		g.Go(func() error { return f(ctx, item) })
	}
	return g.Wait()
}

// MkdirAll implements fsys.FS.
func (b *Bucket) MkdirAll(ctx context.Context, name string) error {
	if err := b.CheckFolder(ctx, name); err != nil {
		return err
	}
	if held, err := b.holdsKeys(ctx, name); held || err != nil {
		return err
	}
	return b.Keep(ctx, name)
}

// CheckFolder fails if an object has the path of a folder, or of one above it. A store
// would take keys below that, which readers then pass over.
func (b *Bucket) CheckFolder(ctx context.Context, dir string) error {
	for ; dir != "/"; dir = path.Dir(dir) {
		switch _, err := b.Head(ctx, dir); {
		case err == nil:
			return b.fail("mkdir", dir, syscall.ENOTDIR)
		case errors.Is(err, fs.ErrPermission): // the keys may be good only for a folder further down
			return nil
		case !errors.Is(err, fs.ErrNotExist):
			return err
		}
	}
	return nil
}

// Keep writes a folder's marker, so that it exists even if it is empty.
func (b *Bucket) Keep(ctx context.Context, dir string) error {
	if dir == "/" {
		return nil
	}
	_, err := b.PutIf(ctx, dir+"/", nil, Always)
	return err
}

// at returns the object at a path and all those below it.
func (b *Bucket) at(ctx context.Context, name string) ([]Object, error) {
	objects, err := b.Tree(ctx, name)
	if err != nil {
		return nil, err
	}
	self, err := b.Head(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return objects, nil
	}
	return append(objects, self), err
}

// Paths returns the objects' paths.
func Paths(objects []Object) []string {
	paths := make([]string, len(objects))
	for i, o := range objects {
		paths[i] = o.Path
	}
	return paths
}

// RemoveAll implements fsys.FS.
func (b *Bucket) RemoveAll(ctx context.Context, name string) error {
	if s := b.stageOf(ctx, name); s != nil {
		s.cut(name)
	}
	objects, err := b.at(ctx, name)
	if err != nil {
		return err
	}
	return b.Remove(ctx, Paths(objects)...)
}

// Remove deletes objects, and first aborts the uploads of those that are notes.
func (b *Bucket) Remove(ctx context.Context, paths ...string) error {
	notes := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !IsNote(name) })
	if err := Each(ctx, notes, b.abortNoted); err != nil {
		return err
	}
	return b.Delete(ctx, paths...)
}

// deleteBatch is the most keys that one request may delete.
const deleteBatch = 1000

// Delete deletes objects. One that is missing is no error.
func (b *Bucket) Delete(ctx context.Context, paths ...string) error {
	var files, markers []string
	for _, name := range paths {
		if strings.HasSuffix(name, "/") {
			markers = append(markers, name)
		} else {
			files = append(files, name)
		}
	}
	// SeaweedFS keeps the marker of a folder that is not empty, so they go last, the deepest first.
	slices.Sort(markers)
	slices.Reverse(markers)
	for _, group := range [][]string{files, markers} {
		for batch := range slices.Chunk(group, deleteBatch) {
			if err := b.retry(ctx, func(c *client) error { return b.deleteBatch(ctx, c, batch) }); err != nil {
				return b.fail("remove", batch[0], err)
			}
		}
	}
	return nil
}

func (b *Bucket) deleteBatch(ctx context.Context, c *client, paths []string) error {
	if len(paths) == 1 {
		return c.RemoveObject(ctx, b.name, keyOf(paths[0]), minio.RemoveObjectOptions{})
	}
	objects := make([]minio.ObjectInfo, len(paths))
	for i, name := range paths {
		objects[i].Key = keyOf(name)
	}
	results, err := c.RemoveObjectsWithIter(ctx, b.name, slices.Values(objects), minio.RemoveObjectsOptions{})
	if err != nil {
		return err
	}
	for result := range results {
		if result.Err != nil {
			return result.Err
		}
	}
	return ctx.Err() // the library then stops as if it were through
}

// Rename implements fsys.FS as far as a store can: it copies all, and then deletes the originals.
func (b *Bucket) Rename(ctx context.Context, from, to string) error {
	if err := b.refuseStaged(ctx, "rename", from); err != nil {
		return err
	}
	objects, err := b.at(ctx, from)
	switch {
	case err != nil:
		return err
	case len(objects) == 0:
		return b.fail("rename", from, fs.ErrNotExist)
	case paths.Within(to, from) && to != from:
		return b.fail("rename", from, errors.New("a folder cannot move into itself"))
	}
	if _, err := b.Stat(ctx, to); err == nil {
		return b.fail("rename to", to, fs.ErrExist)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := b.CheckFolder(ctx, path.Dir(to)); err != nil {
		return err
	}
	err = Each(ctx, objects, func(ctx context.Context, o Object) error {
		target := to + strings.TrimPrefix(o.Path, from)
		switch {
		case o.IsDir():
			return b.Keep(ctx, strings.TrimSuffix(target, "/"))
		case IsNote(o.Path):
			return nil
		}
		return b.copy(ctx, o, target, nil)
	})
	if err != nil {
		return err
	}
	return b.Remove(ctx, Paths(objects)...)
}

// copyPart is the most that one request copies. S3 allows 5 GB, and is silent meanwhile.
const copyPart = 1 << 30

// AddMetadata changes an object's metadata, for which the store must copy it onto itself.
func (b *Bucket) AddMetadata(ctx context.Context, o Object, metadata map[string]string) error {
	return b.copy(ctx, o, o.Path, metadata)
}

// copy has the store copy an object, with its own metadata and more.
func (b *Bucket) copy(ctx context.Context, o Object, to string, more map[string]string) error {
	options := b.template
	if more != nil || o.Size > copyPart {
		described, err := b.Head(ctx, o.Path)
		if err != nil {
			return err
		}
		metadata := map[string]string{}
		maps.Copy(metadata, described.Metadata)
		maps.Copy(metadata, more)
		delete(metadata, markName)
		if o.Size > copyPart {
			return b.copyLarge(ctx, o, to, metadata)
		}
		options = b.putOptions(rand.Text(), metadata)
		options.ContentType = described.contentType
		options.UserMetadata["X-Amz-Metadata-Directive"] = "REPLACE"
	}
	headers := b.copyHeaders(o)
	for name, values := range options.Header() {
		headers[name] = values[0]
	}
	err := b.retry(ctx, func(c *client) error {
		made, err := c.CopyObject(ctx, b.name, keyOf(o.Path), b.name, keyOf(to), headers,
			minio.CopySrcOptions{}, minio.PutObjectOptions{})
		return checkCopy(made.ETag, err)
	})
	return b.fail("copy", o.Path, err)
}

func (b *Bucket) copyLarge(ctx context.Context, o Object, to string, metadata map[string]string) error {
	u, err := b.Begin(ctx, Upload{Path: to}, metadata)
	if err != nil {
		return err
	}
	if err = b.copyParts(ctx, o, u); err == nil {
		err = b.Complete(ctx, u, false)
	}
	if err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTime)
		defer cancel()
		_ = b.Abort(ctx, u) // err is the news
	}
	return err
}

// copyParts makes an object the whole of an upload.
func (b *Bucket) copyParts(ctx context.Context, o Object, u *Upload) error {
	u.Size = o.Size
	if o.Size == 0 { // no range can name it
		etag, err := b.PutPart(ctx, u, 1, nil)
		u.Parts = []string{etag}
		return err
	}
	for start := int64(0); start < o.Size; start += copyPart {
		var part minio.CompletePart
		err := b.retry(ctx, func(c *client) (err error) {
			part, err = c.CopyObjectPart(ctx, b.name, keyOf(o.Path), b.name, keyOf(u.Path), u.ID, len(u.Parts)+1,
				start, min(copyPart, o.Size-start), b.copyHeaders(o))
			return checkCopy(part.ETag, err)
		})
		if err != nil {
			return b.fail("copy", o.Path, err)
		}
		u.Parts = append(u.Parts, strings.Trim(part.ETag, `"`))
	}
	return nil
}

func (b *Bucket) copyHeaders(o Object) map[string]string {
	h := http.Header{}
	// When SeaweedFS copies, it does not know an object that came in parts by the ETag that it lists.
	if inParts := strings.Contains(o.ETag, "-"); !inParts || !b.seaweed.Load() {
		h.Set("X-Amz-Copy-Source-If-Match", `"`+o.ETag+`"`)
	}
	if key := b.customerKey(); key != nil {
		key.Marshal(h)
		encrypt.SSECopy(key).Marshal(h)
	}
	headers := map[string]string{}
	for name, values := range h {
		headers[name] = values[0]
	}
	return headers
}

// checkCopy notices a copy that failed after its status 200 was sent, which the library takes for success.
func checkCopy(etag string, err error) error {
	if err == nil && etag == "" {
		return minio.ErrorResponse{Code: "InternalError", Message: "the copy failed part of the way"}
	}
	return err
}
