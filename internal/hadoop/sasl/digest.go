package sasl

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Digest is the DIGEST-MD5 mechanism of RFC 2831. It serves one connection.
type Digest struct {
	User, Password string
	URI            string // service/host
	Policy         Policy
	Cipher         string // for privacy: "3des", the default, or "rc4"

	cnonce     string // random unless a test sets it
	serverAuth string // the proof that the server must send
	verified   bool
	layer      Layer
}

var qops = map[Protection]string{Authentication: "auth", Integrity: "auth-int", Privacy: "auth-conf"}

// Step implements Mechanism.
func (d *Digest) Step(challenge []byte) ([]byte, error) {
	if d.serverAuth == "" && len(challenge) == 0 {
		return nil, nil // the server speaks first
	}
	fields, err := parseChallenge(string(challenge))
	if err != nil {
		return nil, err
	}
	if d.serverAuth == "" {
		return d.respond(fields)
	}
	if !hmac.Equal([]byte(fields["rspauth"]), []byte(d.serverAuth)) {
		return nil, errors.New("the server does not know the token's password")
	}
	d.verified = true
	return nil, nil
}

// Layer implements Mechanism.
func (d *Digest) Layer() (Layer, error) {
	if !d.verified {
		return nil, errors.New("the server ended DIGEST-MD5 without proving who it is")
	}
	return d.layer, nil
}

func (d *Digest) respond(fields map[string]string) ([]byte, error) {
	var offered Protection
	for level, qop := range qops {
		if listed(fields["qop"], qop) || fields["qop"] == "" && level == Authentication {
			offered |= level
		}
	}
	level, err := d.Policy.Choose(offered)
	if err != nil {
		return nil, err
	}
	if d.cnonce == "" {
		d.cnonce = rand.Text()
	}
	realm, nonce, qop := fields["realm"], fields["nonce"], qops[level]

	secret := md5.Sum([]byte(d.User + ":" + realm + ":" + d.Password))
	session := md5.Sum([]byte(string(secret[:]) + ":" + nonce + ":" + d.cnonce))
	proof := func(method string) string {
		a2 := method + ":" + d.URI
		if level != Authentication {
			a2 += ":00000000000000000000000000000000"
		}
		return md5Hex(strings.Join([]string{
			hex.EncodeToString(session[:]), nonce, "00000001", d.cnonce, qop, md5Hex(a2),
		}, ":"))
	}
	d.serverAuth = proof("")

	resp := fmt.Appendf(nil,
		"charset=utf-8,username=%s,realm=%s,nonce=%s,nc=00000001,cnonce=%s,digest-uri=%s,maxbuf=%d,response=%s,qop=%s",
		quote(d.User), quote(realm), quote(nonce), quote(d.cnonce), quote(d.URI), digestBuffer, proof("AUTHENTICATE"), qop)
	if level == Authentication {
		return resp, nil
	}

	var cipher string
	if level == Privacy {
		choices := []string{strings.ToLower(d.Cipher), "3des", "rc4"}
		i := slices.IndexFunc(choices, func(c string) bool {
			return (c == "3des" || c == "rc4") && listed(fields["cipher"], c)
		})
		if i < 0 {
			return nil, fmt.Errorf("the server's ciphers are %q, and gomr has only 3des and rc4", fields["cipher"])
		}
		cipher = choices[i]
		resp = fmt.Appendf(resp, ",cipher=%s", quote(cipher))
	}
	buffer, err := strconv.Atoi(fields["maxbuf"])
	if err != nil || buffer <= 2*digestOverhead {
		buffer = digestBuffer
	}
	d.layer, err = newDigestLayer(session, cipher, buffer)
	return resp, err
}

func md5Hex(s string) string {
	sum := md5.Sum([]byte(s))
	return hex.EncodeToString(sum[:])
}

func listed(list, item string) bool {
	return slices.Contains(strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' }), item)
}

func quote(s string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(s) + `"`
}

// parseChallenge reads key=value and key="value" pairs, separated by commas.
func parseChallenge(s string) (map[string]string, error) {
	fields := map[string]string{}
	for s = strings.TrimLeft(s, ", "); s != ""; s = strings.TrimLeft(s, ", ") {
		key, rest, ok := strings.Cut(s, "=")
		if !ok {
			return nil, errors.New("malformed DIGEST-MD5 challenge")
		}
		key = strings.ToLower(strings.TrimSpace(key))
		if !strings.HasPrefix(rest, `"`) {
			fields[key], s, _ = strings.Cut(rest, ",")
			continue
		}
		var value []byte
		i := 1
		for ; i < len(rest) && rest[i] != '"'; i++ {
			if rest[i] == '\\' && i+1 < len(rest) {
				i++
			}
			value = append(value, rest[i])
		}
		if i == len(rest) {
			return nil, errors.New("unclosed quote in a DIGEST-MD5 challenge")
		}
		fields[key], s = string(value), rest[i+1:]
	}
	return fields, nil
}
