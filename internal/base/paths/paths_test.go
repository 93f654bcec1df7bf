package paths

import "testing"

func TestWithin(t *testing.T) {
	for _, c := range []struct {
		name, dir string
		want      bool
	}{
		{"/a", "/a", true},
		{"/a/b", "/a", true},
		{"/ab", "/a", false},
		{"/a", "/a/b", false},
		{"/a", "/", true},
		{"hdfs://nn/a", "hdfs://nn/", true},
		{"hdfs://nn2/a", "hdfs://nn/", false},
	} {
		if got := Within(c.name, c.dir); got != c.want {
			t.Errorf("Within(%q, %q) = %v", c.name, c.dir, got)
		}
	}
}
