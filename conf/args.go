package conf

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var genericOptions = []string{"D", "conf", "fs", "jt", "files", "archives", "libjars", "tokenCacheFile"}

// ParseArgs applies Hadoop's generic options at the start of args, and returns
// the arguments from the first other one on, or those after "--".
//
//	-D key=value          set a property; overrides every file
//	-conf file            add a file
//	-fs uri               set fs.defaultFS
//	-jt host:port|local   name the ResourceManager, or run on this machine
//	-files a,b#link       set tmpfiles
//	-archives a,b#link    set tmparchives
//	-libjars a,dir/*      set tmpjars
//	-tokenCacheFile file  set mapreduce.job.credentials.binary
//
// Only -D and -conf may be repeated: of the others the first counts. Local
// files must exist, and are recorded as absolute file: URIs, percent-encoded.
func (c *Config) ParseArgs(args []string) (rest []string, err error) {
	given, rest, err := scanOptions(args)
	if err != nil {
		return nil, err
	}
	if v := given["fs"]; v != nil {
		c.Set("fs.defaultFS", fileSystemURI(v[0]))
	}
	if v := given["jt"]; v != nil {
		if strings.EqualFold(v[0], "local") {
			c.Set("mapreduce.framework.name", "local")
		}
		c.Set("yarn.resourcemanager.address", v[0])
	}
	for _, path := range given["conf"] {
		if err := c.AddFile(localPath(path)); err != nil {
			return nil, fmt.Errorf("-conf: %w", err)
		}
	}
	for _, setting := range given["D"] {
		if key, value, ok := strings.Cut(setting, "="); ok {
			c.Set(key, value)
		}
	}
	for _, o := range []struct{ option, key string }{
		{"libjars", "tmpjars"}, {"files", "tmpfiles"}, {"archives", "tmparchives"},
		{"tokenCacheFile", "mapreduce.job.credentials.binary"},
	} {
		if v := given[o.option]; v != nil {
			uris, err := qualifyList(v[0], o.option == "libjars")
			if err != nil {
				return nil, fmt.Errorf("-%s: %w", o.option, err)
			}
			c.Set(o.key, strings.Join(uris, ","))
		}
	}
	return rest, nil
}

// scanOptions collects the values of the leading generic options by name.
func scanOptions(args []string) (given map[string][]string, rest []string, err error) {
	given = map[string][]string{}
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		arg := args[0]
		if arg == "--" {
			return given, args[1:], nil
		}
		name, value, joined := strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
		if len(arg) > 2 && arg[1] == 'D' {
			name, value, joined = "D", arg[2:], true
		}
		if !slices.Contains(genericOptions, name) {
			break
		}
		args = args[1:]
		if !joined {
			if len(args) == 0 {
				return nil, nil, fmt.Errorf("%s needs a value", arg)
			}
			value, args = args[0], args[1:]
		}
		given[name] = append(given[name], value)
	}
	return given, args, nil
}

// fileSystemURI completes the short forms "local" and "host:port".
func fileSystemURI(name string) string {
	switch {
	case name == "local":
		return "file:///"
	case !strings.Contains(name, "/"):
		return "hdfs://" + name
	}
	return name
}

// qualifyList turns a comma-separated list of paths and URIs into URIs.
func qualifyList(list string, jars bool) ([]string, error) {
	var uris []string
	for item := range strings.SplitSeq(strings.TrimRight(list, ","), ",") {
		if item == "" {
			return nil, fmt.Errorf("%q holds an empty file name", list)
		}
		if u, err := url.Parse(item); err == nil && len(u.Scheme) > 1 && u.Scheme != "file" {
			uris = append(uris, item)
			continue
		}
		path, link, _ := strings.Cut(item, "#")
		paths, err := findLocal(localPath(path), jars)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
			uri := (&url.URL{Scheme: "file", Path: path, Fragment: link}).String()
			uris = append(uris, strings.ReplaceAll(uri, ",", "%2C"))
		}
	}
	if uris == nil {
		return nil, fmt.Errorf("%s holds no jar", list)
	}
	return uris, nil
}

// findLocal returns the absolute path of an existing file, or with jars set,
// those of the jars that dir/* stands for.
func findLocal(path string, jars bool) ([]string, error) {
	if dir, ok := strings.CutSuffix(path, "*"); ok && jars {
		dir, err := filepath.Abs(dir)
		if err != nil {
			return nil, err
		}
		entries, err := os.ReadDir(dir)
		var paths []string
		for _, e := range entries {
			if strings.EqualFold(filepath.Ext(e.Name()), ".jar") {
				paths = append(paths, filepath.Join(dir, e.Name()))
			}
		}
		return paths, err
	}
	if _, err := os.Stat(path); err != nil {
		// Hadoop reads the name as a URI, so its users write a space as %20.
		plain, _ := url.PathUnescape(path)
		if _, again := os.Stat(plain); again != nil {
			return nil, err
		}
		path = plain
	}
	path, err := filepath.Abs(path)
	return []string{path}, err
}
