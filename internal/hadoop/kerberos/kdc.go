package kerberos

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/iana/errorcode"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

// The exchanges with a KDC are ours, on gokrb5's messages. Its client picks a
// keytab's key by the wrong rule, and cannot cross two trusts.

// ErrNoKDC is matched by the errors of a KDC that could not be reached.
var ErrNoKDC = errors.New("cannot reach a Kerberos KDC")

const (
	kdcTimeout = 5 * time.Second
	maxReply   = 1 << 20
)

type marshaler interface{ Marshal() ([]byte, error) }

// exchange asks a realm's KDCs in turn. A refusal is a messages.KRBError.
func (l *Login) exchange(realm string, req marshaler) ([]byte, error) {
	data, err := req.Marshal()
	if err != nil {
		return nil, err
	}
	networks := []string{"udp", "tcp"}
	if len(data) > l.config.LibDefaults.UDPPreferenceLimit {
		networks = []string{"tcp", "udp"}
	}
	var failure error
	for _, network := range networks {
		_, kdcs, err := l.config.GetKDCs(realm, network == "tcp")
		if err != nil {
			failure = err
		}
		for i := range len(kdcs) {
			reply, err := send(network, kdcs[i+1], data)
			if err != nil {
				failure = err
				continue
			}
			var refusal messages.KRBError
			if refusal.Unmarshal(reply) != nil {
				return reply, nil
			}
			if !refused(refusal, errorcode.KRB_ERR_RESPONSE_TOO_BIG, errorcode.KDC_ERR_SVC_UNAVAILABLE) {
				return nil, refusal
			}
			failure = refusal
		}
	}
	return nil, fmt.Errorf("%w of %s; check krb5.conf: %v", ErrNoKDC, realm, failure) //nolint:errorlint // One meaning.
}

// send makes one exchange. Over TCP, a 4-byte length precedes each message.
func send(network, addr string, request []byte) ([]byte, error) {
	conn, err := net.DialTimeout(network, addr, kdcTimeout)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if err := conn.SetDeadline(time.Now().Add(kdcTimeout)); err != nil {
		return nil, err
	}
	if network == "udp" {
		if _, err := conn.Write(request); err != nil {
			return nil, err
		}
		reply := make([]byte, 1<<16)
		n, err := conn.Read(reply)
		return reply[:n], err
	}
	if err := writeSized(conn, request); err != nil {
		return nil, err
	}
	var size uint32
	if err := binary.Read(conn, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	return readSized(conn, size)
}

func writeSized(w io.Writer, message []byte) error {
	_, err := w.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(message))), message...))
	return err
}

func readSized(r io.Reader, size uint32) ([]byte, error) {
	if size > maxReply {
		return nil, fmt.Errorf("a reply of %d bytes", size)
	}
	reply := make([]byte, size)
	_, err := io.ReadFull(r, reply)
	return reply, err
}

// refused reports whether err is a KDC's refusal with one of the codes.
func refused(err error, codes ...int32) bool {
	refusal, ok := errors.AsType[messages.KRBError](err)
	return ok && slices.Contains(codes, refusal.ErrorCode)
}

var errWrongKey = errors.New("the KDC's reply is under another key")

// open decrypts a reply, and checks that it answers the request.
func open(
	reply messages.KDCRepFields, key types.EncryptionKey, usage uint32, asked messages.KDCReqBody,
) (ticket, error) {
	plain, err := crypto.DecryptEncPart(reply.EncPart, key, usage)
	if err != nil {
		return ticket{}, errWrongKey
	}
	var part messages.EncKDCRepPart
	if err := part.Unmarshal(plain); err != nil {
		return ticket{}, err
	}
	// Only the encrypted name can be believed. It is the one asked for, or a referral.
	referral := usage != keyusage.AS_REP_ENCPART && nextRealm(part.SName) != ""
	same := strings.EqualFold(part.SName.PrincipalNameString(), asked.SName.PrincipalNameString())
	if part.Nonce != asked.Nonce || !same && !referral {
		return ticket{}, errors.New("the KDC's reply does not answer the request")
	}
	return ticket{Ticket: reply.Ticket, key: part.Key, expires: part.EndTime, leadsTo: nextRealm(part.SName)}, nil
}

// nextRealm returns the realm whose KDC takes a ticket of that name, or "" for a service's.
func nextRealm(name types.PrincipalName) string {
	if parts := name.NameString; len(parts) == 2 && parts[0] == "krbtgt" {
		return parts[1]
	}
	return ""
}

// explain rewords an error from the KDC.
func (l *Login) explain(err error, service string) error {
	switch {
	case refused(err, errorcode.KRB_AP_ERR_SKEW, errorcode.KRB_AP_ERR_TKT_NYV):
		return errors.New("this machine's clock is too far from the Kerberos KDC's: set the time, then try again")
	case refused(err, errorcode.KDC_ERR_C_PRINCIPAL_UNKNOWN):
		return fmt.Errorf("the Kerberos KDC does not know the principal %s", l.Principal())
	case refused(err, errorcode.KDC_ERR_S_PRINCIPAL_UNKNOWN):
		return fmt.Errorf("the Kerberos KDC does not know the service %s: "+
			"check the server's host name and its principal in the Hadoop configuration", service)
	case refused(err, errorcode.KRB_AP_ERR_TKT_EXPIRED):
		return fmt.Errorf("the Kerberos ticket of %s has expired: run `kinit`", l.Principal())
	case refused(err, errorcode.KDC_ERR_ETYPE_NOSUPP):
		return fmt.Errorf("the Kerberos KDC has no AES key for %s or %s, and gomr needs one", l.Principal(), service)
	case l.keytab != "" && (refused(err, errorcode.KDC_ERR_PREAUTH_FAILED) || errors.Is(err, errWrongKey)):
		return fmt.Errorf("the key of %s in %s is not the KDC's: the keytab is out of date", l.Principal(), l.keytab)
	}
	return fmt.Errorf("no Kerberos ticket for %s: %w", service, err)
}
