// Package security holds the tokens and secrets that let a container act for a
// user. Packages hdfs and yarn obtain tokens, and yarn passes them on. A job
// needs none of this: gomr obtains its tokens.
package security

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/encoding/protodelim"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/writable"
)

// A Token lets its holder act as a user towards one service.
type Token struct {
	Identifier, Password []byte
	Kind, Service        string
}

// Format implements fmt.Formatter, leaving the password out.
func (t Token) Format(f fmt.State, _ rune) { fmt.Fprintf(f, "%s token for %q", t.Kind, t.Service) }

// EncodeWritable is Java's Token.write.
func (t Token) EncodeWritable(e *writable.Encoder) {
	e.Text(string(t.Identifier))
	e.Text(string(t.Password))
	e.Text(t.Kind)
	e.Text(t.Service)
}

// DecodeWritable undoes EncodeWritable.
func (t *Token) DecodeWritable(d *writable.Decoder) {
	*t = Token{[]byte(d.Text()), []byte(d.Text()), d.Text(), d.Text()}
}

// Credentials are the tokens and secrets that travel to a container. The zero value is empty.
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
		c.Tokens[alias].EncodeWritable(&e)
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
			var t Token
			t.DecodeWritable(&d)
			c.Tokens[alias] = t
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
			if t := e.GetToken(); t != nil {
				c.Tokens[e.GetAlias()] = Token{t.GetIdentifier(), t.GetPassword(), t.GetKind(), t.GetService()}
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
