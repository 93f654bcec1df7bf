package kerberos

import (
	"bytes"
	"crypto/hmac"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/jcmturner/gofork/encoding/asn1"
	"github.com/jcmturner/gokrb5/v8/asn1tools"
	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/crypto/etype"
	"github.com/jcmturner/gokrb5/v8/gssapi"
	"github.com/jcmturner/gokrb5/v8/iana/chksumtype"
	"github.com/jcmturner/gokrb5/v8/iana/flags"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/spnego"
	"github.com/jcmturner/gokrb5/v8/types"

	"github.com/gomr-project/gomr/internal/hadoop/sasl"
)

// initialToken returns the GSS token that opens a context with a service (RFC 4121, 4.1).
func (l *Login) initialToken(t ticket) ([]byte, types.Authenticator, error) {
	auth, err := types.NewAuthenticator(l.realm, l.name)
	if err != nil {
		return nil, auth, err
	}
	sum := make([]byte, 24)
	binary.LittleEndian.PutUint32(sum, 16) // the length of the channel bindings, which are unused
	binary.LittleEndian.PutUint32(sum[20:],
		gssapi.ContextFlagMutual|gssapi.ContextFlagSequence|gssapi.ContextFlagConf|gssapi.ContextFlagInteg)
	auth.Cksum = types.Checksum{CksumType: chksumtype.GSSAPI, Checksum: sum}
	auth.SeqNumber &= 1<<30 - 1 // Java counts in a signed int

	req, err := messages.NewAPReq(t.Ticket, t.key, auth)
	if err != nil {
		return nil, auth, err
	}
	types.SetFlag(&req.APOptions, flags.APOptionMutualRequired)
	body, err := req.Marshal()
	if err != nil {
		return nil, auth, err
	}
	oid, err := asn1.Marshal(gssapi.OIDKRB5.OID())
	return asn1tools.AddASNAppTag(slices.Concat(oid, []byte{1, 0}, body), 0), auth, err
}

// SPNEGO returns the token for an HTTP "Negotiate" header to host.
func (l *Login) SPNEGO(host string) ([]byte, error) {
	t, err := l.ticketFor("HTTP/" + host)
	if err != nil {
		return nil, err
	}
	inner, _, err := l.initialToken(t)
	if err != nil {
		return nil, err
	}
	token := spnego.SPNEGOToken{Init: true, NegTokenInit: spnego.NegTokenInit{
		MechTypes:      []asn1.ObjectIdentifier{gssapi.OIDKRB5.OID()},
		MechTokenBytes: inner,
	}}
	return token.Marshal()
}

// GSSAPI returns the SASL mechanism of RFC 4752 for one connection to service/host@REALM.
func (l *Login) GSSAPI(service string, policy sasl.Policy) sasl.Mechanism {
	g := &gss{login: l, service: service, policy: policy}
	g.next = g.open
	return g
}

type gss struct {
	login   *Login
	service string
	policy  sasl.Policy
	next    func(challenge []byte) ([]byte, error) // nil when done
	auth    types.Authenticator
	level   sasl.Protection
	layer   gssLayer
}

func (g *gss) Step(challenge []byte) ([]byte, error) {
	if g.next == nil {
		return nil, errors.New("the server sent a Kerberos challenge too many")
	}
	return g.next(challenge)
}

func (g *gss) Layer() (sasl.Layer, error) {
	if g.next != nil {
		return nil, errors.New("the server ended Kerberos authentication without proving who it is")
	}
	if g.level == sasl.Authentication {
		return nil, nil
	}
	return &g.layer, nil
}

func (g *gss) open([]byte) ([]byte, error) {
	t, err := g.login.ticketFor(g.service)
	if err != nil {
		return nil, err
	}
	token, auth, err := g.login.initialToken(t)
	g.auth, g.next = auth, g.verify
	g.layer = gssLayer{key: t.key, sent: uint64(auth.SeqNumber)}
	return token, err
}

// verify checks the server's AP-REP.
func (g *gss) verify(challenge []byte) ([]byte, error) {
	var token spnego.KRB5Token
	if err := token.Unmarshal(challenge); err != nil {
		return nil, err
	}
	if token.IsKRBError() {
		return nil, g.login.explain(token.KRBError, g.service)
	}
	plain, err := crypto.DecryptEncPart(token.APRep.EncPart, g.layer.key, keyusage.AP_REP_ENCPART)
	if err != nil {
		return nil, fmt.Errorf("the server is not %s: %w", g.service, err)
	}
	var rep messages.EncAPRepPart
	if err := rep.Unmarshal(plain); err != nil {
		return nil, err
	}
	if rep.CTime.Unix() != g.auth.CTime.Unix() || rep.Cusec != g.auth.Cusec {
		return nil, errors.New("the server's Kerberos reply answers another request")
	}
	g.layer.received = uint64(uint32(rep.SequenceNumber))
	if len(rep.Subkey.KeyValue) > 0 {
		g.layer.key, g.layer.flags = rep.Subkey, flagAcceptorSubkey
	}
	g.layer.etype, err = crypto.GetEtype(g.layer.key.KeyType)
	g.next = g.choose
	return nil, err
}

