// Package kerberos logs in from a ticket cache or a keytab, and authenticates
// to services by GSSAPI and SPNEGO.
package kerberos

import (
	"cmp"
	"strings"
	"sync"
	"time"

	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

// A Login is a principal's access to the KDC. It is safe for concurrent use.
// When its ticket runs out it reads the cache or the keytab again, so it lasts
// as long as they do.
type Login struct {
	profile profile
	config  *config.Config
	keytab  string // or else
	cache   string
	name    types.PrincipalName
	realm   string

	mu      sync.Mutex
	tgt     ticket
	tickets map[string]ticket // by service principal
}

type ticket struct {
	messages.Ticket
	key     types.EncryptionKey
	expires time.Time
	leadsTo string // the realm whose KDC takes it, or "" if it is for a service
}

func (t ticket) fresh() bool { return time.Until(t.expires) > time.Minute }

// FromKeytab logs in with a keytab. An empty principal means its first.
func FromKeytab(path, principal string) (*Login, error) {
	p, err := loadProfile()
	if err != nil {
		return nil, err
	}
	if kind, rest, _ := strings.Cut(path, ":"); kind == "FILE" || kind == "WRFILE" {
		path = rest
	}
	l := &Login{profile: p, config: p.config(), keytab: path, tickets: map[string]ticket{}}
	if principal != "" {
		l.name, l.realm = l.parse(principal)
	}
	return l, l.loginFromKeytab()
}

// parse reads a principal as kinit does. The realm may be left out, and the name may
// hold a \@, as Active Directory's do: ann\@corp.com@CORP.COM.
func (l *Login) parse(principal string) (name types.PrincipalName, realm string) {
	if i := strings.LastIndex(principal, "@"); i > 0 && principal[i-1] != '\\' {
		principal, realm = principal[:i], principal[i+1:]
	}
	name = types.NewPrincipalName(nametype.KRB_NT_PRINCIPAL, strings.ReplaceAll(principal, `\@`, "@"))
	return name, cmp.Or(realm, l.DefaultRealm())
}

// Is reports whether a principal, as a user would type it, is who is logged in.
func (l *Login) Is(principal string) bool {
	name, realm := l.parse(principal)
	return name.Equal(l.name) && realm == l.realm
}

// FromCache takes the ticket that kinit left.
func FromCache() (*Login, error) {
	p, err := loadProfile()
	if err != nil {
		return nil, err
	}
	l := &Login{profile: p, config: p.config(), cache: cacheName(p), tickets: map[string]ticket{}}
	return l, l.loginFromCache()
}

// Principal returns the full name of who is logged in.
func (l *Login) Principal() string { return l.name.PrincipalNameString() + "@" + l.realm }

// DefaultRealm returns krb5.conf's default realm, or else the principal's.
func (l *Login) DefaultRealm() string { return cmp.Or(l.config.LibDefaults.DefaultRealm, l.realm) }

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
	if realm == "" {
		name.NameType = nametype.KRB_NT_SRV_HST // a KDC refers only a host's services to another realm
		realm = cmp.Or(realmOf(l.config.DomainRealm, name.NameString[len(name.NameString)-1]), l.DefaultRealm())
	}
	t, err := l.serviceTicket(name, realm)
	if err != nil {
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
