package conf

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRedactedKeys(t *testing.T) {
	c := New()
	c.Set(redactedKey, "mine, mapred.job.name")
	for _, key := range []string{
		// One for each pattern in Hadoop 3.4.2's core-default.xml.
		"a.secret", "a.password", "ssl.keystore.pass", "fs.s3a.server-side-encryption.key",
		"fs.s3a.bucket.b.server-side-encryption.key", "fs.s3a.encryption.algorithm", "fs.s3a.encryption.key",
		"fs.s3a.secret.key", "fs.s3a.bucket.b.secret.key", "fs.s3a.session.key", "fs.s3a.bucket.b.session.key",
		"fs.s3a.session.token", "fs.s3a.bucket.b.session.token", "fs.azure.account.key.x", "fs.azure.oauth2.client.id",
		"fs.adl.oauth2.client.id", "fs.gs.encryption.key.hash", "fs.gs.proxy.address", "fs.gs.auth.type", "a.credential",
		"a.oauth.secret.x", "a.oauth.password.x", "a.oauth.token.x",

		"api.token", "db.passwd", "db.pass", "my.apiKey", "mapreduce.map.env.DB_PWD", "mine", "mapreduce.job.name",
	} {
		c.Set(key, "hunter2")
	}
	c.Set("db.password", "${a}")
	c.Set("a", "${b}hunter2")
	c.Set("b", "hunter2")
	c.Set("url", "pg://me:${c}@host")
	c.Set("c", "hunter2")
	for key, value := range c.Redacted() {
		if strings.Contains(value, "hunter2") {
			t.Errorf("%s is shown", key)
		}
	}
}

// In each case, * stands for the secret.
func TestRedactedInsideValues(t *testing.T) {
	for _, value := range []string{
		"postgres://me:*@db:5432/orders",
		"jdbc:mysql://db/orders?user=me&password=*&ssl=true",
		"jdbc:sqlserver://db;Password=*;encrypt=true",
		"jdbc:oracle:thin:me/*@db:1521:orders",
		"me:*@tcp(db)/orders",
		"host=db password=* user=me",
		"DB_PASSWORD=*,X=1,PGPASSWORD=*,AWS_SECRET_ACCESS_KEY=*",
		"-Xmx1g -Djavax.net.ssl.trustStorePassword=* -Dpass=* -server",
		"-v --token * --user me",
		"https://store/c?sv=1&sig=*",
		"Authorization: *",
		"hdfs://nn:8020/user/me,org.apache.hadoop.io.Text,bypass=true nn/_HOST@EXAMPLE.COM",
	} {
		for _, secret := range []string{"hunter2", "h@u/n,t;e&r:2="} {
			c := New()
			c.Set("key", strings.ReplaceAll(value, "*", secret))
			if got, want := c.Redacted()["key"], strings.ReplaceAll(value, "*", redacted); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func loadText(t *testing.T, text string) (*Config, error) {
	c, path := New(), filepath.Join(t.TempDir(), "site.xml")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return c, c.AddFile(path)
}

const oneProperty = "<configuration>\n<property><name>a</name><value>%s</value></property></configuration>"

func TestSyntaxErrorsQuoteNoValue(t *testing.T) {
	for _, value := range []string{"a&hunter2", "a&hunter2;", "a<hunter2", "a<hunter2>", "a<hunter2 b", "a</hunter2>"} {
		_, err := loadText(t, fmt.Sprintf(oneProperty, value))
		if err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%s: %v", value, err)
		}
	}
}

func TestDeclarations(t *testing.T) {
	for declaration, value := range map[string]string{
		`version="1.0" encoding="utf8"`:   "\u00e9",
		`version="1.0" encoding="Cp1252"`: "\xe9",
		`version='1.1' encoding='UTF-8'`:  "\u00e9",
	} {
		c, err := loadText(t, "<?xml "+declaration+"?>"+fmt.Sprintf(oneProperty, value))
		if err != nil || c.Get("a", "") != "\u00e9" {
			t.Errorf("%s: %q, %v", declaration, c.Get("a", ""), err)
		}
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("-a -b password='x' p://u:p@h token=")
	f.Fuzz(func(t *testing.T, value string) {
		shown, secrets := redactInside(value)
		if secrets == nil && shown != value {
			t.Errorf("%q became %q", value, shown)
		}
	})
}
