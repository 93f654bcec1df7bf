package kerberos

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBadKeytabIsNamed(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "text"), []byte("a secret"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"missing": "cannot read the keytab", "text": "is not a keytab"} {
		l := &Login{keytab: filepath.Join(dir, name)}
		err := l.loginFromKeytab()
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), l.keytab) ||
			strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", name, err)
		}
		if errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: a call on HDFS would seem to say that its own file is missing", name)
		}
	}
}
