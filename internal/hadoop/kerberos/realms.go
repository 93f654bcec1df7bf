package kerberos

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/iana/errorcode"
	"github.com/jcmturner/gokrb5/v8/iana/flags"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/iana/patype"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

const maxHops = 10

// serviceTicket follows trusts from the user's realm to a service's, and then any referrals.
func (l *Login) serviceTicket(name types.PrincipalName, realm string) (ticket, error) {
	t := l.tgt
	for range maxHops {
		var err error
		if t.leadsTo != realm {
			if t, err = l.towards(realm, t); err != nil {
				return ticket{}, err
			}
			continue
		}
		if t, err = l.request(name, t); err != nil {
			return ticket{}, l.explain(err, name.PrincipalNameString()+"@"+realm)
		}
		if t.leadsTo == "" {
			return t, nil
		}
		realm = t.leadsTo
	}
	return ticket{}, fmt.Errorf("the Kerberos KDCs refer %s round in a circle", name.PrincipalNameString())
}

// towards returns a ticket for a realm, or for the nearest to it that tgt's realm trusts.
func (l *Login) towards(realm string, tgt ticket) (ticket, error) {
	path := l.path(realm)
	path = path[slices.Index(path, tgt.leadsTo)+1:]
	for _, next := range slices.Backward(path) {
		t, err := l.request(tgtName(next), tgt)
		if err == nil {
			return t, nil
		}
		if !refused(err, errorcode.KDC_ERR_S_PRINCIPAL_UNKNOWN) {
			return ticket{}, l.explain(err, "krbtgt/"+next+"@"+tgt.leadsTo)
		}
	}
	return ticket{},
		fmt.Errorf("the Kerberos KDC does not know the service krbtgt/%s@%s, or another trust on the way there: "+
			"check the realm of the server's principal, and [capaths] in krb5.conf", realm, tgt.leadsTo)
}

// path returns the realms after the user's on the way to another: those of
// [capaths], or else up their names' hierarchy and down again. From A.CORP.COM to
// B.CORP.COM, that is CORP.COM and B.CORP.COM.
func (l *Login) path(to string) []string {
	if listed := l.profile["capaths/"+l.realm+"/"+to]; len(listed) > 0 {
		path := slices.DeleteFunc(strings.Fields(strings.Join(listed, " ")), func(r string) bool { return r == "." })
		return append(path, to)
	}
	up, down := ancestors(l.realm), ancestors(to)
	for i, realm := range up {
		if j := slices.Index(down, realm); j >= 0 {
			up, down = up[:i+1], down[:j]
			break
		}
	}
	slices.Reverse(down)
	return slices.Concat(up[1:], down)
}

// realmOf returns the realm that [domain_realm] gives a host, or "". The nearest domain
// wins. As for MIT and Java, and unlike for gokrb5, it needs no leading dot.
func realmOf(domains map[string]string, host string) string {
	for i, domain := range ancestors(strings.ToLower(host)) {
		if realm := domains["."+domain]; realm != "" && i > 0 {
			return realm
		}
		if realm := domains[domain]; realm != "" {
			return realm
		}
	}
	return ""
}

// ancestors returns a realm or a host, and each shorter end of its name.
func ancestors(realm string) []string {
	var all []string
	for more := true; more; _, realm, more = strings.Cut(realm, ".") {
		all = append(all, realm)
	}
	return all
}

// request asks the KDC that takes tgt for a ticket.
func (l *Login) request(name types.PrincipalName, tgt ticket) (ticket, error) {
	req, err := messages.NewTGSReq(l.name, tgt.leadsTo, l.config, tgt.Ticket, tgt.key, name, false)
	if err != nil {
		return ticket{}, err
	}
	if name.NameType == nametype.KRB_NT_SRV_HST { // its realm is a guess, so ask for referrals (RFC 6806)
		types.SetFlag(&req.ReqBody.KDCOptions, flags.Canonicalize)
	}
	proof, err := l.authenticator(req.ReqBody, tgt)
	if err != nil {
		return ticket{}, err
	}
	req.PAData = types.PADataSequence{{PADataType: patype.PA_TGS_REQ, PADataValue: proof}}
	data, err := l.exchange(tgt.leadsTo, &req)
	if err != nil {
		return ticket{}, err
	}
	var reply messages.TGSRep
	if err := reply.Unmarshal(data); err != nil {
		return ticket{}, err
	}
	return open(reply.KDCRepFields, tgt.key, keyusage.TGS_REP_ENCPART_SESSION_KEY, req.ReqBody)
}

// authenticator proves a request. It names the user's own realm, where gokrb5's
// names the one that issued the ticket.
func (l *Login) authenticator(body messages.KDCReqBody, tgt ticket) ([]byte, error) {
	data, err := body.Marshal()
	if err != nil {
		return nil, err
	}
	etype, err := crypto.GetEtype(tgt.key.KeyType)
	if err != nil {
		return nil, err
	}
	sum, err := etype.GetChecksumHash(tgt.key.KeyValue, data, keyusage.TGS_REQ_PA_TGS_REQ_AP_REQ_AUTHENTICATOR_CHKSUM)
	if err != nil {
		return nil, err
	}
	a, err := types.NewAuthenticator(l.realm, l.name)
	if err != nil {
		return nil, err
	}
	a.Cksum = types.Checksum{CksumType: etype.GetHashID(), Checksum: sum}
	req, err := messages.NewAPReq(tgt.Ticket, tgt.key, a)
	if err != nil {
		return nil, err
	}
	return req.Marshal()
}
