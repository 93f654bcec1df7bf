// Package sasl is the client's side of SASL as Hadoop uses it: the DIGEST-MD5
// mechanism, and the layers that protect a connection afterwards.
package sasl

import (
	"fmt"
	"slices"
	"strings"
)

// A Mechanism answers a server's challenges.
type Mechanism interface {
	// Step returns the answer to a challenge, which is empty if the client speaks first.
	Step(challenge []byte) ([]byte, error)
	// Layer returns what protects the connection from here on, or nil if nothing
	// does. It fails if the server has not yet proved who it is.
	Layer() (Layer, error)
}

// A Layer signs or encrypts messages. One goroutine may wrap while another unwraps.
type Layer interface {
	// Wrap protects a message of at most MaxMessage bytes.
	Wrap(msg []byte) ([]byte, error)
	// Unwrap checks the peer's next message, and may overwrite it.
	Unwrap(wrapped []byte) ([]byte, error)
	MaxMessage() int
}

// Protection is a level of protection. The values are RFC 4752's bits.
type Protection byte

// The levels, weakest first.
const (
	Authentication Protection = 1 << iota
	Integrity
	Privacy
)

var levels = []Protection{Authentication, Integrity, Privacy}

// String returns the name that Hadoop's settings use.
func (p Protection) String() string {
	return map[Protection]string{Authentication: "authentication", Integrity: "integrity", Privacy: "privacy"}[p]
}

// A Policy is the levels that a client accepts, most wanted first.
type Policy struct {
	Setting string // the property that names them
	Levels  []Protection
}

// ParsePolicy reads the values of a property such as hadoop.rpc.protection.
// No value means authentication.
func ParsePolicy(setting string, names []string) (Policy, error) {
	p := Policy{Setting: setting}
	for _, name := range names {
		i := slices.IndexFunc(levels, func(l Protection) bool { return strings.EqualFold(l.String(), name) })
		if i < 0 {
			return p, fmt.Errorf("%s: %q is not authentication, integrity or privacy", setting, name)
		}
		p.Levels = append(p.Levels, levels[i])
	}
	if len(p.Levels) == 0 {
		p.Levels = []Protection{Authentication}
	}
	return p, nil
}

// Choose picks a level from the set that a server offers.
func (p Policy) Choose(offered Protection) (Protection, error) {
	for _, l := range p.Levels {
		if offered&l != 0 {
			return l, nil
		}
	}
	theirs := slices.DeleteFunc(slices.Clone(levels), func(l Protection) bool { return offered&l == 0 })
	return 0, fmt.Errorf("the server's wire protection is %v, but %s allows only %v", theirs, p.Setting, p.Levels)
}
