package integration

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/hadoop/kerberos"
	"github.com/gomr-project/gomr/security"
)

// zone returns a scratch folder that is an encryption zone.
func zone(t *testing.T, c *Cluster) string {
	t.Helper()
	c.Own(t)
	dir, java := c.Scratch(t), c.toolbox(t)
	java.run(t, "crypto.key.KeyShell", "create", path.Base(dir), "-size", "256").OK(t)
	java.run(t, "hdfs.tools.CryptoAdmin", "-createZone", "-keyName", path.Base(dir), "-path", dir).OK(t)
	return dir
}

func TestSecureEncryptionZone(t *testing.T) {
	c := Secure(t)
	h, dir := c.HDFS(t), zone(t, c)
	testData(t, c, dir)

	secret := []byte("attack at dawn, by the east gate")
	check(t, h.WriteFile(t.Context(), dir+"/secret", secret, 0o600))
	if raw := must(h.ReadFile(t.Context(), "/.reserved/raw"+dir+"/secret"))(t); len(raw) != len(secret) ||
		bytes.Equal(raw, secret) {
		t.Errorf("stored as %q", raw)
	}
	if got := must(c.HDFS(t, "fs.trash.interval=1").Trash(t.Context(), dir+"/secret"))(t); !strings.HasPrefix(got,
		dir+"/.Trash/"+h.User()+"/Current/") {
		t.Errorf("trashed to %s, outside the zone", got)
	}
}

func TestSecureDeadDataNode(t *testing.T) {
	c := Secure(t)
	testDeadDataNode(t, c, zone(t, c), striped(t, c, xorPolicy))
}

func TestSecureApplication(t *testing.T) { testApplication(t, Secure(t)) }

func TestSecureLogs(t *testing.T) { testLogs(t, Secure(t)) }

func TestSecureLogin(t *testing.T) {
	c := Secure(t)
	c.Own(t)
	temp, keytab := t.TempDir(), filepath.Join(c.Dir, "krb", "user.keytab")
	file := func(name, text string) string {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(temp, name)), 0o755))
		check(t, os.WriteFile(filepath.Join(temp, name), []byte(text), 0o600))
		return filepath.Join(temp, name)
	}
	Run(t, c.Command(t, "kinit", "-c", temp+"/expired", "-l", "1s", "-kt", keytab, "user")).OK(t)
	eventually(t, "the ticket expired", func() bool {
		return Run(t, c.Command(t, "klist", "-s", temp+"/expired")).Code != 0
	})
	realm := string(must(os.ReadFile(c.getenv("KRB5_CONFIG")))(t))
	file("conf.d/realm.conf", strings.ReplaceAll(realm, "\n", "\r\n"))
	file("conf.d/ignored.rpmsave", "[libdefaults]\ndefault_realm = WRONG\n")
	site := file("site.conf",
		"includedir "+temp+"/conf.d\n[libdefaults]\n dns_canonicalize_hostname = fallback\n"+
			" permitted_enctypes = DEFAULT -rc4\n"+
			"[realms]\n OTHER = {\n auth_to_local_names = {\n a = b\n }\n }\n")
	noCache := "KRB5CCNAME=" + temp + "/none"

	for _, tc := range []struct{ name, env, settings, want string }{
		{"ticket cache", "", "", ""},
		{"keytab", noCache, "gomr.kerberos.keytab=" + keytab, ""},
		{"keytab by environment", noCache + " KRB5KEYTAB=" + keytab + " KRB5PRINCIPAL=user", "", ""},
		{"krb5.conf with includes", "KRB5_CONFIG=" + site, "", ""},
		{"no ticket", noCache, "", "no Kerberos ticket in"},
		{"empty cache", "KRB5CCNAME=" + file("empty", ""), "", "empty or damaged"},
		{"expired", "KRB5CCNAME=" + temp + "/expired", "", "expired at"},
		{"keyring", "KRB5CCNAME=KEYRING:thread:gomr", "", "export KRB5CCNAME=FILE:"},
		{"another's ticket", "", "gomr.kerberos.principal=ann", "is for user@GOMR.TEST, not ann"},
		{
			"not in the keytab",
			"",
			"gomr.kerberos.keytab=" + keytab + " gomr.kerberos.principal=ann",
			"no key for ann@GOMR.TEST",
		},
		{"not a keytab", "", "gomr.kerberos.keytab=" + site, "is not a keytab"},
		{"wrong server", "", "dfs.namenode.kerberos.principal.pattern=nn/*", "does not allow"},
		{
			"no KDC",
			"KRB5_CONFIG=" + file("bare.conf", "[libdefaults]\ndns_lookup_kdc = false\n"),
			"",
			"cannot reach a Kerberos KDC",
		},
		{"simple client", "", "hadoop.security.authentication=simple", "it requires Kerberos"},
		{"other protection", "", "hadoop.rpc.protection=integrity", "hadoop.rpc.protection allows only [integrity]"},
		{"proxy user", "HADOOP_PROXY_USER=ann", "", "is not allowed to impersonate ann"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			args := []string{"fs"}
			for setting := range strings.FieldsSeq(tc.settings) {
				args = append(args, "-D", setting)
			}
			cmd := c.Command(t, Build(t, "./cmd/gomr"), append(args, "-ls", "-d", "/")...)
			cmd.Env = append(cmd.Env, strings.Fields(tc.env)...)
			if r := Run(t, cmd); (r.Code == 0) != (tc.want == "") || !strings.Contains(r.Stderr, tc.want) ||
				strings.Count(r.Stderr, "\n") > 1 {
				t.Errorf("exit %d: %swant %q", r.Code, r.Stderr, tc.want)
			}
		})
	}
}

