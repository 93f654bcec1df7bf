package java

import (
	"cmp"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A URI is the parts of a java.net.URI, with their escapes. Those that it lacks are nil.
type URI struct {
	Scheme, Host, Path, Query, Fragment *string
	Port                                int32 // or -1
}

// uriChars returns the pattern of a character that a part of a URI may have: one that RFC 2396 leaves unreserved, one
// of some others, an escape, or as Java adds, any visible character beyond ASCII.
func uriChars(others string) string {
	return `(?:[\w!.~*'()` + others + `-]|%[[:xdigit:]]{2}|[^\x00-\x{9F}\p{Z}])`
}

var uriPattern = sync.OnceValue(func() *regexp.Regexp {
	const scheme = `([A-Za-z][A-Za-z0-9+.-]*):`
	uric := uriChars(`;/?:@&=+$,\[\]`)
	return regexp.MustCompile(`^(?:(?:` + scheme + `)?(?://([^/?#]*))?(` + uriChars(`:@&=+$,;/`) + `*)(?:\?(` + uric +
		`*))?|` +
		scheme + uric + `+)(?:#(` + uric + `*))?$`)
})

// The authority of a URI names a server, or else is a registry's name.
var authorityPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		tail  = `(?:[A-Za-z0-9-]*[A-Za-z0-9])?`
		octet = `0*(?:25[0-5]|2[0-4]\d|1?\d?\d)`
		host  = `(?:[A-Za-z0-9]` + tail + `\.)+[A-Za-z]` + tail + `\.?|[A-Za-z0-9]` + tail + `\.?|` +
			octet + `(?:\.` + octet + `){3}|\[[[:xdigit:]:.]+(?:%[\w.]+)?\]`
	)
	server := `(?:` + uriChars(`;:&=+$,`) + `*@)?(` + host + `)(?::(\d*))?`
	return regexp.MustCompile(`^(?:` + server + `|` + uriChars(`$,;:@&=+`) + `*)$`)
})

// CheckURI returns s if it is a URI, and otherwise throws an exception of the given class.
func CheckURI(s, class string) string {
	if _, ok := parseURI(s); !ok {
		panic(NewException(class, "Illegal syntax: "+s))
	}
	return s
}

// SplitURI returns the parts of a URI.
func SplitURI(s string) URI {
	u, _ := parseURI(s)
	return u
}

func parseURI(s string) (u URI, ok bool) {
	u.Port = -1
	s = strings.ToValidUTF8(s, "\uFFFD")
	group := submatches(uriPattern(), s)
	if group == nil {
		return u, false
	}
	u.Scheme, u.Fragment = cmp.Or(group[1], group[5]), group[6]
	rest, _, _ := strings.Cut(s, "#")
	if u.Scheme != nil && !strings.HasPrefix(rest, *u.Scheme+":/") { // opaque, as is mailto:a@b
		return u, len(rest) > len(*u.Scheme)+1
	}
	if group[3] == nil {
		return u, false
	}
	u.Path, u.Query = group[3], group[4]
	if group[2] == nil {
		first, _, _ := strings.Cut(*u.Path, "/")
		return u, u.Scheme != nil || !strings.Contains(first, ":")
	}
	if *u.Path != "" && !strings.HasPrefix(*u.Path, "/") ||
		*group[2] == "" && strings.HasSuffix(s, "//") && *u.Path == "" {
		return u, false
	}
	return u, u.setAuthority(*group[2])
}

func (u *URI) setAuthority(authority string) bool {
	group := submatches(authorityPattern(), authority)
	if group == nil {
		return false
	}
	host, bracketed := strings.CutPrefix(OrZero(group[1]), "[")
	address, err := netip.ParseAddr(strings.TrimSuffix(host, "]"))
	if bracketed && (err != nil || address.Is4()) {
		return false
	}
	port, err := ParseInt(cmp.Or(OrZero(group[2]), "-1"))
	if err != nil { // too long for a port, so it is part of a registry's name
		return !bracketed
	}
	u.Host, u.Port = group[1], port
	return true
}

// submatches returns the groups of a match, with nil for those that took no part, or nil if there is no match.
func submatches(pattern *regexp.Regexp, s string) (groups []*string) {
	for bounds := range slices.Chunk(pattern.FindStringSubmatchIndex(s), 2) {
		groups = append(groups, Ptr(s[max(bounds[0], 0):max(bounds[1], 0)], bounds[0] >= 0))
	}
	return groups
}

// Unescape decodes the escapes in a part of a URI, which may be nil.
func Unescape(part *string) *string {
	if part == nil {
		return nil
	}
	return new(Decode(Must(url.PathUnescape(*part))))
}
