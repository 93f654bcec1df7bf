package integration

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// kadmin runs commands on the cluster's own realm.
func (c *Cluster) kadmin(t *testing.T, commands ...string) {
	t.Helper()
	cmd := exec.Command("kadmin.local")
	cmd.Env = append(append(os.Environ(), c.Env...), "KRB5_KDC_PROFILE="+c.Dir+"/krb/kdc.conf")
	cmd.Stdin = strings.NewReader(strings.Join(commands, "\n") + "\n")
	Run(t, cmd).OK(t)
}

// startTrustedRealms starts a KDC for CHILD.CORP.TEST and CORP.TEST, which the cluster's realm
// trusts. It returns the environment of ann, whose password in the former is "secret".
func (c *Cluster) startTrustedRealms(t *testing.T) []string {
	const child, parent = "CHILD.CORP.TEST", "CORP.TEST"
	dir, addr := t.TempDir(), fmt.Sprint("127.0.0.1:", port(36))
	config := fmt.Sprintf("[libdefaults]\ndefault_realm = %s\n[domain_realm]\nlocalhost = GOMR.TEST\n"+
		"[kdcdefaults]\nkdc_listen = %s\nkdc_tcp_listen = %[2]s\n[realms]\n", child, addr)
	for _, realm := range []string{child, parent} {
		config += fmt.Sprintf("%s = {\nkdc = %s\ndatabase_name = %s/%[1]s\nkey_stash_file = %[3]s/%[1]s.stash\n}\n",
			realm, addr, dir)
	}
	check(t, os.WriteFile(dir+"/krb5.conf", []byte(config), 0o600))
	env := []string{
		"KRB5_CONFIG=" + dir + "/krb5.conf:" + c.getenv("KRB5_CONFIG"),
		"KRB5_KDC_PROFILE=" + dir + "/krb5.conf",
		"KRB5CCNAME=DIR:" + dir + "/caches",
	}
	command := func(program string, args ...string) *exec.Cmd {
		cmd := c.Command(t, program, args...)
		cmd.Env = append(cmd.Env, env...)
		return cmd
	}
	toParent, toCluster := "addprinc -pw a krbtgt/"+parent+"@"+child, "addprinc -pw b krbtgt/GOMR.TEST@"+parent
	for realm, own := range map[string]string{child: "addprinc -pw secret +requires_preauth ann", parent: toCluster} {
		Run(t, command("kdb5_util", "create", "-s", "-r", realm, "-P", "master")).OK(t)
		for _, query := range []string{toParent, own} {
			Run(t, command("kadmin.local", "-r", realm, "-q", query)).OK(t)
		}
	}
	c.kadmin(t, toCluster)
	kdc := command("krb5kdc", "-n", "-r", child, "-r", parent)
	check(t, kdc.Start())
	t.Cleanup(func() { _ = kdc.Wait() }) // the test's end has killed it
	eventually(t, "the KDC listened", func() bool {
		conn, err := net.Dial("tcp", addr)
		return err == nil && conn.Close() == nil
	})
	return env
}

// The doctor uses the NameNode, DataNodes, the KMS and the ResourceManager, and runs a job.
func TestSecureUserTwoTrustsAway(t *testing.T) {
	c := Secure(t)
	c.Own(t)
	env := c.startTrustedRealms(t)
	kinit, doctor := c.Command(t, "kinit", "ann"), c.Command(t, Build(t, "./cmd/gomr"), "doctor")
	kinit.Env, doctor.Env = append(kinit.Env, env...), append(doctor.Env, env...)
	kinit.Stdin = strings.NewReader("secret\n")
	Run(t, kinit).OK(t)
	match(t, Run(t, doctor).OK(t), `(?s)ok +tokens .*kms-dt.*ok +a tiny job`)
	match(t, c.log(t, c.Active(t, "hdfs")), `Auth successful for ann@CHILD.CORP.TEST`)
}

// RHEL 9 prefers the AES types of RFC 8009.
func TestSecureEachTypeOfSessionKey(t *testing.T) {
	c := Secure(t)
	c.Own(t)
	defer c.kadmin(t, "delstr hadoop/localhost session_enctypes")
	for _, etype := range []string{"aes128-cts-hmac-sha1-96", "aes128-cts-hmac-sha256-128", "aes256-cts-hmac-sha384-192"} {
		c.kadmin(t, "setstr hadoop/localhost session_enctypes "+etype)
		c.Gomr(t, "fs", "-ls", "/").OK(t)
		match(t, c.log(t, "kdc"), "ses="+etype+`.* user@GOMR.TEST for hadoop/localhost`)
	}
}
