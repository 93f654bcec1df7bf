package auth

import (
	"maps"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/security"
)

// Token returns a token that the process was given, of a kind and for one of the
// services, or for any service if none is named. It returns nil if there is none.
func (id *Identity) Token(kind string, services ...string) *security.Token {
	for _, alias := range slices.Sorted(maps.Keys(id.Credentials.Tokens)) {
		t := id.Credentials.Tokens[alias]
		// The service of a token for several ResourceManagers lists them all.
		names := append(strings.Split(t.Service, ","), t.Service)
		if t.Kind == kind && (len(services) == 0 || slices.ContainsFunc(names, func(s string) bool {
			return slices.Contains(services, s)
		})) {
			return &t
		}
	}
	return nil
}

// ForChild returns a copy of the credentials to hand to another container: one
// without the master's own token.
func (id *Identity) ForChild() *security.Credentials {
	child := &security.Credentials{Tokens: maps.Clone(id.Credentials.Tokens), Secrets: maps.Clone(id.Credentials.Secrets)}
	maps.DeleteFunc(child.Tokens, func(_ string, t security.Token) bool { return t.Kind == KindMaster })
	return child
}
