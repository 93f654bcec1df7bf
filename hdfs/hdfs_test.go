package hdfs

import (
	"bytes"
	"crypto/aes"
	"errors"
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
		c.at(int64(offset)).XORKeyStream(rest, rest)
		if !bytes.Equal(rest, whole[offset:]) {
			t.Errorf("from %d", offset)
		}
	}
}

func TestErrorsKeepAnotherFilesName(t *testing.T) {
	inner := fmt.Errorf("cannot read the Kerberos ticket cache: %w",
		&fs.PathError{Op: "open", Path: "/tmp/krb5cc_1", Err: fs.ErrPermission})
	if err := pathError("stat", "/data", inner); !strings.Contains(err.Error(), "krb5cc_1") {
		t.Error(err)
	}
}

// None of these may reach a NameNode, where they would be names in the home folder.
func TestEmptyNamesAndURIs(t *testing.T) {
	if _, err := New(conf.New(), "hdfs://nn:8020"); err == nil {
		t.Error("a URI passed for an authority")
	}
	c, err := New(conf.New(), "nn")
	if err != nil {
		t.Fatal(err)
	}
	c.Close()
	ctx, failure := t.Context(), func(_ any, err error) error { return err }
	for name, want := range map[string]error{"": fs.ErrNotExist, "hdfs://nn/a": fs.ErrInvalid} {
		for i, err := range []error{
			failure(c.Stat(ctx, name)), failure(c.ReadDir(ctx, name)), failure(c.Open(ctx, name)), failure(c.Create(ctx, name)),
			failure(c.Append(ctx, name)), failure(c.Blocks(ctx, name)), failure(c.Checksum(ctx, name)),
			failure(c.Trash(ctx, name)),
			c.Remove(ctx, name), c.Rename(ctx, "a", name), c.Mkdir(ctx, name, 0o755), c.Truncate(ctx, name, 0),
			c.RemoveACL(ctx, name),
			c.Walk(ctx, name, func(path string, _ *FileInfo, err error) error {
				if path != name { // a caller that removes what fails must not be handed the home folder
					t.Errorf("Walk(%q) named %q", name, path)
				}
				return err
			}),
		} {
			if !errors.Is(err, want) {
				t.Errorf("call %d on %q: %v", i, name, err)
			}
		}
	}
	if err := c.RemoveAll(ctx, "hdfs://nn/a"); err == nil {
		t.Error("RemoveAll took a URI for a missing file")
	}
}
