package sasl

import (
	"bytes"
	"strings"
	"testing"
)

const rfcChallenge = `realm="elwood.innosoft.com",nonce="OA6MG9tEQGm2hh",qop="auth",algorithm=md5-sess,charset=utf-8`

// The exchange is the example in RFC 2831, section 4.
func TestDigest(t *testing.T) {
	for proof, genuine := range map[string]bool{
		"ea40f60335c427b5527b84dbabcdfffd": true,
		"ea40f60335c427b5527b84dbabcdfffe": false,
	} {
		policy, _ := ParsePolicy("setting", nil)
		d := &Digest{
			User:     "chris",
			Password: "secret",
			URI:      "imap/elwood.innosoft.com",
			Policy:   policy,
			cnonce:   "OA6MHXh6VqTrRk",
		}
		resp, err := d.Step([]byte(rfcChallenge))
		if err != nil || !strings.Contains(string(resp), "response=d388dad90d4bbd760a152321f2143af7,") {
			t.Fatalf("%s, %v", resp, err)
		}
		_, _ = d.Step([]byte("rspauth=" + proof))
		if _, err := d.Layer(); (err == nil) != genuine {
			t.Errorf("a genuine server: %v, but %v", genuine, err)
		}
	}
}

func TestNoWeakerProtection(t *testing.T) {
	policy, _ := ParsePolicy("hadoop.rpc.protection", []string{"Privacy"})
	if _, err := (&Digest{Policy: policy}).Step([]byte(rfcChallenge)); err == nil ||
		!strings.Contains(err.Error(), policy.Setting) {
		t.Errorf("got %v", err)
	}
}

// Hadoop's daemons check that the layers are right; this checks that they refuse damage.
func TestLayerRefusesChanges(t *testing.T) {
	for _, cipher := range []string{"", "rc4"} {
		pair := func() (client, server *digestLayer) {
			client, _ = newDigestLayer([16]byte{1}, cipher, digestBuffer)
			server, _ = newDigestLayer([16]byte{1}, cipher, digestBuffer)
			server.in = server.out
			return client, server
		}
		client, server := pair()
		wrapped, _ := client.Wrap([]byte("message"))
		if got, err := server.Unwrap(bytes.Clone(wrapped)); string(got) != "message" {
			t.Fatalf("%q, %v", got, err)
		}
		if _, err := server.Unwrap(bytes.Clone(wrapped)); err == nil {
			t.Error("a replay passed")
		}
		for i := range wrapped {
			_, server := pair()
			changed := bytes.Clone(wrapped)
			changed[i]++
			if _, err := server.Unwrap(changed); err == nil {
				t.Errorf("a change to byte %d passed", i)
			}
		}
	}
}

func FuzzServerMessages(f *testing.F) {
	f.Add([]byte(rfcChallenge), make([]byte, 22))
	f.Add([]byte(`nonce="a\"b",qop="auth-conf",cipher="3des,rc4",maxbuf=70`), make([]byte, 22))
	f.Fuzz(func(t *testing.T, challenge, wrapped []byte) {
		d := &Digest{Policy: Policy{Levels: levels}}
		if _, err := d.Step(challenge); err == nil && d.layer != nil {
			if _, err := d.layer.Unwrap(wrapped); err == nil {
				t.Error("a message passed without the key")
			}
		}
	})
}
