package auth

import (
	"encoding/base64"
	"strings"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/security"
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

// TokenOf converts a token from the wire. It returns nil for nil.
func TokenOf(t *pb.Token) *security.Token {
	if t == nil {
		return nil
	}
	return &security.Token{
		Identifier: t.GetIdentifier(),
		Password:   t.GetPassword(),
		Kind:       t.GetKind(),
		Service:    t.GetService(),
	}
}

// DigestLogin returns the user name and password that present t in DIGEST-MD5.
func DigestLogin(t *security.Token) (user, password string) {
	return base64.StdEncoding.EncodeToString(t.Identifier), base64.StdEncoding.EncodeToString(t.Password)
}

// owner returns the user that a delegation token stands for.
func owner(t security.Token) string {
	var d writable.Decoder
	d.Reset(string(t.Identifier))
	d.Int8() // version
	return d.Text()
}

// URLString returns t in the form that HTTP requests carry.
func URLString(t *security.Token) string {
	var e writable.Encoder
	t.EncodeWritable(&e)
	return base64.RawURLEncoding.EncodeToString(e.Bytes())
}

// ParseURLString is the inverse of URLString.
func ParseURLString(s string) (security.Token, error) {
	b, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(s, "="))
	if err != nil {
		return security.Token{}, err
	}
	var d writable.Decoder
	d.Reset(string(b))
	var t security.Token
	t.DecodeWritable(&d)
	return t, d.Err()
}