// choose answers the server's offer: a set of levels, then its buffer's size in three bytes.
func (g *gss) choose(challenge []byte) ([]byte, error) {
	offer, err := g.layer.Unwrap(challenge)
	if err != nil {
		return nil, err
	}
	if len(offer) != 4 {
		return nil, errors.New("malformed offer of GSSAPI protection")
	}
	if g.level, err = g.policy.Choose(sasl.Protection(offer[0])); err != nil {
		return nil, err
	}
	g.layer.max = max(int(binary.BigEndian.Uint32(offer)&0xffffff)-wrapOverhead, 1)
	answer, err := g.layer.Wrap([]byte{byte(g.level), 1, 0, 0})
	if g.level == sasl.Privacy {
		g.layer.flags |= flagSealed
	}
	g.next = nil
	return answer, err
}

// A wrap token (RFC 4121, 4.2.6.2) is a header and a body:
//
//	header  0x0504  flags  0xFF  extra(2)  rotation(2)  sequence(8)
//	signed  message  checksum(message header)     extra: the checksum's length
//	sealed  encrypt(message filler header)        extra: the filler's length
//
// The body is rotated right. The header inside the checksum has no extra and
// no rotation; the one inside the encryption has no rotation.
const (
	flagAcceptor       = 1
	flagSealed         = 2
	flagAcceptorSubkey = 4

	headerLen    = 16
	wrapOverhead = 128
)

var errBadToken = errors.New("a Kerberos-protected message failed its integrity check")

type gssLayer struct {
	key            types.EncryptionKey
	etype          etype.EType
	flags          byte
	sent, received uint64
	max            int
}

func (l *gssLayer) MaxMessage() int { return l.max }

func (l *gssLayer) Wrap(msg []byte) ([]byte, error) {
	header := binary.BigEndian.AppendUint64([]byte{5, 4, l.flags, 0xff, 0, 0, 0, 0}, l.sent)
	l.sent++
	if l.flags&flagSealed != 0 {
		_, body, err := l.etype.EncryptMessage(l.key.KeyValue, slices.Concat(msg, header), keyusage.GSSAPI_INITIATOR_SEAL)
		return append(header, body...), err
	}
	sum, err := l.etype.GetChecksumHash(l.key.KeyValue, slices.Concat(msg, header), keyusage.GSSAPI_INITIATOR_SEAL)
	binary.BigEndian.PutUint16(header[4:], uint16(len(sum)))
	return slices.Concat(header, msg, sum), err
}

func (l *gssLayer) Unwrap(token []byte) ([]byte, error) {
	sumLen := l.etype.GetHMACBitLength() / 8
	if len(token) < headerLen+sumLen || token[0] != 5 || token[1] != 4 || token[2]&flagAcceptor == 0 ||
		binary.BigEndian.Uint64(token[8:]) != l.received {
		return nil, errBadToken
	}
	l.received++
	header, body := token[:headerLen], token[headerLen:]
	extra := int(binary.BigEndian.Uint16(header[4:]))
	rotation := int(binary.BigEndian.Uint16(header[6:])) % len(body)
	body = slices.Concat(body[rotation:], body[:rotation])
	clear(header[6:8])

	if header[2]&flagSealed != 0 {
		if len(body) < l.etype.GetConfounderByteSize()+extra+headerLen+sumLen {
			return nil, errBadToken
		}
		plain, err := l.etype.DecryptMessage(l.key.KeyValue, body, keyusage.GSSAPI_ACCEPTOR_SEAL)
		if err != nil || !bytes.HasSuffix(plain, header) {
			return nil, errBadToken
		}
		return plain[:len(plain)-headerLen-extra], nil
	}
	clear(header[4:6])
	msg, theirs := body[:len(body)-sumLen], body[len(body)-sumLen:]
	sum, err := l.etype.GetChecksumHash(l.key.KeyValue, slices.Concat(msg, header), keyusage.GSSAPI_ACCEPTOR_SEAL)
	if err != nil || !hmac.Equal(sum, theirs) || l.flags&flagSealed != 0 {
		return nil, errBadToken
	}
	return msg, nil
}
