package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/iana/errorcode"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/iana/patype"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

func (l *Login) loginFromKeytab() error {
	keys, err := l.readKeys()
	if err != nil {
		return err
	}
	tgt, err := l.authenticate(keys)
	if err != nil {
		return l.explain(err, "krbtgt/"+l.realm+"@"+l.realm)
	}
	l.tgt = tgt
	return nil
}

// A storedKey is one of a principal's entries in a keytab.
type storedKey struct {
	types.EncryptionKey
	version int64
	written time.Time
}

// readKeys returns the principal's keys, newest first. As for kinit, their versions
// need not be the KDC's.
func (l *Login) readKeys() ([]types.EncryptionKey, error) {
	data, err := os.ReadFile(l.keytab)
	if err != nil {
		// A call on an HDFS file must not seem to say that that file is missing.
		return nil, fmt.Errorf("cannot read the keytab: %v", err) //nolint:errorlint // See above.
	}
	kt := keytab.New()
	if guard(kt.Unmarshal, data) != nil || len(kt.Entries) == 0 { // gokrb5's message would quote the keys
		return nil, fmt.Errorf("%s is not a keytab, or is empty", l.keytab)
	}
	if l.realm == "" {
		l.name, l.realm = types.ParseSPNString(kt.Entries[0].Principal.String())
	}
	var names []string
	var own []storedKey
	for _, e := range kt.Entries {
		names = append(names, e.Principal.String())
		if _, err := crypto.GetEtype(e.Key.KeyType); err == nil && e.Principal.String() == l.Principal() {
			own = append(own, storedKey{e.Key, int64(e.KVNO), e.Timestamp})
		}
	}
	switch {
	case len(own) > 0:
		return newestFirst(own), nil
	case slices.Contains(names, l.Principal()):
		return nil, fmt.Errorf("the keytab %s has only keys such as DES or Camellia for %s: ask for one with an AES key",
			l.keytab, l.Principal())
	}
	slices.Sort(names)
	return nil, fmt.Errorf("the keytab %s has no key for %s, only for %s",
		l.keytab, l.Principal(), strings.Join(slices.Compact(names), ", "))
}

// newestFirst orders keys by version, as kinit does. Older tools keep a version in one
// byte, so a low one that was written no earlier than one near 256 has wrapped round:
// 1 then follows 255.
func newestFirst(stored []storedKey) []types.EncryptionKey {
	rank := func(k storedKey) int64 {
		precedes := func(other storedKey) bool { return other.version > 240 && !other.written.After(k.written) }
		if k.version < 128 && slices.ContainsFunc(stored, precedes) {
			return k.version + 1<<32
		}
		return k.version
	}
	byRank := func(a, b storedKey) int { return cmp.Compare(rank(b), rank(a)) }
	var keys []types.EncryptionKey
	for _, k := range slices.SortedStableFunc(slices.Values(stored), byRank) {
		keys = append(keys, k.EncryptionKey)
	}
	return keys
}

// authenticate gets a ticket-granting ticket. It proves at most one key to the KDC,
// which may lock an account after a few wrong ones.
func (l *Login) authenticate(keys []types.EncryptionKey) (ticket, error) {
	req, err := messages.NewASReqForTGT(l.realm, l.config, l.name)
	if err != nil {
		return ticket{}, err
	}
	// The KDC answers under the first type that it has a key of. The rest are for the session's key.
	var etypes []int32
	for _, key := range keys {
		etypes = append(etypes, key.KeyType)
	}
	req.ReqBody.EType = append(etypes, req.ReqBody.EType...)

	data, err := l.exchange(l.realm, &req)
	if refusal, ok := errors.AsType[messages.KRBError](err); ok && refused(err, errorcode.KDC_ERR_PREAUTH_REQUIRED) {
		proof, proofErr := timestamp(keys, refusal)
		if proofErr != nil {
			return ticket{}, proofErr
		}
		req.PAData = append(req.PAData, proof)
		data, err = l.exchange(l.realm, &req)
	}
	if err != nil {
		return ticket{}, err
	}
	var reply messages.ASRep
	if err := reply.Unmarshal(data); err != nil {
		return ticket{}, err
	}
	for _, key := range keys {
		if key.KeyType != reply.EncPart.EType {
			continue
		}
		if t, err := open(reply.KDCRepFields, key, keyusage.AS_REP_ENCPART, req.ReqBody); !errors.Is(err, errWrongKey) {
			return t, err
		}
	}
	return ticket{}, errWrongKey
}

// timestamp returns the time, encrypted under the newest key of a type that the KDC offers.
func timestamp(keys []types.EncryptionKey, refusal messages.KRBError) (types.PAData, error) {
	offered := offeredTypes(refusal)
	i := slices.IndexFunc(keys, func(key types.EncryptionKey) bool {
		return len(offered) == 0 || slices.Contains(offered, key.KeyType)
	})
	if i < 0 {
		return types.PAData{}, errWrongKey
	}
	now, err := types.GetPAEncTSEncAsnMarshalled()
	if err != nil {
		return types.PAData{}, err
	}
	encrypted, err := crypto.GetEncryptedData(now, keys[i], keyusage.AS_REQ_PA_ENC_TIMESTAMP, 0)
	if err != nil {
		return types.PAData{}, err
	}
	value, err := encrypted.Marshal()
	return types.PAData{PADataType: patype.PA_ENC_TIMESTAMP, PADataValue: value}, err
}

// offeredTypes returns the types of key that a demand for pre-authentication names, if any.
func offeredTypes(refusal messages.KRBError) []int32 {
	var hints types.PADataSequence
	_ = hints.Unmarshal(refusal.EData) // without hints, any key is worth a try
	var etypes []int32
	for _, hint := range hints {
		entries, _ := hint.GetETypeInfo2() // it refuses other kinds of hint
		for _, e := range entries {
			etypes = append(etypes, e.EType)
		}
	}
	return etypes
}
