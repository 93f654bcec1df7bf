package kerberos

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/messages"

	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// The user's realm is two trusts from the service's, as a child domain of Active Directory is.
const (
	child, parent, hadoop = "CHILD.CORP.TEST", "CORP.TEST", "GOMR.TEST"
	ann, service          = "ann@" + child, "nn/host@" + hadoop
)

// A forest is three realms in one of MIT's KDCs.
type forest struct {
	t   *testing.T
	dir string
}

func newForest(t *testing.T) forest {
	testenv.Need(t, "krb5kdc", "kdb5_util", "kadmin.local", "kinit", "ktutil")
	f := forest{t, t.TempDir()}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	f.check(err)
	l.Close()
	config := fmt.Sprintf("[libdefaults]\ndefault_realm = %s\ndns_lookup_kdc = false\nkcm_socket = %s\n"+
		"dns_canonicalize_hostname = false\nallow_rc4 = true\nallow_des3 = true\n"+
		"[kdcdefaults]\nkdc_listen = %s\nkdc_tcp_listen = %[3]s\n[logging]\nkdc = FILE:%s\n[realms]\n",
		child, f.path(".heim_org.h5l.kcm-socket"), l.Addr(), f.path("log"))
	for _, realm := range []string{child, parent, hadoop} {
		config += fmt.Sprintf("%s = {\nkdc = %s\ndatabase_name = %s\nkey_stash_file = %[3]s.stash\n}\n",
			realm, l.Addr(), f.path(realm))
	}
	config += "[domain_realm]\n.referred.example = " + hadoop + "\n"
	f.check(os.WriteFile(f.path("krb5.conf"), []byte(config), 0o600))
	t.Setenv("KRB5_CONFIG", f.path("krb5.conf"))
	t.Setenv("KRB5_KDC_PROFILE", f.path("krb5.conf"))
	t.Setenv("KRB5CCNAME", "FILE:"+f.path("cache"))

	toParent, toHadoop := "addprinc -pw a krbtgt/"+parent+"@"+child, "addprinc -pw b krbtgt/"+hadoop+"@"+parent
	for realm, commands := range map[string][]string{
		child:  {toParent, "addprinc -pw new +requires_preauth ann", "addprinc -pw new bob"},
		parent: {toParent, toHadoop},
		hadoop: {toHadoop, "addprinc -randkey " + service, "ktadd -k " + f.path("service") + " " + service},
	} {
		f.run("", "kdb5_util", "create", "-s", "-r", realm, "-P", "master")
		f.admin(realm, commands...)
	}
	f.start(exec.Command("krb5kdc", "-n", "-r", child, "-r", parent, "-r", hadoop), "tcp", l.Addr().String())
	return f
}

func (f forest) path(name string) string { return filepath.Join(f.dir, name) }

