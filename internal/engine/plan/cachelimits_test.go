package plan

import (
	"strconv"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
)

func TestCacheLimits(t *testing.T) {
	ns, dir := fsys.New(nil), t.TempDir()
	for name, size := range map[string]int{"a": 1 << 20, "folder/b": 2 << 20, "folder/deep/c": 1} {
		if err := ns.WriteFile(t.Context(), fsys.Join(dir, name), make([]byte, size)); err != nil {
			t.Fatal(err)
		}
	}
	for limit, enough := range map[string]int{"max-resources": 3, "max-resources-mb": 4, "max-single-resource-mb": 2} {
		for _, n := range []int{enough, enough - 1} {
			c, key := conf.New(), "mapreduce.job.cache.limit."+limit
			c.Set("tmpfiles", dir+"/a,"+dir+"/folder")
			c.Set(key, strconv.Itoa(n))
			_, err := ReadCache(t.Context(), c, ns)
			if (err == nil) != (n == enough) || err != nil && !strings.Contains(err.Error(), key+",") {
				t.Errorf("%s=%d: %v", limit, n, err)
			}
		}
	}
}
