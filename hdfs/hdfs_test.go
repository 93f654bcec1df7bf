package hdfs

import (
	"bytes"
	"crypto/aes"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
)

// The masks are those of Hadoop's FsPermission.getUMask.
func TestUmask(t *testing.T) {
	for text, want := range map[string]fs.FileMode{"027": 0o27, "u=rwx,g=rx,o=": 0o27, "a=rx": 0o222, "u+rwx,g-w": 0o77} {
		if got, err := parseUmask(text); got != want || err != nil {
			t.Errorf("%s: %o, %v", text, got, err)
		}
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for key, value := range map[string]string{
		"fs.defaultFS": "file:///", "dfs.blocksize": "big", "dfs.checksum.type": "MD5", "dfs.bytes-per-checksum": "0",
		"fs.permissions.umask-mode": "9", "dfs.data.transfer.protection": "some", "hadoop.rpc.protection": "all",
		"hadoop.security.authentication": "ldap",
	} {
		c := conf.New()
		c.Set("fs.defaultFS", "hdfs://nn")
		c.Set(key, value)
		if _, err := New(c, ""); err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("%s=%s: %v", key, value, err)
		}
	}
}

func TestKeyStreamFromAnyOffset(t *testing.T) {
	block, _ := aes.NewCipher(make([]byte, 16))
	c := fileCipher{block, [16]byte(bytes.Repeat([]byte{0xff}, 16))} // so that the counter carries
	whole := make([]byte, 100)
	c.at(0).XORKeyStream(whole, whole)
	for offset := range whole {
		rest := make([]byte, len(whole)-offset)
		if c.at(int64(offset)).XORKeyStream(rest, rest); !bytes.Equal(rest, whole[offset:]) {
			t.Errorf("from %d", offset)
		}
	}
}

func TestErrorsKeepAnotherFilesName(t *testing.T) {
	inner := fmt.Errorf("cannot read the Kerberos ticket cache: %w", &fs.PathError{Op: "open", Path: "/tmp/krb5cc_1", Err: fs.ErrPermission})
	if err := pathError("stat", "/data", inner); !strings.Contains(err.Error(), "krb5cc_1") {
		t.Error(err)
	}
}
