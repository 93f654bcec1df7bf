package sasl

import (
	"bytes"
	"crypto/cipher"
	"crypto/des"
	"crypto/hmac"
	"crypto/md5"
	"crypto/rc4"
	"encoding/binary"
	"errors"
	"hash"
)

// A message under DIGEST-MD5's integrity or privacy is
//
//	message  padding  MAC(10)  0x0001  sequence(4)
//
// Privacy encrypts the first three, and only 3DES pads.
const (
	digestBuffer   = 65536
	macLen         = 10
	trailerLen     = 6
	digestOverhead = des.BlockSize + macLen + trailerLen
)

var errTampered = errors.New("a protected message failed its integrity check")

type digestLayer struct {
	out, in direction
	padded  bool
	max     int
}

type direction struct {
	mac   hash.Hash
	crypt func(dst, src []byte) // nil without privacy
	seq   uint32
}

func newDigestLayer(session [md5.Size]byte, cipherName string, peerBuffer int) (*digestLayer, error) {
	l := &digestLayer{padded: cipherName == "3des", max: peerBuffer - digestOverhead}
	derive := func(purpose string) []byte {
		sum := md5.Sum(append(session[:], purpose...))
		return sum[:]
	}
	for way, d := range map[string]*direction{"client-to-server": &l.out, "server-to-client": &l.in} {
		d.mac = hmac.New(md5.New, derive("Digest session key to "+way+" signing key magic constant"))
		key := derive("Digest H(A1) to " + way + " sealing key magic constant")
		switch cipherName {
		case "rc4":
			stream, err := rc4.NewCipher(key)
			if err != nil {
				return nil, err
			}
			d.crypt = stream.XORKeyStream
		case "3des":
			k1, k2 := desKey(key[:7]), desKey(key[7:14])
			block, err := des.NewTripleDESCipher(bytes.Join([][]byte{k1, k2, k1}, nil))
			if err != nil {
				return nil, err
			}
			if d == &l.out {
				d.crypt = cipher.NewCBCEncrypter(block, key[8:]).CryptBlocks
			} else {
				d.crypt = cipher.NewCBCDecrypter(block, key[8:]).CryptBlocks
			}
		}
	}
	return l, nil
}

// desKey spreads 56 bits over 8 bytes, leaving out the parity bits that DES ignores.
func desKey(b []byte) []byte {
	bits := binary.BigEndian.Uint64(append([]byte{0}, b...))
	key := make([]byte, 8)
	for i := range key {
		key[i] = byte(bits>>(49-7*i)) << 1
	}
	return key
}

// sign returns the MAC and the trailer of the direction's next message.
func (d *direction) sign(msg []byte) (mac, trailer []byte) {
	trailer = binary.BigEndian.AppendUint32([]byte{0, 1}, d.seq)
	d.seq++
	d.mac.Reset()
	d.mac.Write(trailer[2:])
	d.mac.Write(msg)
	return d.mac.Sum(nil)[:macLen], trailer
}

func (l *digestLayer) MaxMessage() int { return l.max }

func (l *digestLayer) Wrap(msg []byte) ([]byte, error) {
	mac, trailer := l.out.sign(msg)
	out := append(make([]byte, 0, len(msg)+digestOverhead), msg...)
	if l.padded {
		n := des.BlockSize - (len(msg)+macLen)%des.BlockSize
		out = append(out, bytes.Repeat([]byte{byte(n)}, n)...)
	}
	out = append(out, mac...)
	if l.out.crypt != nil {
		l.out.crypt(out, out)
	}
	return append(out, trailer...), nil
}

func (l *digestLayer) Unwrap(wrapped []byte) ([]byte, error) {
	end := len(wrapped) - trailerLen
	if end < macLen || l.padded && end%des.BlockSize != 0 {
		return nil, errTampered
	}
	if l.in.crypt != nil {
		l.in.crypt(wrapped[:end], wrapped[:end])
	}
	msg, theirs := wrapped[:end-macLen], wrapped[end-macLen:]
	if l.padded {
		n := int(msg[len(msg)-1])
		if n > len(msg) {
			return nil, errTampered
		}
		msg = msg[:len(msg)-n]
	}
	if mac, trailer := l.in.sign(msg); !hmac.Equal(theirs, append(mac, trailer...)) {
		return nil, errTampered
	}
	return msg, nil
}

// A Reader is the stream that the wrapped messages from Next carry.
type Reader struct {
	Layer Layer
	Next  func() ([]byte, error)
	rest  []byte
}

func (r *Reader) Read(p []byte) (int, error) {
	for len(r.rest) == 0 {
		wrapped, err := r.Next()
		if err != nil {
			return 0, err
		}
		if r.rest, err = r.Layer.Unwrap(wrapped); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

// A Writer cuts what is written into messages, and hands each to Send, wrapped.
type Writer struct {
	Layer Layer
	Send  func(wrapped []byte) error
}

func (w Writer) Write(p []byte) (int, error) {
	for done := 0; done < len(p); {
		n := min(len(p)-done, w.Layer.MaxMessage())
		wrapped, err := w.Layer.Wrap(p[done : done+n])
		if err == nil {
			err = w.Send(wrapped)
		}
		if err != nil {
			return done, err
		}
		done += n
	}
	return len(p), nil
}
