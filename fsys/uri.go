package fsys

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// A uri is a name in Hadoop's Path syntax. Package net/url cannot parse it:
// percent signs, spaces, ? and # are ordinary characters here.
type uri struct{ scheme, authority, path string }

// A scheme needs a slash after its colon, so that "a:b.txt" is a file, and two
// letters, so that "C:/x" is one too.
var uriPrefix = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]+):(?://([^/]*)|/)`)

// A secret key may hold slashes, so it need not end within the authority.
var bucketWithKeys = regexp.MustCompile(`^((?i)s3a?)://[^/]*:.*@`)

func parse(name string) uri {
	if filepath.VolumeName(name) != "" { // Windows only
		return uri{scheme: "file", path: "/" + filepath.ToSlash(name)}
	}
	m := uriPrefix.FindStringSubmatch(name)
	if m == nil {
		return uri{path: name}
	}
	return uri{strings.ToLower(m[1]), m[2], "/" + strings.TrimLeft(name[len(m[0]):], "/")}
}

func (u uri) String() string {
	switch {
	case u.scheme == "":
		return u.path
	case u.authority == "":
		return u.scheme + ":" + u.path
	}
	return u.scheme + "://" + u.authority + u.path
}

func (u uri) at(path string) uri {
	u.path = path
	return u
}

// Join appends path elements to a name. Unlike [path.Join], it keeps a URI's
// double slash.
func Join(name string, elem ...string) string {
	u := parse(name)
	return u.at(path.Join(u.path, path.Join(elem...))).String()
}

// Dir returns the name of the folder that holds name.
func Dir(name string) string {
	u := parse(name)
	return u.at(path.Dir(path.Clean(u.path))).String()
}

// Split cuts a name into its scheme and authority, which may be empty, and its
// path.
func Split(name string) (scheme, authority, path string) {
	u := parse(name)
	return u.scheme, u.authority, u.path
}
