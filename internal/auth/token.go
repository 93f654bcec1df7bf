package auth

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protodelim"

	"github.com/gomr-project/gomr/internal/pb"
)

// The kinds of token that gomr presents.
const (
	KindHDFS    = "HDFS_DELEGATION_TOKEN"
	KindKMS     = "kms-dt"
	KindRM      = "RM_DELEGATION_TOKEN"
	KindHistory = "MR_DELEGATION_TOKEN"
	KindMaster  = "YARN_AM_RM_TOKEN"
)

// A Token lets its holder act as a user towards one service. It prints without its password.
type Token struct {
	Identifier, Password []byte
	Kind, Service        string
}

// Format implements fmt.Formatter.
func (t Token) Format(f fmt.State, _ rune) { fmt.Fprintf(f, "%s token for %q", t.Kind, t.Service) }

// TokenOf converts a token from the wire. It returns nil for nil.
func TokenOf(t *pb.Token) *Token {
	if t == nil {
		return nil
	}
	return &Token{t.GetIdentifier(), t.GetPassword(), t.GetKind(), t.GetService()}
}

// Login returns the user name and password that present t in DIGEST-MD5.
func (t Token) Login() (user, password string) {
	return base64.StdEncoding.EncodeToString(t.Identifier), base64.StdEncoding.EncodeToString(t.Password)
}

// owner returns the user that a delegation token stands for.
func (t Token) owner() string {
	d := decoder{rest: t.Identifier}
	d.take(1) // version
	return string(d.bytes())
}

// AppendBinary appends t as Java's Token.write does.
func (t Token) AppendBinary(b []byte) ([]byte, error) {
	return t.append(b), nil
}

func (t Token) append(b []byte) []byte {
	for _, field := range [][]byte{t.Identifier, t.Password, []byte(t.Kind), []byte(t.Service)} {
		b = appendBytes(b, field)
	}
	return b
}

// URLString returns t in the form that HTTP requests carry.
func (t Token) URLString() string { return base64.RawURLEncoding.EncodeToString(t.append(nil)) }

// ParseURLString is the inverse of Token.URLString.
func ParseURLString(s string) (Token, error) {
	b, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(s, "="))
	d := decoder{rest: b, err: err}
	t := d.token()
	return t, d.err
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

// Find returns a token of a kind for one of the services, or for any service if none is given.
// It returns nil if there is none.
func (c *Credentials) Find(kind string, services ...string) *Token {
	for _, alias := range slices.Sorted(maps.Keys(c.Tokens)) {
		t := c.Tokens[alias]
		// The service of a token for several ResourceManagers lists them all.
		names := append(strings.Split(t.Service, ","), t.Service)
		if t.Kind == kind && (len(services) == 0 || slices.ContainsFunc(names, func(s string) bool { return slices.Contains(services, s) })) {
			return &t
		}
	}
	return nil
}

// ForChild returns a copy of c to hand to another container: one without the master's own token.
func (c *Credentials) ForChild() *Credentials {
	child := &Credentials{maps.Clone(c.Tokens), maps.Clone(c.Secrets)}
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
	b := appendLength([]byte(magic+"\x00"), len(c.Tokens))
	for _, alias := range slices.Sorted(maps.Keys(c.Tokens)) {
		b = c.Tokens[alias].append(appendBytes(b, []byte(alias)))
	}
	b = appendLength(b, len(c.Secrets))
	for _, alias := range slices.Sorted(maps.Keys(c.Secrets)) {
		b = appendBytes(appendBytes(b, []byte(alias)), c.Secrets[alias])
	}
	return b, nil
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
		d := decoder{rest: bytes.Clone(body[1:])}
		for n := d.length(); n > 0 && d.err == nil; n-- {
			alias := string(d.bytes())
			c.Tokens[alias] = d.token()
		}
		for n := d.length(); n > 0 && d.err == nil; n-- {
			c.SetSecret(string(d.bytes()), d.bytes())
		}
		return d.err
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

// appendLength appends a vint that is not negative.
func appendLength(b []byte, n int) []byte {
	if n < 128 {
		return append(b, byte(n))
	}
	size := (bits.Len(uint(n)) + 7) / 8
	b = append(b, byte(-112-size))
	for i := size - 1; i >= 0; i-- {
		b = append(b, byte(n>>(8*i)))
	}
	return b
}

func appendBytes(b, field []byte) []byte { return append(appendLength(b, len(field)), field...) }

// A decoder remembers its first failure.
type decoder struct {
	rest []byte
	err  error
}

func (d *decoder) take(n int) []byte {
	if d.err == nil && (n < 0 || n > len(d.rest)) {
		d.err = io.ErrUnexpectedEOF
	}
	if d.err != nil {
		return nil
	}
	b := d.rest[:n:n]
	d.rest = d.rest[n:]
	return b
}

func (d *decoder) length() (n int) {
	first := d.take(1)
	if len(first) == 0 {
		return 0
	}
	if first[0] < 128 {
		return int(first[0])
	}
	size := -112 - int(int8(first[0]))
	if size < 1 || size > 4 {
		d.err = errors.New("negative or oversized length")
	}
	for _, b := range d.take(size) {
		n = n<<8 | int(b)
	}
	return n
}

func (d *decoder) bytes() []byte { return d.take(d.length()) }

func (d *decoder) token() Token {
	return Token{d.bytes(), d.bytes(), string(d.bytes()), string(d.bytes())}
}
