package auth

import (
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/writable"
)

// The kinds of token that gomr presents.
const (
	KindHDFS    = "HDFS_DELEGATION_TOKEN"
	KindKMS     = "kms-dt"
	KindRM      = "RM_DELEGATION_TOKEN"
	KindHistory = "MR_DELEGATION_TOKEN"
	KindMaster  = "YARN_AM_RM_TOKEN"
)

// A Token lets its holder act as a user towards one service.
//
// Packages hdfs and yarn export it, so each exported field and method is a promise.
type Token struct {
	Identifier, Password []byte
	Kind, Service        string
}

// Format implements fmt.Formatter, leaving the password out.
func (t Token) Format(f fmt.State, _ rune) { fmt.Fprintf(f, "%s token for %q", t.Kind, t.Service) }

// TokenOf converts a token from the wire. It returns nil for nil.
func TokenOf(t *pb.Token) *Token {
	if t == nil {
		return nil
	}
	return &Token{t.GetIdentifier(), t.GetPassword(), t.GetKind(), t.GetService()}
}

// DigestLogin returns the user name and password that present t in DIGEST-MD5.
func DigestLogin(t *Token) (user, password string) {
	return base64.StdEncoding.EncodeToString(t.Identifier), base64.StdEncoding.EncodeToString(t.Password)
}

// owner returns the user that a delegation token stands for.
func (t Token) owner() string {
	var d writable.Decoder
	d.Reset(string(t.Identifier))
	d.Int8() // version
	return d.Text()
}

// write is Java's Token.write.
func (t Token) write(e *writable.Encoder) {
	e.Text(string(t.Identifier))
	e.Text(string(t.Password))
	e.Text(t.Kind)
	e.Text(t.Service)
}

func readToken(d *writable.Decoder) Token {
	return Token{[]byte(d.Text()), []byte(d.Text()), d.Text(), d.Text()}
}

// URLString returns t in the form that HTTP requests carry.
func URLString(t *Token) string {
	var e writable.Encoder
	t.write(&e)
	return base64.RawURLEncoding.EncodeToString(e.Bytes())
}

// ParseURLString is the inverse of URLString.
func ParseURLString(s string) (Token, error) {
	b, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(s, "="))
	if err != nil {
		return Token{}, err
	}
	var d writable.Decoder
	d.Reset(string(b))
	t := readToken(&d)
	return t, d.Err()
}
