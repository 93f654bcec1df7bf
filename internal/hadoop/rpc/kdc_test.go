package rpc

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/kerberos"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// ticketCache returns a cache, in MIT's format 3, with a made-up ticket of ann@TEST.
func ticketCache(t *testing.T) []byte {
	tgt := messages.Ticket{
		TktVNO: 5,
		Realm:  "TEST",
		SName:  types.NewPrincipalName(nametype.KRB_NT_SRV_INST, "krbtgt/TEST"),
	}
	ticket, err := tgt.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	const aes = uint16(etypeID.AES128_CTS_HMAC_SHA1_96)
	b, end := []byte{5, 3}, uint32(time.Now().Add(time.Hour).Unix())
	for _, field := range []any{
		[2]uint32{1, 1}, "TEST", "ann", // the owner: a name's type and length, its realm and its parts
		[2]uint32{1, 1}, "TEST", "ann", [2]uint32{2, 2}, "TEST", "krbtgt", "TEST", // client and server
		aes, aes, "sixteen byte key", [4]uint32{0, 0, end, end},
		false, [3]uint32{}, string(ticket), "", // no flags, addresses or authorization data
	} {
		if s, ok := field.(string); ok {
			b = append(binary.BigEndian.AppendUint32(b, uint32(len(s))), s...)
		} else if b, err = binary.Append(b, binary.BigEndian, field); err != nil {
			t.Fatal(err)
		}
	}
	return b
}

// withoutKDC logs the test in to a realm whose KDC hangs up on everyone.
func withoutKDC(t *testing.T) {
	kdc, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { kdc.Close() })
	go func() {
		for c, err := kdc.Accept(); err == nil; c, err = kdc.Accept() {
			c.Close()
		}
	}()
	for name, content := range map[string][]byte{
		"KRB5CCNAME": ticketCache(t),
		"KRB5_CONFIG": fmt.Appendf(nil, "[libdefaults]\ndefault_realm = TEST\nudp_preference_limit = 1\n[realms]\n"+
			"TEST = {\nkdc = %s\n}\n", kdc.Addr()),
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		t.Setenv(name, path)
	}
	t.Setenv("KRB5KEYTAB", "")
	t.Setenv("KRB5PRINCIPAL", "")
}

// A KDC that is missing from the start is a mistake in krb5.conf, and is reported
// at once. A client that has been let in before waits for it.
func TestKDCOutage(t *testing.T) {
	withoutKDC(t)
	c := conf.New()
	c.Set("hadoop.security.authentication", "kerberos")
	c.Set("ipc.client.fallback-to-simple-auth-allowed", "true") // how the fake lets a client in
	c.Set("principal", "nn/host@TEST")
	id, err := auth.Current(c)
	if err != nil {
		t.Fatal(err)
	}
	addr := serve(t, make(chan *pb.CallHeader, 2), askTicket, hangUp, askTicket, askTicket, succeed)
	client, err := New(c, id, Service{
		Name:         "NameNode",
		Addrs:        []string{addr},
		PrincipalKey: "principal",
		MaxWait:      time.Minute,
	})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	if err := client.Call(t.Context(), "rename", nil, nil); !errors.Is(err, kerberos.ErrNoKDC) {
		t.Fatalf("from the start: %v", err)
	}
	if err := client.Call(t.Context(), "rename", nil, nil); err != nil {
		t.Errorf("later: %v", err)
	}
}
