package credstore

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// Hadoop's own command writes the store.
func TestHadoopsStore(t *testing.T) {
	jars, dir := testenv.Jars(t), t.TempDir()
	provider := "jceks://file" + filepath.Join(dir, "a.jceks")
	t.Setenv("HADOOP_CREDSTORE_PASSWORD", "outer")
	secrets := map[string]string{"ssl.client.truststore.password": "first", "Other.Key": "p&ss word"}
	for key, value := range secrets {
		cmd := exec.Command("java", "-XX:TieredStopAtLevel=1", "-cp", filepath.Join(jars, "*"),
			"org.apache.hadoop.security.alias.CredentialShell", "create", key, "-value", value, "-provider", provider)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	c := conf.New()
	c.Set("hadoop.security.credential.provider.path", "localjceks://file/absent.jceks,"+provider)
	c.Set("Other.Key", "the store comes first")
	c.Set("plain", "text")
	secrets["plain"], secrets["unset"] = "text", ""
	for key, want := range secrets {
		if got, err := Password(t.Context(), c, key); got != want || err != nil {
			t.Errorf("%s is %q, %v; want %q", key, got, err, want)
		}
	}

	os.Unsetenv("HADOOP_CREDSTORE_PASSWORD")
	if _, err := Password(t.Context(), c, "plain"); err == nil ||
		!strings.Contains(err.Error(), "its password is another") {
		t.Errorf("with the default password: %v", err)
	}
	t.Setenv("HADOOP_CONF_DIR", dir)
	if err := os.WriteFile(filepath.Join(dir, "password"), []byte("outer\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	c.Set("hadoop.security.credstore.java-keystore-provider.password-file", "password")
	c.Set("hadoop.security.credential.clear-text-fallback", "false")
	if got, err := Password(t.Context(), c, "plain"); got != "" || err != nil {
		t.Errorf("without the fallback: %q, %v", got, err)
	}
}

func TestUnknownProviderIsRefused(t *testing.T) {
	c := conf.New()
	c.Set("hadoop.security.credential.provider.path", "bcfks://file/a")
	if _, err := Password(t.Context(), c, "key"); err == nil || !strings.Contains(err.Error(), "bcfks://file/a") {
		t.Errorf("got %v", err)
	}
}

func FuzzStore(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x02\x00\x00\x00\x01\x00\x00\x00\x03\x00\x01a12345678" + streamHeader +
		"sr\x00\x01C123456789\x00\x01[\x00\x01ft\x00\x02[Bxpur\x00\x02[B123456789\x00\x00xp\x00\x00\x00\x01x"))
	f.Fuzz(func(t *testing.T, entries []byte) {
		body := append([]byte(magic), entries...)
		if secret, _, _ := findSecret(append(body, digest(body, "none")...), "none", "a"); len(secret) > len(entries) {
			t.Errorf("a secret of %d bytes from %d", len(secret), len(entries))
		}
	})
}

// Hadoop reads what keytool -importpass writes, and takes a provider's path as a URI.
func TestKeytoolsStore(t *testing.T) {
	testenv.Need(t, "keytool")
	dir := filepath.Join(t.TempDir(), "my keys")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, args := range []string{"-genkeypair -alias a -keyalg EC -dname CN=a", "-importpass -alias db.password"} {
		cmd := exec.Command("keytool", strings.Fields(args+
			" -J-XX:TieredStopAtLevel=1 -storetype JCEKS -keystore a.jceks -storepass outermost -keypass outermost")...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader("s3cret\n")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "empty.jceks"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HADOOP_CREDSTORE_PASSWORD", "outermost")
	path := strings.ReplaceAll(filepath.ToSlash(dir), " ", "%20")
	for _, providers := range []string{
		"jceks://file" + path + "/a.jceks",
		"jceks://" + path + "/a.jceks", // on the default file system
		"localjceks://file" + path + "/empty.jceks,\n localjceks://file" + path + "/a.jceks",
	} {
		c := conf.New()
		c.Set("hadoop.security.credential.provider.path", providers)
		if got, err := Password(t.Context(), c, "db.password"); got != "s3cret" || err != nil {
			t.Errorf("in %s: %q, %v", providers, got, err)
		}
	}
}
