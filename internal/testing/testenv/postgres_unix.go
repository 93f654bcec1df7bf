//go:build unix

package testenv

import (
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
)

// PostgreSQL starts a server of the test's own, which listens only on a
// socket in a new folder, and returns how to reach it.
func PostgreSQL(t *testing.T) (dsn string) {
	Need(t)
	initdb, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if path, err := exec.LookPath("initdb"); err == nil {
		initdb = append(initdb, path)
	}
	if len(initdb) == 0 {
		Skip(t, "PostgreSQL's initdb is missing: install the package postgresql")
	}
	dir, err := os.MkdirTemp("", "pg")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	var attributes syscall.SysProcAttr
	if os.Geteuid() == 0 { // It refuses to run as root.
		nobody, err := user.Lookup("nobody")
		if err != nil {
			t.Fatal(err)
		}
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		if err := os.Chown(dir, uid, gid); err != nil {
			t.Fatal(err)
		}
		attributes.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	}
	run := func(program string, args ...string) {
		cmd := exec.Command(filepath.Join(filepath.Dir(initdb[0]), program), append(args, "-D", dir+"/data")...)
		cmd.Dir, cmd.SysProcAttr = dir, &attributes
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", program, err, out)
		}
	}
	run("initdb", "--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8", "--locale=C")
	run("pg_ctl", "start", "-l", dir+"/log", "-o", "-c listen_addresses= -c fsync=off -k "+dir)
	t.Cleanup(func() { run("pg_ctl", "stop", "-m", "immediate") })
	return "host=" + dir + " port=5432 user=test dbname=postgres"
}
