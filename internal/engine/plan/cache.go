package plan

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
)

// ReadCache returns the distributed cache that a configuration asks for, by
// -files and -archives or by Hadoop's properties. Each entry is a
// percent-encoded URI, with its link as the fragment.
func ReadCache(ctx context.Context, c *conf.Config, ns *fsys.Namespace) ([]CacheFile, error) {
	var files []CacheFile
	for _, list := range [][2]string{
		{"mapreduce.job.cache.files", "tmpfiles"},
		{"mapreduce.job.cache.archives", "tmparchives"},
	} {
		var uris []string
		for _, entry := range append(c.Strings(list[0]), c.Strings(list[1])...) {
			f, err := ParseCacheFile(ctx, ns, entry)
			if err != nil {
				return nil, err
			}
			f.Archive = list[1] == "tmparchives"
			if slices.Contains(files, f) {
				continue
			}
			if i := slices.IndexFunc(files, func(other CacheFile) bool { return other.Link == f.Link }); i >= 0 {
				return nil, fmt.Errorf("cache files %s and %s are both called %s: rename one by adding #name",
					files[i].URI, f.URI, f.Link)
			}
			files, uris = append(files, f), append(uris, entry)
		}
		if len(uris) > 0 { // where Hadoop's tasks look for them
			c.Set(list[0], strings.Join(uris, ","))
		}
	}
	return files, checkCacheLimits(ctx, c, ns, files)
}

// ParseCacheFile reads one entry of a cache list, and checks that the file exists.
func ParseCacheFile(ctx context.Context, ns *fsys.Namespace, entry string) (CacheFile, error) {
	name, link, _ := strings.Cut(entry, "#")
	name, err := url.PathUnescape(name)
	if err == nil {
		link, err = url.PathUnescape(link)
	}
	var f CacheFile
	if err == nil {
		f, err = NewCacheFile(ctx, ns, name, link)
	}
	if err != nil {
		return f, fmt.Errorf("cache file %s: %w", entry, err)
	}
	return f, nil
}

// NewCacheFile checks a file and its link, which is by default its base name.
func NewCacheFile(ctx context.Context, ns *fsys.Namespace, name, link string) (CacheFile, error) {
	info, err := ns.Stat(ctx, name)
	if err != nil {
		return CacheFile{}, err
	}
	// The NodeManager puts a link's name into a shell script, unescaped.
	link = cmp.Or(link, info.Name())
	if strings.ContainsAny(link, "\"$`\\\n") || path.IsAbs(link) || path.Clean(link) != link || link == "." ||
		strings.HasPrefix(link, "..") {
		return CacheFile{}, fmt.Errorf("%q cannot be a name in a task's folder: give the file a plain one by adding #name",
			link)
	}
	return CacheFile{URI: info.Path, Link: link}, nil
}
