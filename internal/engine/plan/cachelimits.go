package plan

import (
	"context"
	"fmt"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
)

// checkCacheLimits counts the files in folders too, as Hadoop's JobResourceUploader does.
func checkCacheLimits(ctx context.Context, c *conf.Config, ns *fsys.Namespace, cache []CacheFile) error {
	maxFiles := settings.MaxCacheFiles.Get(c)
	maxTotal := int64(settings.MaxCacheMB.Get(c)) << 20
	maxSize := int64(settings.MaxCacheFileMB.Get(c)) << 20
	if maxFiles <= 0 && maxTotal <= 0 && maxSize <= 0 {
		return nil
	}
	var pending []fsys.Info
	for _, f := range cache {
		info, err := ns.Stat(ctx, f.URI)
		if err != nil {
			return err
		}
		pending = append(pending, info)
	}
	files, total := 0, int64(0)
	for ; len(pending) > 0; pending = pending[1:] {
		f := pending[0]
		if f.IsDir {
			entries, err := ns.List(ctx, f.Path)
			if err != nil {
				return err
			}
			pending = append(pending, entries...)
			continue
		}
		files++
		total += f.Size
		var passed *settings.Setting[int]
		switch {
		case maxFiles > 0 && files > maxFiles:
			passed = settings.MaxCacheFiles
		case maxSize > 0 && f.Size > maxSize:
			passed = settings.MaxCacheFileMB
		case maxTotal > 0 && total > maxTotal:
			passed = settings.MaxCacheMB
		default:
			continue
		}
		return fmt.Errorf("cache file %s, of %d bytes, takes the job past %s, which is %d: ship less, or read it from HDFS",
			f.Path, f.Size, passed.Key, passed.Get(c))
	}
	return nil
}
