package credstore

import (
	"bytes"
	"cmp"
	"crypto/cipher"
	"crypto/des"
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"encoding/asn1"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"unicode/utf16"
)

// A JCEKS file is
//
//	magic(4) version(4) count(4) entries digest(20)
//	private key  1(4) alias time(8) length(4) key count(4) certificates
//	certificate  2(4) alias time(8) type length(4) DER
//	secret       3(4) alias time(8) a serialized SealedObject
//
// The alias and the type each have a 2-byte length. The digest is the SHA-1 of the
// password in UTF-16, a fixed phrase, and all that precedes it. A SealedObject holds
// a serialized key under PBEWithMD5AndTripleDES: a SecretKeySpec if Hadoop wrote it, and
// a KeyRep if keytool did.
const (
	magic  = "\xce\xce\xce\xce"
	phrase = "Mighty Aphrodite"

	privateKeyEntry, certificateEntry = 1, 2

	maxIterations = 5_000_000 // Java's own limit
)

var errDamaged = errors.New("the file is not a JCEKS store, or is damaged")

// findSecret returns the secret of an alias, which is the same in any letter case.
func findSecret(store []byte, password, alias string) (secret string, found bool, err error) {
	if len(store) < len(magic)+sha1.Size || !bytes.HasPrefix(store, []byte(magic)) {
		return "", false, errDamaged
	}
	body, sum := store[:len(store)-sha1.Size], store[len(store)-sha1.Size:]
	if !hmac.Equal(sum, digest(body, password)) {
		return "", false, errors.New("its password is another, or it is damaged: set HADOOP_CREDSTORE_PASSWORD")
	}
	d := &decoder{rest: body}
	d.take(8)
	for n := d.uint32(); n > 0 && !d.failed; n-- {
		kind, name := d.uint32(), d.text()
		d.take(8)
		switch kind {
		case privateKeyEntry:
			d.take(d.uint32())
			skipCertificates(d, d.uint32())
		case certificateEntry:
			skipCertificates(d, 1)
		default:
			sealed := d.stream()
			if strings.EqualFold(name, alias) && !d.failed {
				secret, err := unseal(sealed, password)
				return secret, err == nil, err
			}
		}
	}
	if d.failed {
		return "", false, errDamaged
	}
	return "", false, nil
}

func skipCertificates(d *decoder, n int) {
	for ; n > 0 && !d.failed; n-- {
		d.text()
		d.take(d.uint32())
	}
}

func digest(body []byte, password string) []byte {
	var prefix []byte
	for _, unit := range utf16.Encode([]rune(password)) {
		prefix = binary.BigEndian.AppendUint16(prefix, unit)
	}
	sum := sha1.Sum(slices.Concat(prefix, []byte(phrase), body))
	return sum[:]
}

func unseal(sealed fields, password string) (string, error) {
	var params struct {
		Salt       []byte
		Iterations int
	}
	content := sealed["encryptedContent"]
	_, err := asn1.Unmarshal(sealed["encodedParams"], &params)
	if err != nil || len(params.Salt) != 8 || params.Iterations > maxIterations || len(content)%des.BlockSize != 0 {
		return "", errDamaged
	}
	key := deriveKey(password, params.Salt, params.Iterations)
	block, err := des.NewTripleDESCipher(key[:24])
	if err != nil {
		return "", err
	}
	d := &decoder{rest: make([]byte, len(content))}
	cipher.NewCBCDecrypter(block, key[24:]).CryptBlocks(d.rest, content)
	object := d.stream() // the padding follows it
	if d.failed {
		return "", errDamaged
	}
	return cmp.Or(string(object["key"]), string(object["encoded"])), nil
}

// deriveKey returns a key and an IV. Each half comes from half of the salt.
func deriveKey(password string, salt []byte, iterations int) []byte {
	first, second := slices.Clone(salt[:4]), salt[4:]
	if bytes.Equal(first, second) { // Java means to reverse it, and does this
		first = []byte{first[3], first[0], first[1], first[3]}
	}
	var key []byte
	for _, sum := range [][]byte{first, second} {
		for range iterations {
			next := md5.Sum(slices.Concat(sum, []byte(password)))
			sum = next[:]
		}
		key = append(key, sum...)
	}
	return append(key, make([]byte, 32)...)[:32]
}
