package hadoop

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/java"
)

// Resource is ClassLoader.getResourceAsStream, for the files that a program has embedded in its folder "resources".
// It returns nil if there is none of that name.
func Resource(embedded fs.FS, name string) *java.Reader {
	if embedded == nil || strings.HasPrefix(name, "/") {
		return nil
	}
	data, err := fs.ReadFile(embedded, "resources/"+path.Clean(name))
	if err != nil {
		return nil
	}
	return java.NewReader(bytes.NewReader(data))
}

// ClassResource is Class.getResourceAsStream, for a class whose package is in a folder.
func ClassResource(embedded fs.FS, folder, name string) *java.Reader {
	if rest, absolute := strings.CutPrefix(name, "/"); absolute {
		return Resource(embedded, rest)
	}
	return Resource(embedded, path.Join(folder, name))
}

// AddNamedResource is Configuration.addResource for a name. As on Hadoop's class path, HADOOP_CONF_DIR comes before
// the program's own files, and a file that is in neither is ignored.
func AddNamedResource(c *conf.Config, embedded fs.FS, name string) {
	if dir := os.Getenv("HADOOP_CONF_DIR"); dir != "" && java.Stat(filepath.Join(dir, name)) != nil {
		AddResource(c, filepath.Join(dir, name))
	} else if r := Resource(embedded, name); r != nil {
		ReadResource(c, r)
	}
}

// ReadResource is Configuration.addResource for a stream, which it closes.
func ReadResource(c *conf.Config, r *java.Reader) {
	file := java.Must(os.CreateTemp("", "gomr-resource-*.xml"))
	defer os.Remove(file.Name())
	java.Must(io.Copy(file, r))
	java.Check(file.Close())
	r.Close()
	if err := c.AddFile(file.Name()); err != nil {
		panic(java.NewException("RuntimeException", err.Error()))
	}
}

// RequireClass throws ClassCastException unless a class that reflection makes is the one that is wanted.
func RequireClass(class, want string) {
	if class != want {
		panic(java.NewException("ClassCastException", "class "+class+" cannot be cast to class "+want))
	}
}
