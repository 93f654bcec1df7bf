package kerberos

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"testing"
)

func (f forest) admin(realm string, commands ...string) {
	f.t.Helper()
	f.run(strings.Join(commands, "\n")+"\n", "kadmin.local", "-r", realm)
}

// configure gives clients a file of their own, which comes before the forest's.
func (f forest) configure(text string) {
	name := f.path(rand.Text())
	f.check(os.WriteFile(name, []byte(text), 0o600))
	f.t.Setenv("KRB5_CONFIG", name+":"+f.path("krb5.conf"))
}

// Each user has a key of one type only, and so has each one's ticket-granting ticket.
func TestEachTypeOfKey(t *testing.T) {
	f := newForest(t)
	for _, etype := range []string{"aes128-cts", "aes128-sha2", "aes256-sha2", "rc4-hmac", "des3-cbc-sha1"} {
		t.Run(etype, func(t *testing.T) {
			f := forest{t, f.dir}
			name := f.path(etype)
			f.admin(child, "addprinc -randkey +requires_preauth "+etype,
				fmt.Sprintf("ktadd -k %s -e %s:normal %[2]s", name, etype),
				fmt.Sprintf("cpw -randkey -e %s:normal,aes256-cts:normal krbtgt/%s", etype, child))
			f.run("", "kinit", "-kt", name, etype)
			f.wantTicket(FromKeytab(name, ""))
			f.wantTicket(FromCache())
		})
	}
}

func TestKeytabsThatKadminHasEdited(t *testing.T) {
	f := newForest(t)
	name, odd := f.path("edited"), `svc.etl\@corp.test`
	f.admin(child, "addprinc -randkey +requires_preauth etl/Host.Corp", "addprinc -randkey "+odd,
		"ktadd -k "+name+" bob", "ktadd -k "+name+" etl/Host.Corp", "ktadd -k "+name+" "+odd,
		"ktadd -k "+name+" etl/Host.Corp", "ktremove -k "+name+" bob all", "ktremove -k "+name+" etl/Host.Corp old")
	for _, prefix := range []string{"", "FILE:", "WRFILE:"} {
		for _, principal := range []string{"etl/Host.Corp", odd, odd + "@" + child} {
			t.Run(prefix+principal, func(t *testing.T) {
				f := forest{t, f.dir}
				f.run("", "kinit", "-kt", prefix+name, principal)
				f.wantTicket(FromKeytab(prefix+name, principal))
				f.wantTicket(FromCache())
			})
		}
	}
}

func TestKeytabOfATypeThatJavaLacksToo(t *testing.T) {
	f := newForest(t)
	_, err := FromKeytab(f.keytab(ann, "new 1 camellia256-cts"), "")
	if err == nil || !strings.Contains(err.Error(), "AES") {
		t.Errorf("got %v", err)
	}
}

// A web server's principal has no realm. MIT's kvno is the judge of how it is found.
func TestRealmOfAWebServer(t *testing.T) {
	f := newForest(t)
	f.admin(hadoop, "addprinc -randkey HTTP/kms.lake.example", "addprinc -randkey HTTP/kms.referred.example")
	f.run("new\n", "kinit", ann)
	client, _, _ := strings.Cut(f.read("krb5.conf"), "[domain_realm]")
	for _, c := range []struct{ name, host, mapping string }{
		{"host", "kms.lake.example", "kms.lake.example = " + hadoop},
		{"domain", "kms.lake.example", ".lake.example = " + hadoop},
		{"domain without a dot", "kms.lake.example", "lake.example = " + hadoop},
		{"nearest domain", "kms.lake.example", ".example = " + parent + "\nlake.example = " + hadoop},
		{"referrals", "kms.referred.example", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := forest{t, f.dir}
			f.check(os.WriteFile(f.path("client.conf"), []byte(client+"[domain_realm]\n"+c.mapping+"\n"), 0o600))
			t.Setenv("KRB5_CONFIG", f.path("client.conf"))
			f.run("", "kvno", "--no-store", "-S", "HTTP", c.host)
			l, err := FromCache()
			f.check(err)
			got, err := l.ticketFor("HTTP/" + c.host)
			f.check(err)
			if got.Realm != hadoop {
				t.Errorf("the ticket is from %s", got.Realm)
			}
		})
	}
}

func TestCachesThatKrb5ConfNames(t *testing.T) {
	f := newForest(t)
	t.Setenv("KRB5CCNAME", "") // to have it restored
	os.Unsetenv("KRB5CCNAME")
	t.Setenv("USER", "") // as under cron
	t.Setenv("TMPDIR", f.dir)
	f.check(os.Mkdir(f.path("all"), 0o700))
	for _, settings := range []string{
		"default_ccache_name = FILE:%{TEMP}/by-%{username}",
		"default_ccache_name = DIR:" + f.dir + "/by-%{uid}%{null}",
		"default_ccache_name = DIR::" + f.dir + "/all/tkt-one",
		"default_ccache_name = " + f.dir + "/old\nccache_type = 3",
		`default_ccache_name = "FILE:` + f.dir + `/with space"`,
	} {
		t.Run(settings, func(t *testing.T) {
			f := forest{t, f.dir}
			f.configure("[libdefaults]\n" + settings + "\n")
			f.run("new\n", "kinit", ann)
			f.run("", "kvno", service) // which leaves other realms' tickets in the cache
			f.wantTicket(FromCache())
		})
	}
}
