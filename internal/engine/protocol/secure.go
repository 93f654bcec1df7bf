package protocol

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"math/big"
)

// A Secret is known to one job's client, masters and workers, and nobody else.
// Each use has a key of its own derived from it.
type Secret []byte

// NewSecret returns a random Secret.
func NewSecret() Secret { return Secret(rand.Text()) }

// String keeps the secret out of logs.
func (Secret) String() string { return "(secret)" }

func (s Secret) derive(purpose string) []byte {
	return must(hkdf.Key(sha256.New, s, nil, "gomr "+purpose, 32))
}

// ShuffleKey returns the key that NodeManagers check shuffle requests with.
func (s Secret) ShuffleKey() []byte { return s.derive("shuffle") }

// Cipher returns the cipher for the job's intermediate data. Give it a Secret of
// its own: the job's lies on the nodes' disks, among the containers' credentials.
func (s Secret) Cipher() cipher.AEAD {
	return must(cipher.NewGCMWithRandomNonce(must(aes.NewCipher(s.derive("data")))))
}

// TLS returns a configuration, for either end, that accepts only a peer with
// the same secret. Both derive one key pair from it, and the handshake proves
// that the peer holds the private half.
func (s Secret) TLS() *tls.Config {
	key := ed25519.NewKeyFromSeed(s.derive("tls"))
	template := &x509.Certificate{SerialNumber: big.NewInt(1)}
	cert := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	return &tls.Config{
		MinVersion:             tls.VersionTLS13,
		Certificates:           []tls.Certificate{{Certificate: [][]byte{cert}, PrivateKey: key}},
		ClientAuth:             tls.RequireAnyClientCert,
		SessionTicketsDisabled: true,
		InsecureSkipVerify:     true, // there is no name or authority to check, only the key
		VerifyConnection: func(c tls.ConnectionState) error {
			if len(c.PeerCertificates) == 0 || !key.Public().(ed25519.PublicKey).Equal(c.PeerCertificates[0].PublicKey) {
				return errors.New("the peer does not know the job's secret")
			}
			return nil
		},
	}
}

// must is for calls that fail only on sizes and algorithms, which are constants here.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
