// Package kerberos logs in from a ticket cache or a keytab, and authenticates
// to services by GSSAPI and SPNEGO.
package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

// A Login is a principal's access to the KDC. It is safe for concurrent use.
// When its ticket runs out it reads the cache or the keytab again, so it lasts
// as long as they do.
type Login struct {
	config *config.Config
	keytab string // or else
	cache  string
	name   types.PrincipalName
	realm  string

	mu      sync.Mutex
	tgt     ticket
	tickets map[string]ticket // by service principal
}

type ticket struct {
	messages.Ticket
	key     types.EncryptionKey
	expires time.Time
}

func (t ticket) fresh() bool { return time.Until(t.expires) > time.Minute }

// FromKeytab logs in with a keytab. An empty principal means its first.
func FromKeytab(path, principal string) (*Login, error) {
	p, err := loadProfile()
	if err != nil {
		return nil, err
	}
	l := &Login{config: p.config(), keytab: strings.TrimPrefix(path, "FILE:"), tickets: map[string]ticket{}}
	if principal != "" {
		l.name, l.realm = types.ParseSPNString(principal)
		l.realm = cmp.Or(l.realm, l.DefaultRealm())
	}
	return l, l.loginFromKeytab()
}

// FromCache takes the ticket that kinit left.
func FromCache() (*Login, error) {
	p, err := loadProfile()
	if err != nil {
		return nil, err
	}
	l := &Login{config: p.config(), tickets: map[string]ticket{}}
	if l.cache, err = cachePath(p); err != nil {
		return nil, err
	}
	return l, l.loginFromCache()
}

// Principal returns the full name of who is logged in.
func (l *Login) Principal() string { return l.name.PrincipalNameString() + "@" + l.realm }

// DefaultRealm returns krb5.conf's default realm, or else the principal's.
func (l *Login) DefaultRealm() string { return cmp.Or(l.config.LibDefaults.DefaultRealm, l.realm) }

func cachePath(p profile) (string, error) {
	uid := strconv.Itoa(os.Getuid())
	standard := "/tmp/krb5cc_" + uid
	if home, err := os.UserHomeDir(); err == nil && os.Getuid() < 0 { // Windows: where Java's kinit writes
		standard = filepath.Join(home, "krb5cc_"+os.Getenv("USERNAME"))
	}
	named := os.Getenv("KRB5CCNAME")
	name := cmp.Or(named, p.word("default_ccache_name"), standard)
	name = strings.NewReplacer("%{uid}",
		uid, "%{euid}", uid, "%{USERID}", uid, "%{TEMP}", os.TempDir(), "%{username}", os.Getenv("USER")).Replace(name)

	kind, rest, ok := strings.Cut(name, ":")
	switch {
	case !ok || len(kind) == 1: // a plain path, perhaps with a drive letter
		return name, nil
	case kind == "FILE":
		return rest, nil
	case kind == "DIR" && strings.HasPrefix(rest, ":"):
		return rest[1:], nil
	case kind == "DIR":
		primary, _ := os.ReadFile(filepath.Join(rest, "primary")) // without it, the cache is "tkt"
		return filepath.Join(rest, cmp.Or(strings.TrimSpace(string(primary)), "tkt")), nil
	}
	if _, err := os.Stat(standard); err == nil && named == "" { // as Java does
		return standard, nil
	}
	return "", fmt.Errorf("the Kerberos ticket cache %s is not a file, so gomr cannot read it: "+
		"run `export KRB5CCNAME=FILE:%s; kinit`", name, standard)
}

// guard turns the panics of gokrb5's file parsers into errors.
func guard[T any](parse func(string) (T, error), path string) (v T, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the file is empty or damaged")
		}
	}()
	return parse(path)
}

func (l *Login) loginFromCache() error {
	cache, err := guard(credentials.LoadCCache, l.cache)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("no Kerberos ticket in %s: run `kinit -c FILE:%[1]s`, or set gomr.kerberos.keytab", l.cache)
	} else if err != nil {
		return fmt.Errorf("cannot read the Kerberos ticket cache %s (%w): run `kinit -c FILE:%[1]s`", l.cache, err)
	}
	name, realm := cache.GetClientPrincipalName(), cache.GetClientRealm()
	if l.realm == "" {
		l.name, l.realm = name, realm
	} else if !name.Equal(l.name) || realm != l.realm {
		return fmt.Errorf("the Kerberos ticket cache %s no longer belongs to %s: run `kinit %[2]s`", l.cache, l.Principal())
	}
	entry, ok := cache.GetEntry(tgtName(realm))
	if !ok {
		return fmt.Errorf("no Kerberos ticket for %s in %s: run `kinit`", l.Principal(), l.cache)
	}
	if time.Now().After(entry.EndTime) {
		return fmt.Errorf("the Kerberos ticket of %s expired at %s: run `kinit`",
			l.Principal(), entry.EndTime.Format(time.DateTime+" MST"))
	}
	l.tgt = ticket{key: entry.Key, expires: entry.EndTime}
	return l.tgt.Unmarshal(entry.Ticket)
}

