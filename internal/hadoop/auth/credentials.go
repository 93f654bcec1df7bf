package auth

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protodelim"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/writable"
)

// Credentials are the tokens and secrets that travel to a container. The zero value is empty.
//
// Package yarn exports them, so each exported field and method is a promise.
type Credentials struct {
	Tokens  map[string]Token  // by alias
	Secrets map[string][]byte // by alias
}

// Format implements fmt.Formatter, leaving the secrets out.
func (c Credentials) Format(f fmt.State, _ rune) {
	fmt.Fprintf(f, "%d tokens and %d secrets", len(c.Tokens), len(c.Secrets))
}

// Add stores tokens under their services' names.
func (c *Credentials) Add(tokens ...Token) {
	if c.Tokens == nil {
		c.Tokens = map[string]Token{}
	}
	for _, t := range tokens {
		c.Tokens[t.Service] = t
	}
}

// SetSecret stores a secret.
func (c *Credentials) SetSecret(alias string, secret []byte) {
	if c.Secrets == nil {
		c.Secrets = map[string][]byte{}
	}
	c.Secrets[alias] = secret
}

// Token returns a token that the process was given, of a kind and for one of the
// services, or for any service if none is named. It returns nil if there is none.
func (id *Identity) Token(kind string, services ...string) *Token {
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
func (id *Identity) ForChild() *Credentials {
	child := &Credentials{maps.Clone(id.Credentials.Tokens), maps.Clone(id.Credentials.Secrets)}
	maps.DeleteFunc(child.Tokens, func(_ string, t Token) bool { return t.Kind == KindMaster })
	return child
}

// A token file is "HDTS" and a format byte. Format 1 is a delimited protobuf
// message. In format 0, which every version reads, each string has a vint length:
//
//	vint(n)  n × (alias identifier password kind service)
//	vint(n)  n × (alias secret)
const magic = "HDTS"

// MarshalBinary returns c as a token file.
func (c *Credentials) MarshalBinary() ([]byte, error) {
	var e writable.Encoder
	e.Raw(magic + "\x00")
	e.VInt(int32(len(c.Tokens)))
	for _, alias := range slices.Sorted(maps.Keys(c.Tokens)) {
		e.Text(alias)
		c.Tokens[alias].write(&e)
	}
	e.VInt(int32(len(c.Secrets)))
	for _, alias := range slices.Sorted(maps.Keys(c.Secrets)) {
		e.Text(alias)
		e.Text(string(c.Secrets[alias]))
	}
	return e.Bytes(), e.Err()
}

// UnmarshalBinary adds the contents of a token file to c.
func (c *Credentials) UnmarshalBinary(file []byte) error {
	body, ok := bytes.CutPrefix(file, []byte(magic))
	if !ok || len(body) == 0 {
		return errors.New("not a Hadoop token file")
	}
	c.Add()
	switch format := body[0]; format {
	case 0:
		var d writable.Decoder
		d.Reset(string(body[1:]))
		for n := d.VInt(); n > 0 && d.Err() == nil; n-- {
			alias := d.Text()
			c.Tokens[alias] = readToken(&d)
		}
		for n := d.VInt(); n > 0 && d.Err() == nil; n-- {
			c.SetSecret(d.Text(), []byte(d.Text()))
		}
		return d.Err()
	case 1:
		var m pb.Credentials
		if err := protodelim.UnmarshalFrom(bytes.NewReader(body[1:]), &m); err != nil {
			return err
		}
		for _, e := range m.GetTokens() {
			if t := TokenOf(e.GetToken()); t != nil {
				c.Tokens[e.GetAlias()] = *t
			}
		}
		for _, e := range m.GetSecrets() {
			c.SetSecret(e.GetAlias(), e.GetSecret())
		}
		return nil
	default:
		return fmt.Errorf("unknown token file format %d", format)
	}
}