func (f forest) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f forest) run(stdin, program string, args ...string) {
	f.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Stdin = strings.NewReader(stdin)
	if out, err := cmd.CombinedOutput(); err != nil {
		f.t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

// start runs a daemon until the test ends, and waits until it listens.
func (f forest) start(cmd *exec.Cmd, network, addr string) {
	f.check(cmd.Start())
	f.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(10 * time.Millisecond) {
		if conn, err := net.Dial(network, addr); err == nil {
			conn.Close()
			return
		}
	}
	f.t.Fatalf("%s does not listen", cmd)
}

// keytab writes entries such as "password kvno aes256-cts" in one run of ktutil.
func (f forest) keytab(principal string, entries ...string) string {
	name, script := f.path(rand.Text()), ""
	for _, entry := range entries {
		e := strings.Fields(entry)
		script += fmt.Sprintf("addent -password -p %s -k %s -e %s\n%s\n", principal, e[1], e[2], e[0])
	}
	f.run(script+"wkt "+name+"\n", "ktutil")
	return name
}

// wantTicket checks that the service can read the ticket that a login gets for it.
func (f forest) wantTicket(l *Login, err error) {
	f.t.Helper()
	f.check(err)
	got, err := l.ticketFor(service)
	f.check(err)
	kt, err := keytab.Load(f.path("service"))
	f.check(err)
	f.check(got.DecryptEncPart(kt, nil))
	part := got.DecryptedEncPart
	if owner := part.CName.PrincipalNameString() + "@" + part.CRealm; owner != l.Principal() ||
		!slices.Equal(part.Key.KeyValue, got.key.KeyValue) {
		f.t.Errorf("the ticket of %s is %s's, or has another key", l.Principal(), owner)
	}
}

func (f forest) read(name string) string {
	text, err := os.ReadFile(f.path(name))
	f.check(err)
	return string(text)
}

func (f forest) failedProofs() int { return strings.Count(f.read("log"), "PREAUTH_FAILED") }

func TestKeytabsThatKinitAccepts(t *testing.T) {
	f := newForest(t)
	for _, principal := range []string{ann, "bob@" + child} { // with pre-authentication, and without
		for _, entries := range [][]string{
			{"new 1 aes256-cts"},
			{"new 7 aes128-cts"},
			{"old 1 aes256-cts", "new 2 aes256-cts"},
			{"new 300 aes256-cts", "old 299 aes256-cts"},
			{"old 1 aes256-cts", "new 2 aes128-cts"},
			{"old 255 aes256-cts", "new 1 aes256-cts"}, // the version has wrapped round
			{"new 3 aes256-cts", "old 3 aes256-cts"},
			{"new 1 rc4-hmac", "new 1 aes256-cts"},
			{"new 1 camellia256-cts", "new 1 aes256-sha2", "new 1 aes128-cts"},
		} {
			name := f.keytab(principal, entries...)
			f.run("", "kinit", "-kt", name, principal)
			f.wantTicket(FromKeytab(name, ""))
		}
	}
	if n := f.failedProofs(); n != 0 {
		t.Errorf("the KDC counted %d wrong keys", n)
	}
	old := f.keytab(ann, "old 1 aes256-cts", "older 0 aes128-cts")
	_ = exec.Command("kinit", "-kt", old, ann).Run() // it fails
	byKinit := f.failedProofs()
	_, err := FromKeytab(old, "ann")
	if err == nil || !strings.Contains(err.Error(), "out of date") || f.failedProofs() > 2*byKinit {
		t.Errorf("an old keytab: %v, after %d wrong keys; kinit sent %d", err, f.failedProofs()-byKinit, byKinit)
	}
}

// Active Directory names the version of the key that its reply is under. MIT does not.
func TestReplyNamesAnotherKeyVersion(t *testing.T) {
	f := newForest(t)
	name := f.keytab(ann, "new 1 aes256-cts")
	l, err := FromKeytab(name, "")
	f.check(err)
	relay, err := net.ListenPacket("udp", "127.0.0.1:0")
	f.check(err)
	defer relay.Close()
	own := &l.config.Realms[slices.IndexFunc(l.config.Realms, func(r config.Realm) bool { return r.Realm == child })]
	kdc, changed := own.KDC[0], make(chan struct{}, 10)
	go func() {
		for request := make([]byte, 4096); ; {
			n, from, err := relay.ReadFrom(request)
			if err != nil {
				return
			}
			data, _ := send("tcp", kdc, request[:n])
			var reply messages.ASRep
			if reply.Unmarshal(data) == nil {
				reply.EncPart.KVNO = 2
				data, _ = reply.Marshal()
				changed <- struct{}{}
			}
			_, _ = relay.WriteTo(data, from)
		}
	}()
	own.KDC = []string{relay.LocalAddr().String()}
	f.check(l.loginFromKeytab())
	if len(changed) != 1 {
		t.Errorf("the relay changed %d replies", len(changed))
	}
}

func TestRealmWithoutTrust(t *testing.T) {
	f := newForest(t)
	l, err := FromKeytab(f.keytab(ann, "new 1 aes256-cts"), "")
	f.check(err)
	if _, err := l.ticketFor("nn/host@OTHER.EXAMPLE"); err == nil || !strings.Contains(err.Error(), "[capaths]") {
		t.Errorf("got %v", err)
	}
}

func (f forest) testCache(name string) {
	f.t.Setenv("KRB5CCNAME", name)
	if _, err := FromCache(); err == nil || !strings.Contains(err.Error(), "no Kerberos ticket in "+name) {
		f.t.Errorf("before kinit: %v", err)
	}
	defer f.run("", "kdestroy", "-A")
	for _, principal := range []string{"bob@" + child, ann} { // the second becomes a collection's default
		f.run("new\n", "kinit", principal)
		l, err := FromCache()
		f.wantTicket(l, err)
		if l.Principal() != principal {
			f.t.Errorf("%s: logged in as %s, not %s", name, l.Principal(), principal)
		}
	}
}

func TestFileCaches(t *testing.T) {
	f := newForest(t)
	f.testCache("FILE:" + f.path("file"))
	f.testCache("DIR:" + f.path("collection"))
}

func TestKeyringCache(t *testing.T) {
	f := newForest(t)
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has keyrings")
	}
	name := "gomr-test-" + rand.Text()
	if _, err := readKeyring("user:" + name); !errors.Is(err, fs.ErrNotExist) {
		t.Skipf("this process may not use keyrings: %v", err)
	}
	f.testCache("KEYRING:user:" + name)
	f.testCache("KEYRING:session:" + name)
	f.testCache("KEYRING:" + name + "-old")

	// RHEL 7's default. The user's own caches are there too, so this one has a name, and it alone is destroyed.
	t.Setenv("KRB5CCNAME", fmt.Sprintf("KEYRING:persistent:%d:%s", os.Geteuid(), name))
	f.run("new\n", "kinit", ann)
	defer f.run("", "kdestroy")
	f.wantTicket(FromCache())
}

func TestKCMCache(t *testing.T) {
	testenv.Need(t, "kcm", "unshare")
	f := newForest(t)
	// The daemon's socket has a fixed place, so it gets a /run of its own.
	const script = `mount --bind "$0" /run && exec kcm`
	f.start(exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", script, f.dir),
		"unix", f.path(".heim_org.h5l.kcm-socket"))
	f.testCache("KCM:")
}

// RHEL's daemon is SSSD's. CI lacks it, since its package changes how a machine looks up users.
func TestKCMCacheOfSSSD(t *testing.T) {
	const daemon = "/usr/libexec/sssd/sssd_kcm"
	if _, err := os.Stat(daemon); err != nil || os.Geteuid() != 0 {
		t.Skip("needs root, and the package sssd-kcm")
	}
	f := newForest(t)
	socket := f.path(".heim_org.h5l.kcm-socket")
	f.check(os.WriteFile(f.path("sssd.conf"), []byte("[sssd]\n[kcm]\nsocket_path = "+socket+"\n"), 0o600))
	// Its databases have a fixed place, so it gets a /var/lib/sss of its own.
	const script = `mount -t tmpfs tmpfs /var/lib/sss && mkdir /var/lib/sss/db /var/lib/sss/secrets &&
		/usr/sbin/sssd --config "$0" --genconf-section=kcm --logger=stderr && exec "$1" --uid 0 --gid 0 --logger=stderr`
	f.start(exec.Command("unshare", "--mount", "sh", "-c", script, f.path("sssd.conf"), daemon), "unix", socket)
	f.testCache("KCM:")
}

func TestPathBetweenRealms(t *testing.T) {
	l := &Login{
		realm:   "A.CORP.COM",
		profile: profile{"capaths/A.CORP.COM/FAR": {"X", "Y"}, "capaths/A.CORP.COM/NEAR": {"."}},
	}
	for to, want := range map[string]string{
		"B.CORP.COM":   "CORP.COM B.CORP.COM",
		"CORP.COM":     "CORP.COM",
		"X.A.CORP.COM": "X.A.CORP.COM",
		"H.ORG":        "CORP.COM COM ORG H.ORG",
		"FAR":          "X Y FAR",
		"NEAR":         "NEAR",
	} {
		if got := strings.Join(l.path(to), " "); got != want {
			t.Errorf("to %s: %s, want %s", to, got, want)
		}
	}
}
