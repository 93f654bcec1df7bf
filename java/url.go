package java

import (
	"regexp"
	"slices"
	"strings"
)

// A URL is java.net.URL, for taking an address apart. A part that it lacks is nil.
type URL struct {
	Protocol, Host, Path  string
	Port                  int32
	Authority, Query, Ref *string
}

var (
	urlProtocol = regexp.MustCompile(`^(\pL[\pL\p{Nd}+.-]*):`)
	urlIPv6     = regexp.MustCompile(`^\[[0-9a-fA-F.]*:[0-9a-fA-F.]*:[0-9a-fA-F:.]*\]`)
)

func wellFormed(ok bool, message string) {
	if !ok {
		panic(NewException("MalformedURLException", message))
	}
}

// ParseURL is new URL(base, text), where base may be nil. It panics for the protocols jar, jrt and jmod, which only a
// JVM can resolve.
func ParseURL(base *URL, text string) *URL {
	rest := Trim(text)
	if len(rest) >= 4 && strings.EqualFold(rest[:4], "url:") {
		rest = rest[4:]
	}
	u := &URL{Port: -1}
	if m := urlProtocol.FindStringSubmatch(rest); m != nil {
		u.Protocol, rest = strings.ToLower(m[1]), rest[len(m[0]):]
	}
	relative := base != nil && (u.Protocol == "" || u.Protocol == base.Protocol && strings.HasPrefix(base.Path, "/"))
	if relative {
		*u = *base
		u.Query, u.Ref = nil, nil
	}
	wellFormed(u.Protocol != "", "no protocol: "+text)
	if slices.Contains([]string{"jar", "jrt", "jmod"}, u.Protocol) {
		wellFormed(u.Protocol != "jar" || strings.Contains(rest, "!/"), "no !/ in spec")
		panic("java: a URL of the protocol " + u.Protocol + " is not supported")
	}
	wellFormed(slices.Contains([]string{"http", "https", "ftp", "file", "mailto"}, u.Protocol),
		"unknown protocol: "+u.Protocol)
	rest, ref, hasRef := strings.Cut(rest, "#")
	u.Ref = Ptr(ref, hasRef)
	if relative && rest == "" {
		u.Query, u.Ref = base.Query, First(u.Ref, base.Ref)
	}
	if u.Protocol == "mailto" {
		wellFormed(strings.TrimFunc(rest, IsWhitespace) != "", "No email address")
		path, query, hasQuery := cutLast(rest, "?")
		return &URL{Protocol: u.Protocol, Path: path, Query: Ptr(query, hasQuery), Port: -1}
	}
	u.parse(rest)
	return u
}

func cutLast(s, separator string) (before, after string, found bool) {
	if i := strings.LastIndex(s, separator); i >= 0 {
		return s[:i], s[i+len(separator):], true
	}
	return s, "", false
}

// parse reads what lies between the protocol and the reference.
func (u *URL) parse(rest string) {
	rest, query, hasQuery := strings.Cut(rest, "?")
	if hasQuery {
		u.Query = &query
	}
	if after, ok := strings.CutPrefix(rest, "//"); ok && !strings.HasPrefix(after, "//") {
		authority, _, _ := strings.Cut(after, "/")
		u.setAuthority(authority)
		rest, hasQuery = after[len(authority):], false
		if authority != "" {
			u.Path = ""
		}
	}
	folder := u.Path[:strings.LastIndexByte(u.Path, '/')+1]
	switch {
	case rest == "" && hasQuery && (u.Path != "" || u.Authority != nil):
		u.Path = strings.TrimSuffix(folder, "/") + "/"
	case rest == "":
	case rest[0] == '/':
		u.Path = rest
	case u.Path != "":
		if folder == "" && u.Authority != nil {
			folder = "/"
		}
		u.Path = withoutDots(folder + rest)
	case u.Authority != nil:
		u.Path = "/" + rest
	default:
		u.Path = rest
	}
}

func (u *URL) setAuthority(authority string) {
	u.Authority, u.Port = &authority, -1
	_, host, hasUser := strings.Cut(authority, "@")
	switch {
	case !hasUser:
		host = authority
	case strings.Contains(host, "@"):
		u.Host = ""
		return
	}
	name, port, _ := strings.Cut(host, ":")
	if strings.HasPrefix(host, "[") {
		name = urlIPv6.FindString(host)
		wellFormed(name != "" && (name == host || host[len(name)] == ':'), "Invalid authority field: "+authority)
		port = strings.TrimPrefix(host[len(name):], ":")
	}
	wellFormed(!strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == 0x7F }), "Illegal character in host")
	u.Host = name
	if port != "" {
		n, err := ParseInt(port)
		wellFormed(err == nil && n >= -1, "Invalid port number :"+port)
		u.Port = n
	}
}

// withoutDots resolves . and .. as URL does, which keeps a .. that has no folder before it.
func withoutDots(path string) string {
	for strings.Contains(path, "/./") {
		path = strings.Replace(path, "/./", "/", 1)
	}
	for at := 0; strings.Contains(path[at:], "/../"); {
		at += strings.Index(path[at:], "/../")
		if parent := strings.LastIndexByte(path[:at], '/'); parent >= 0 && !strings.HasPrefix(path[parent:], "/../") {
			path, at = path[:parent]+path[at+3:], 0
		} else {
			at += 3
		}
	}
	for strings.HasSuffix(path, "/..") {
		parent := strings.LastIndexByte(path[:strings.Index(path, "/..")], '/')
		if parent < 0 {
			break
		}
		path = path[:parent+1]
	}
	if len(path) > 2 {
		path = strings.TrimPrefix(path, "./")
	}
	if strings.HasSuffix(path, "/.") {
		return path[:len(path)-1]
	}
	return path
}

// File is getFile: the path and the query.
func (u *URL) File() string {
	if u.Query == nil {
		return u.Path
	}
	return u.Path + "?" + *u.Query
}

// String is toString.
func (u *URL) String() string {
	text := u.Protocol + ":"
	if OrZero(u.Authority) != "" {
		text += "//" + *u.Authority
	}
	text += u.File()
	if u.Ref != nil {
		text += "#" + *u.Ref
	}
	return text
}
