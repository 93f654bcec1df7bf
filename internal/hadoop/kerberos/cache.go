package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jcmturner/gokrb5/v8/credentials"
)

// cacheName returns the name of the ticket cache, by MIT's rules.
func cacheName(p profile) string {
	uid := strconv.Itoa(os.Getuid())
	name := cmp.Or(os.Getenv("KRB5CCNAME"), p.setting("default_ccache_name"), standardCache())
	return strings.NewReplacer(
		"%{uid}", uid, "%{euid}", uid, "%{USERID}", uid, "%{TEMP}", os.TempDir(), "%{username}", account(), "%{null}", "",
	).Replace(name)
}

// account returns the name of the user's account, or "". Under cron, USER may be unset.
func account() string {
	u, err := user.Current()
	if err != nil {
		return os.Getenv("USER")
	}
	return u.Username
}

// standardCache is where Java looks, whatever krb5.conf says.
func standardCache() string {
	if home, err := os.UserHomeDir(); err == nil && os.Getuid() < 0 { // Windows
		return filepath.Join(home, "krb5cc_"+os.Getenv("USERNAME"))
	}
	return "/tmp/krb5cc_" + strconv.Itoa(os.Getuid())
}

// readCache returns a cache of any kind in the format of a file.
func readCache(p profile, name string) ([]byte, error) {
	kind, rest, ok := strings.Cut(name, ":")
	switch {
	case !ok || len(kind) == 1: // a plain path, perhaps with a drive letter
		return os.ReadFile(name)
	case kind == "FILE":
		return os.ReadFile(rest)
	case kind == "DIR" && strings.HasPrefix(rest, ":"):
		return os.ReadFile(rest[1:])
	case kind == "DIR":
		primary, _ := os.ReadFile(filepath.Join(rest, "primary")) // without it, the cache is "tkt"
		return os.ReadFile(filepath.Join(rest, cmp.Or(strings.TrimSpace(string(primary)), "tkt")))
	case kind == "KCM":
		return readKCM(cmp.Or(p.word("kcm_socket"), kcmSocket), rest)
	case kind == "KEYRING":
		return readKeyring(rest)
	}
	return nil, errors.New("gomr reads only FILE, DIR, KCM and KEYRING")
}

// cacheFile returns a file of version 4, whose encodings the other kinds of cache share.
func cacheFile(principal []byte, creds [][]byte) []byte {
	return slices.Concat([]byte{5, 4, 0, 0}, principal, slices.Concat(creds...))
}

// guard turns the panics of gokrb5's parsers into errors.
func guard(parse func([]byte) error, data []byte) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("it is empty or damaged")
		}
	}()
	return parse(data)
}

func (l *Login) loginFromCache() error {
	err := l.readTicket(l.cache)
	// Those who also use Java keep a file beside the system's own kind of cache.
	if err != nil && os.Getenv("KRB5CCNAME") == "" && l.readTicket(standardCache()) == nil {
		return nil
	}
	return err
}

func (l *Login) readTicket(name string) error {
	cache := new(credentials.CCache)
	data, err := readCache(l.profile, name)
	if err == nil {
		err = guard(cache.Unmarshal, data)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("no Kerberos ticket in %s: run `kinit`, or set gomr.kerberos.keytab", name)
	}
	if err != nil {
		return fmt.Errorf("cannot read the Kerberos ticket cache %s (%w): run `export KRB5CCNAME=FILE:%s; kinit`",
			name, err, standardCache())
	}
	owner, realm := cache.GetClientPrincipalName(), cache.GetClientRealm()
	if l.realm != "" && (!owner.Equal(l.name) || realm != l.realm) {
		return fmt.Errorf("the Kerberos ticket cache %s no longer belongs to %s: run `kinit %[2]s`", name, l.Principal())
	}
	principal := owner.PrincipalNameString() + "@" + realm
	var latest *credentials.Credential
	for _, c := range cache.GetEntries() {
		if c.Server.PrincipalName.Equal(tgtName(realm)) && (latest == nil || c.EndTime.After(latest.EndTime)) {
			latest = c
		}
	}
	if latest == nil {
		return fmt.Errorf("no Kerberos ticket for %s in %s: run `kinit`", principal, name)
	}
	if time.Now().After(latest.EndTime) {
		return fmt.Errorf("the Kerberos ticket of %s expired at %s: run `kinit`",
			principal, latest.EndTime.Format(time.DateTime+" MST"))
	}
	if l.realm == "" {
		l.name, l.realm = owner, realm
	}
	l.tgt = ticket{key: latest.Key, expires: latest.EndTime, leadsTo: realm}
	return l.tgt.Unmarshal(latest.Ticket)
}
