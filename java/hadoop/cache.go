package hadoop

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/java"
)

const cacheKey = "mapreduce.job.cache.files"

// AddCacheFile adds a URI to the distributed cache.
func AddCacheFile(c *conf.Config, uri string) { SetCacheFiles(c, append(c.Strings(cacheKey), uri)) }

// SetCacheFiles replaces the files in the distributed cache.
func SetCacheFiles(c *conf.Config, uris []string) { c.Set(cacheKey, strings.Join(uris, ",")) }

// AddCacheArchive adds an archive to the distributed cache.
func AddCacheArchive(c *conf.Config, uri string) {
	const key = "mapreduce.job.cache.archives"
	c.Set(key, strings.Join(append(c.Strings(key), uri), ","))
}

// CacheFiles returns the URIs in the distributed cache, or nil.
func CacheFiles(c *conf.Config) []string { return c.Strings(cacheKey) }

// LocalCacheFiles returns a task's own copies of the [CacheFiles], or nil.
func LocalCacheFiles(c *conf.Config) (paths []string) {
	for _, uri := range CacheFiles(c) {
		link := cmp.Or(java.OrZero(URIFragment(uri)), Name(URIPath(uri)))
		paths = append(paths, filepath.Join(java.Must(os.Getwd()), link))
	}
	return paths
}