func (l *Login) loginFromKeytab() error {
	kt, err := guard(keytab.Load, l.keytab)
	if _, isPath := errors.AsType[*fs.PathError](err); isPath {
		// A call on an HDFS file must not seem to say that that file is missing.
		return fmt.Errorf("cannot read the keytab: %v", err) //nolint:errorlint // See above.
	} else if err != nil || len(kt.Entries) == 0 { // gokrb5's message would quote the keys
		return fmt.Errorf("%s is not a keytab, or is empty", l.keytab)
	}
	if l.realm == "" {
		l.name, l.realm = types.ParseSPNString(kt.Entries[0].Principal.String())
	}
	var names []string
	var etypes []int32
	for _, e := range kt.Entries {
		names = append(names, e.Principal.String())
		if e.Principal.String() == l.Principal() {
			etypes = append(etypes, e.Key.KeyType)
		}
	}
	if len(etypes) == 0 {
		slices.Sort(names)
		return fmt.Errorf("the keytab %s has no key for %s, only for %s",
			l.keytab, l.Principal(), strings.Join(slices.Compact(names), ", "))
	}

	// The KDC answers under the first type that we list, so list only those in the keytab.
	cfg := *l.config
	lacking := func(etype int32) bool { return !slices.Contains(etypes, etype) }
	if usable := slices.DeleteFunc(slices.Clone(cfg.LibDefaults.DefaultTktEnctypeIDs), lacking); len(usable) > 0 {
		etypes = usable
	}
	cfg.LibDefaults.DefaultTktEnctypeIDs = etypes
	req, err := messages.NewASReqForTGT(l.realm, &cfg, l.name)
	if err != nil {
		return err
	}
	// Active Directory lacks FAST
	kdc := client.NewWithKeytab(l.name.PrincipalNameString(), l.realm, kt, &cfg, client.DisablePAFXFAST(true))
	rep, err := kdc.ASExchange(l.realm, req, 0)
	if err != nil {
		return l.explain(err, "krbtgt/"+l.realm+"@"+l.realm)
	}
	l.tgt = ticket{rep.Ticket, rep.DecryptedEncPart.Key, rep.DecryptedEncPart.EndTime}
	return nil
}

func tgtName(realm string) types.PrincipalName {
	return types.NewPrincipalName(nametype.KRB_NT_SRV_INST, "krbtgt/"+realm)
}

// ticketFor returns a ticket for service/host@REALM. Without a realm, the host's is used.
func (l *Login) ticketFor(service string) (ticket, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if t := l.tickets[service]; t.fresh() {
		return t, nil
	}
	if !l.tgt.fresh() {
		login := l.loginFromCache
		if l.keytab != "" {
			login = l.loginFromKeytab
		}
		if err := login(); err != nil {
			return ticket{}, err
		}
	}

	name, realm := types.ParseSPNString(service)
	realm = cmp.Or(realm, l.config.ResolveRealm(name.NameString[len(name.NameString)-1]), l.DefaultRealm())
	kdc := client.NewWithPassword(l.name.PrincipalNameString(), l.realm, "", l.config)
	defer kdc.Destroy()
	request := func(name types.PrincipalName, realm string, tgt ticket) (ticket, error) {
		_, rep, err := kdc.TGSREQGenerateAndExchange(name, realm, tgt.Ticket, tgt.key, false)
		if err != nil {
			return ticket{}, l.explain(err, name.PrincipalNameString()+"@"+realm)
		}
		return ticket{rep.Ticket, rep.DecryptedEncPart.Key, rep.DecryptedEncPart.EndTime}, nil
	}
	t := l.tgt
	var err error
	if realm != l.realm {
		if t, err = request(tgtName(realm), l.realm, t); err != nil {
			return ticket{}, err
		}
	}
	if t, err = request(name, realm, t); err != nil {
		return ticket{}, err
	}
	l.tickets[service] = t
	return t, nil
}

// Forget drops the ticket for a service that refused it, as one does after its key has changed.
func (l *Login) Forget(service string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.tickets, service)
}

// ErrNoKDC is matched by the errors of a KDC that could not be reached.
var ErrNoKDC = errors.New("cannot reach a Kerberos KDC")

// explain rewords an error from the KDC. gokrb5 keeps only its text.
func (l *Login) explain(err error, service string) error {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(err.Error(), w) })
	}
	switch {
	case has("KRB_AP_ERR_SKEW", "clock skew", "KRB_AP_ERR_TKT_NYV"):
		return errors.New("this machine's clock is too far from the Kerberos KDC's: set the time, then try again")
	case has("KDC_ERR_C_PRINCIPAL_UNKNOWN"):
		return fmt.Errorf("the Kerberos KDC does not know the principal %s", l.Principal())
	case has("KDC_ERR_S_PRINCIPAL_UNKNOWN"):
		return fmt.Errorf("the Kerberos KDC does not know the service %s: "+
			"check the server's host name and its principal in the Hadoop configuration", service)
	case has("KRB_AP_ERR_TKT_EXPIRED"):
		return fmt.Errorf("the Kerberos ticket of %s has expired: run `kinit`", l.Principal())
	case has("KDC_ERR_ETYPE_NOSUPP"):
		return fmt.Errorf("the Kerberos KDC has no AES key for %s or %s, and gomr needs one", l.Principal(), service)
	case l.keytab != "" && has("KDC_ERR_PREAUTH_FAILED", "keytab incorrect"):
		return fmt.Errorf("the key of %s in %s is not the KDC's: the keytab is out of date", l.Principal(), l.keytab)
	case has("Networking_Error"):
		_, detail, _ := strings.Cut(err.Error(), "to KDC: ")
		return fmt.Errorf("%w for %s; check krb5.conf: %s", ErrNoKDC, service, detail)
	}
	return fmt.Errorf("no Kerberos ticket for %s: %w", service, err)
}
