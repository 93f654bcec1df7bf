package trust

import (
	"crypto/x509"
	"encoding/binary"
	"errors"
)

// A JKS file keeps its certificates in the clear:
//
//	magic version(4) count(4) entries digest(20)
//	key entry      1(4) alias time(8) length(4) key count(4) certificates
//	trusted entry  2(4) alias time(8) certificate
//	certificate    type length(4) DER
//
// The alias and the type each have a 2-byte length. A JCEKS file has another magic
// number, and may also hold passwords.
const (
	jksMagic   = "\xfe\xed\xfe\xed"
	jceksMagic = "\xce\xce\xce\xce"

	keyEntry, secretEntry = 1, 3
)

func parseJKS(store []byte) ([]*x509.Certificate, error) {
	short := false
	take := func(n uint32) []byte {
		if short = short || uint64(n) > uint64(len(store)); short {
			return make([]byte, 4)
		}
		b := store[:n]
		store = store[n:]
		return b
	}
	number := func() uint32 { return binary.BigEndian.Uint32(take(4)) }
	skipText := func() { take(uint32(binary.BigEndian.Uint16(take(2)))) }

	var certs []*x509.Certificate
	take(8)
	for n := number(); n > 0 && !short; n-- {
		kind, chain := number(), uint32(1)
		if kind == secretEntry {
			return nil, errors.New("it holds passwords: copy its certificates to a store of their own")
		}
		skipText()
		take(8)
		if kind == keyEntry {
			take(number())
			chain = number()
		}
		for ; chain > 0 && !short; chain-- {
			skipText()
			// Java's own store holds old certificates that Go will not parse.
			if cert, err := x509.ParseCertificate(take(number())); err == nil {
				certs = append(certs, cert)
			}
		}
	}
	if short {
		return nil, errors.New("the JKS file is cut short")
	}
	return certs, nil
}
