package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
)

// A profile is krb5.conf, flattened: the key "realms/EXAMPLE.COM/kdc" holds
// each of its values in order. gokrb5's own parser rejects or misreads common
// files: those with includes, nested blocks or repeated sections.
type profile map[string][]string

const maxIncludeDepth = 8

// loadProfile reads the files that KRB5_CONFIG names, or the system's.
func loadProfile() (profile, error) {
	p := profile{}
	if list := os.Getenv("KRB5_CONFIG"); list != "" {
		var missing []error
		paths := filepath.SplitList(list)
		for _, path := range paths {
			if _, err := os.Stat(path); err != nil {
				missing = append(missing, err)
			} else if err := p.addFile(path, 0); err != nil {
				return nil, err
			}
		}
		if len(missing) == len(paths) {
			return nil, fmt.Errorf("KRB5_CONFIG: %w", errors.Join(missing...))
		}
		return p, nil
	}
	for _, path := range []string{
		"/etc/krb5.conf",
		"/Library/Preferences/edu.mit.Kerberos",
		`C:\ProgramData\MIT\Kerberos5\krb5.ini`,
	} {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return p, p.addFile(path, 0)
		}
	}
	return p, nil // DNS may know the KDCs
}

func (p profile) addFile(path string, depth int) error {
	if depth > maxIncludeDepth {
		return fmt.Errorf("%s: includes go round in a circle", path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var scope []string
	var opener string // the name before a brace that is on the next line
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		line = strings.TrimSpace(line)
		key, value, isRelation := strings.Cut(line, "=")
		key, value = strings.TrimSuffix(strings.TrimSpace(key), "*"), strings.TrimSpace(value)
		words := strings.Fields(line)
		switch {
		case line == "" || line[0] == '#' || line[0] == ';':
		case line == "{" && len(scope) > 0:
			scope = append(scope, opener)
		case words[0] == "include" && !isRelation:
			err = p.addFile(strings.TrimSpace(line[len("include"):]), depth+1)
		case words[0] == "includedir" && !isRelation:
			err = p.addDir(strings.TrimSpace(line[len("includedir"):]), depth+1)
		case line[0] == '[':
			section, _, _ := strings.Cut(line[1:], "]")
			scope = []string{section}
		case line[0] == '}':
			scope = scope[:max(len(scope)-1, min(len(scope), 1))]
		case len(scope) == 0: // MIT ignores what precedes the first section
		case !isRelation:
			err = errors.New("expected name = value")
		case value == "":
			opener = key
		case value[0] == '{':
			scope = append(scope, key)
		default:
			name := strings.Join(scope, "/") + "/" + key
			p[name] = append(p[name], strings.Trim(value, `"`))
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	return nil
}

var includedName = regexp.MustCompile(`^([\w-]+|[^.].*\.conf)$`)

func (p profile) addDir(dir string, depth int) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // a file copied from a server often names its folders
		return err
	}
	for _, e := range entries {
		if !e.IsDir() && includedName.MatchString(e.Name()) {
			if err := p.addFile(filepath.Join(dir, e.Name()), depth); err != nil {
				return err
			}
		}
	}
	return nil
}

// setting returns a value from [libdefaults]. The first one wins.
func (p profile) setting(name string) string {
	return cmp.Or(p["libdefaults/"+name]...)
}

// word is like setting, but drops a comment that follows the value.
func (p profile) word(name string) string { return firstWord(p.setting(name)) }

func firstWord(s string) string {
	if i := strings.IndexAny(s, " \t#;"); i >= 0 {
		return s[:i]
	}
	return s
}

// config returns the parts of p that gokrb5 needs.
func (p profile) config() *config.Config {
	c := config.New()
	d := &c.LibDefaults
	d.DefaultRealm = p.word("default_realm")
	d.DNSLookupKDC = !slices.Contains([]string{"false", "no", "n", "off", "0", "nil"},
		strings.ToLower(p.word("dns_lookup_kdc")))
	if n, err := strconv.Atoi(p.word("udp_preference_limit")); err == nil {
		d.UDPPreferenceLimit = n
	}
	// The GSS layer of RFC 4121 needs an AES session key, whatever the file permits.
	aes := []int32{
		etypeID.AES256_CTS_HMAC_SHA1_96, etypeID.AES128_CTS_HMAC_SHA1_96,
		etypeID.AES256_CTS_HMAC_SHA384_192, etypeID.AES128_CTS_HMAC_SHA256_128,
	}
	d.DefaultTktEnctypeIDs, d.DefaultTGSEnctypeIDs = aes, slices.Clone(aes)

	for name, values := range p {
		parts := strings.Split(name, "/")
		switch {
		case len(parts) == 2 && parts[0] == "domain_realm":
			c.DomainRealm[strings.ToLower(parts[1])] = firstWord(values[0])
		case len(parts) == 3 && parts[0] == "realms" && parts[2] == "kdc":
			realm := config.Realm{Realm: parts[1]}
			for _, kdc := range values {
				kdc = strings.TrimPrefix(strings.TrimPrefix(firstWord(kdc), "tcp/"), "udp/")
				if _, _, err := net.SplitHostPort(kdc); err != nil {
					kdc = net.JoinHostPort(strings.Trim(kdc, "[]"), "88")
				}
				realm.KDC = append(realm.KDC, kdc)
			}
			c.Realms = append(c.Realms, realm)
		}
	}
	return c
}
