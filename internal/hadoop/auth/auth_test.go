package auth

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/security"
)

// Hadoop 3.4.2 wrote sample in these two formats.
var (
	sample = security.Credentials{
		Tokens:  map[string]security.Token{"a": {Identifier: []byte{1, 2}, Password: []byte{3}, Kind: "K", Service: "h:1"}},
		Secrets: map[string][]byte{"s": make([]byte, 130)},
	}
	writableFile, _ = hex.DecodeString("48445453000101610201020103014b03683a310101738f82" + strings.Repeat("00", 130))
	protobufFile, _ = hex.DecodeString("4844545301a1010a140a0161120f0a0201021201031a014b2203683a311288010a01731a8201" +
		strings.Repeat("00", 130))
)

func TestTokenFiles(t *testing.T) {
	if got, _ := sample.MarshalBinary(); !bytes.Equal(got, writableFile) {
		t.Errorf("wrote %x", got)
	}
	if got := URLString(new(sample.Tokens["a"])); got != "AgECAQMBSwNoOjE" {
		t.Errorf("URL string %s", got)
	}
	for _, file := range [][]byte{writableFile, protobufFile} {
		var c security.Credentials
		if err := c.UnmarshalBinary(file); err != nil || !reflect.DeepEqual(c, sample) {
			t.Errorf("format %d: %v, %v", file[4], c, err)
		}
		for n := range file {
			if new(security.Credentials).UnmarshalBinary(file[:n]) == nil {
				t.Errorf("format %d: the first %d bytes passed for a file", file[4], n)
			}
		}
	}
}

func FuzzTokenFile(f *testing.F) {
	f.Add(writableFile)
	f.Add(protobufFile)
	f.Fuzz(func(t *testing.T, file []byte) {
		var first, second security.Credentials
		if first.UnmarshalBinary(file) != nil {
			return
		}
		once, _ := first.MarshalBinary()
		err := second.UnmarshalBinary(once)
		if twice, _ := second.MarshalBinary(); err != nil || !bytes.Equal(once, twice) {
			t.Errorf("%x became %x: %v", once, twice, err)
		}
	})
}

func TestSecretsDoNotPrint(t *testing.T) {
	var c security.Credentials
	c.Add(security.Token{Password: []byte("hunter2"), Kind: "K", Service: "s"})
	c.SetSecret("job", []byte("hunter2"))
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q"} {
		want := `1 tokens and 1 secrets K token for "s"`
		if got := fmt.Sprintf(verb+" "+verb, &c, c.Tokens["s"]); got != want {
			t.Errorf("%s: %s", verb, got)
		}
	}
}

func TestChildrenGetNoMasterToken(t *testing.T) {
	var c security.Credentials
	c.Add(security.Token{Kind: KindMaster}, security.Token{Kind: KindRM, Service: "a:1,b:1"})
	parent := Identity{Credentials: &c}
	child := Identity{Credentials: parent.ForChild()}
	if child.Token(KindMaster) != nil || parent.Token(KindMaster) == nil || child.Token(KindRM, "b:1") == nil ||
		child.Token(KindRM, "c:1") != nil {
		t.Errorf("the child has %v", child.Credentials.Tokens)
	}
}

func TestTokenCacheFile(t *testing.T) {
	c, path := conf.New(), filepath.Join(t.TempDir(), "my tokens")
	if err := os.WriteFile(path, writableFile, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := c.ParseArgs([]string{"-tokenCacheFile", path}); err != nil {
		t.Fatal(err)
	}
	if id, err := Current(c); err != nil || id.Token("K", "h:1") == nil {
		t.Errorf("the token is missing: %v", err)
	}
}

// The names are those that Hadoop's KerberosName gives.
func TestShortName(t *testing.T) {
	const rules = `RULE:[2:$1@$0](nn@.*A\.COM)s/.*/hdfs/
		RULE:[1:$1@$0](.*@AD\.COM)s/@.*//L RULE:[2:$2-$1](x.*)s/(.)-/$1_/ RULE:[1:$1](o+)s/o/0/g DEFAULT`
	for principal, want := range map[string]string{
		"ann@A.COM": "ann", "nn/h@A.COM": "hdfs", "dn/h@A.COM": "dn", "Bob@AD.COM": "bob", "s/x1@B": "x1_s", "ooo@B": "000",
	} {
		if got, err := shortName(principal, rules, "A.COM"); got != want || err != nil {
			t.Errorf("%s: %q, %v; want %q", principal, got, err, want)
		}
	}
	if _, err := shortName("a@B", "RULE:oops", "A.COM"); err == nil {
		t.Error("a bad rule passed")
	}
}

func TestSimpleUser(t *testing.T) {
	for _, tc := range []struct{ env, user, real string }{
		{"HADOOP_USER_NAME=ann CONTAINER_ID=c USER=bob", "ann", ""},
		{"CONTAINER_ID=c USER=bob", "bob", ""},
		{"HADOOP_USER_NAME=ann HADOOP_PROXY_USER=cy", "cy", "ann"},
	} {
		for setting := range strings.FieldsSeq("HADOOP_USER_NAME= HADOOP_PROXY_USER= CONTAINER_ID= " + tc.env) {
			name, value, _ := strings.Cut(setting, "=")
			t.Setenv(name, value)
		}
		if id, err := Current(conf.New()); err != nil || id.User != tc.user || id.RealUser != tc.real {
			t.Errorf("%s: %+v, %v", tc.env, id, err)
		}
	}
}
