package kerberos

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jcmturner/gokrb5/v8/iana/errorcode"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

const siteFile = "\ufeff" + `# comment
includedir /no/such/folder
[libdefaults]
  default_realm = A.COM # the main one
  default_realm = LATER.COM
  dns_lookup_kdc = NO
[realms]
  A.COM = {
    kdc = one.a.com
    auth_to_local_names = {
      kdc = not-a-kdc
    }
    kdc = tcp/two.a.com:750
  }
[domain_realm]
  .B.com = B.COM
[realms]
  B.COM =
  {
    kdc = [::1]
  }
[capaths]
  A.COM =
  {
    B.COM = HUB.COM
  }
`

func parse(t testing.TB, text string) (profile, error) {
	path := filepath.Join(t.TempDir(), "krb5.conf")
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "SELF", path)), 0o600); err != nil {
		t.Fatal(err)
	}
	p := profile{}
	return p, p.addFile(path, 0)
}

func TestProfile(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n"} {
		p, err := parse(t, strings.ReplaceAll(siteFile, "\n", newline))
		if err != nil {
			t.Fatal(err)
		}
		if got := (&Login{profile: p, realm: "A.COM"}).path("B.COM"); fmt.Sprint(got) != "[HUB.COM B.COM]" {
			t.Errorf("the path is %v", got)
		}
		c, kdcs := p.config(), map[string][]string{}
		for _, r := range c.Realms {
			kdcs[r.Realm] = r.KDC
		}
		got := fmt.Sprint(c.LibDefaults.DefaultRealm, " ", c.LibDefaults.DNSLookupKDC, " ",
			realmOf(c.DomainRealm, "x.b.com"), " ", kdcs)
		if want := "A.COM false B.COM map[A.COM:[one.a.com:88 two.a.com:750] B.COM:[[::1]:88]]"; got != want {
			t.Errorf("got %s", got)
		}
	}
	for text, want := range map[string]string{"include SELF": "circle", "[realms]\n\noops": "krb5.conf:3"} {
		if _, err := parse(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func FuzzProfile(f *testing.F) {
	f.Add(siteFile)
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := parse(t, strings.ReplaceAll(text, "include", "")); err == nil {
			p.config()
		}
	})
}

func TestExplain(t *testing.T) {
	l := &Login{name: types.NewPrincipalName(1, "ann"), realm: "A.COM", keytab: "k"}
	for code, want := range map[int32]string{
		errorcode.KRB_AP_ERR_SKEW:             "clock",
		errorcode.KDC_ERR_C_PRINCIPAL_UNKNOWN: "does not know the principal ann@A.COM",
		errorcode.KDC_ERR_S_PRINCIPAL_UNKNOWN: "does not know the service nn/h",
		errorcode.KRB_AP_ERR_TKT_EXPIRED:      "run `kinit`",
		errorcode.KDC_ERR_PREAUTH_FAILED:      "out of date",
	} {
		if got := l.explain(messages.KRBError{ErrorCode: code}, "nn/h").Error(); !strings.Contains(got, want) ||
			strings.Contains(got, "KRB Error") {
			t.Errorf("code %d: %s", code, got)
		}
	}
}
