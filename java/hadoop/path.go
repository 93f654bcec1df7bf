package hadoop

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/java"
)

// cut splits a path after its scheme and authority.
func cut(name string) (root, rest string) {
	scheme, authority, rest := fsys.Split(name)
	if scheme != "" {
		root = scheme + ":"
	}
	if authority != "" {
		root += "//" + authority
	}
	return root, rest
}

// Path is new Path(name), as text: it has no doubled or final slash.
func Path(name string) string {
	if name == "" {
		panic(java.NewException("IllegalArgumentException", "Can not create a Path from an empty string"))
	}
	root, rest := cut(name)
	if rest == "" {
		return root
	}
	return root + path.Clean(rest)
}

// Child is new Path(parent, child).
func Child(parent, child string) string {
	parent = cmp.Or(parent, ".") // as Parent gives it
	root, _ := cut(Path(parent))
	switch own, rest := cut(Path(child)); {
	case own != "":
		return own + rest
	case path.IsAbs(rest):
		return root + rest
	}
	return Path(strings.TrimSuffix(parent, "/") + "/" + child)
}

// PathText is Path.toString, which is empty for the working folder.
func PathText(name string) string {
	if name == "." {
		return ""
	}
	return name
}

// Name is Path.getName.
func Name(name string) string {
	_, rest := cut(PathText(name))
	return rest[strings.LastIndexByte(rest, '/')+1:]
}

// Parent is Path.getParent. The root has none.
func Parent(name string) *string {
	root, rest := cut(PathText(name))
	if !strings.Contains(rest, "/") {
		return java.Ptr("", rest != "")
	}
	return java.Ptr(root+path.Dir(rest), rest != "/")
}

// PathToURI is Path.toUri.
func PathToURI(name string) string {
	root, rest := cut(PathText(name))
	return root + strings.NewReplacer("%", "%25", " ", "%20", "#", "%23", "?", "%3F").Replace(rest)
}

// URIToPath is new Path(uri).
func URIToPath(uri string) string {
	root, _ := cut(uri)
	return Path(cmp.Or(root+URIPath(uri), "."))
}

// URIPath is URI.getPath.
func URIPath(uri string) string {
	uri, _, _ = strings.Cut(uri, "#")
	_, rest := cut(uri)
	if plain, err := url.PathUnescape(rest); err == nil {
		return plain
	}
	return rest
}

// URIFragment is URI.getFragment.
func URIFragment(uri string) *string {
	_, fragment, ok := strings.Cut(uri, "#")
	return java.Ptr(fragment, ok)
}

// Depth is Path.depth.
func Depth(name string) int {
	_, rest := cut(name)
	if rest == "/" || rest == "" {
		return 0
	}
	return strings.Count(rest[1:], "/") + 1
}