// A long-lived client goes on once somebody has run kinit again.
func TestSecureRelogin(t *testing.T) {
	c := Secure(t)
	c.Own(t)
	cache := t.TempDir() + "/cache"
	kinit := func(lifetime string) {
		Run(t,
			c.Command(t, "kinit", "-c", cache, "-l", lifetime, "-kt", filepath.Join(c.Dir, "krb", "user.keytab"), "user")).OK(t)
	}
	kinit("3s")
	t.Setenv("KRB5CCNAME", cache)
	login := must(kerberos.FromCache())(t)
	eventually(t, "the ticket expired", func() bool {
		_, err := login.SPNEGO("localhost")
		return err != nil && strings.Contains(err.Error(), "expired")
	})
	kinit("1h")
	must(login.SPNEGO("localhost"))(t)
}

// A process in someone else's container has tokens and no ticket.
func TestSecureTokenFile(t *testing.T) {
	c := Secure(t)
	h, dir, temp := c.HDFS(t), zone(t, c), t.TempDir()
	check(t, h.WriteFile(t.Context(), dir+"/f", []byte("by token\n"), 0o600))
	withTokens := func(cmdArgs []string, file string) Result {
		cmd := c.Command(t, Build(t, "./cmd/gomr"), cmdArgs...)
		if cmdArgs[0] != "fs" {
			cmd = c.JavaCommand(t, cmdArgs...)
		}
		cmd.Env = append(cmd.Env, "KRB5CCNAME="+temp+"/none", "HADOOP_TOKEN_FILE_LOCATION="+file)
		return Run(t, cmd)
	}

	ours := new(security.Credentials)
	ours.Add(must(h.DelegationTokens(t.Context(), h.User()))(t)...)
	check(t, os.WriteFile(temp+"/gomr", must(ours.MarshalBinary())(t), 0o600))
	if got := withTokens([]string{"org.apache.hadoop.fs.FsShell", "-cat", dir + "/f"},
		temp+"/gomr").OK(t); got != "by token\n" {
		t.Errorf("Java, with gomr's tokens: %q", got)
	}
	check(t, os.WriteFile(temp+"/java", must(new(security.Credentials).MarshalBinary())(t), 0o600))
	c.toolbox(t).run(t, "security.token.DtUtilShell", "append", "-format", "protobuf", temp+"/gomr", temp+"/java").OK(t)
	for _, file := range []string{temp + "/gomr", temp + "/java"} {
		if got := withTokens([]string{"fs", "-cat", dir + "/f"}, file).OK(t); got != "by token\n" {
			t.Errorf("with %s: %q", file, got)
		}
	}
}

// Renames are the operation that must not be done twice: a repeated one fails.
func TestSecureNameNodeFailover(t *testing.T) {
	c := Secure(t)
	c.Own(t)
	h, dir, data := c.HDFS(t), c.Scratch(t), randomBytes(7, 3*megabyte)
	w := must(h.CreateFile(t.Context(), dir+"/open", hdfs.CreateOptions{BlockSize: megabyte}))(t)
	must(w.Write(data[:megabyte+5]))(t)

	var done atomic.Bool
	var renames atomic.Int64
	var wg sync.WaitGroup
	defer wg.Wait()
	defer done.Store(true)
	for worker := range 4 {
		name := func(n int) string { return fmt.Sprintf("%s/%d-%d", dir, worker, n) }
		check(t, h.WriteFile(t.Context(), name(0), nil, 0o644))
		wg.Go(func() {
			for n := 0; !done.Load(); n++ {
				if err := h.Rename(t.Context(), name(n), name(n+1)); err != nil {
					t.Error(err)
					return
				}
				renames.Add(1)
			}
		})
	}
	progress := func() {
		target := renames.Load() + 20
		eventually(t, "renames went on", func() bool { return renames.Load() > target || t.Failed() })
	}
	progress()
	c.Failover(t, "hdfs")
	progress()
	must(w.Write(data[megabyte+5 : 2*megabyte+5]))(t)
	c.Kill(t, c.Active(t, "hdfs")) // with calls under way
	c.Failover(t, "hdfs")
	progress()
	must(w.Write(data[2*megabyte+5:]))(t)
	check(t, w.Close())
	if !bytes.Equal(must(c.HDFS(t).ReadFile(t.Context(), dir+"/open"))(t), data) {
		t.Error("the file that was open is not what was written")
	}
}

func TestSecureResourceManagerFailover(t *testing.T) {
	c := Secure(t)
	c.Own(t)
	gate := t.TempDir() + "/gate"
	y, app := c.YARN(t), shellApplication(t, c, "until test -e "+gate+"; do sleep 0.1; done", "exit 3")
	check(t, y.Submit(t.Context(), app))
	awaitContainers(t, y, app.ID, 2)
	c.Failover(t, "yarn")
	awaitContainers(t, y, app.ID, 2)
	check(t, os.WriteFile(gate, nil, 0o644))
	if r := awaitEnd(t, y, app.ID); !strings.HasSuffix(r.Diagnostics, "[0 3]") || r.Attempt.ID != 1 {
		t.Errorf("report: %+v", r)
	}
}
