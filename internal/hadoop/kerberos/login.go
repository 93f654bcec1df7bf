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
	l := &Login{profile: p, config: p.config(), keytab: strings.TrimPrefix(path, "FILE:"), tickets: map[string]ticket{}}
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
	realm = cmp.Or(realm, l.config.ResolveRealm(name.NameString[len(name.NameString)-1]), l.DefaultRealm())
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
