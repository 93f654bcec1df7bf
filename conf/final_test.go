package conf_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gomr-project/gomr/conf"
)

func TestApplyFinal(t *testing.T) {
	dir := t.TempDir()
	const text = `<configuration>
		<property><name>a.kept</name><value>site</value><final>true</final></property>
		<property><name>a.same</name><value>site</value><final>true</final></property>
		<property><name>a.unset</name><value>site</value><final>true</final></property>
		<property><name>a.free</name><value>site</value></property>
		<property><name>b.empty</name><final>true</final></property>
		<property><name>mapreduce.job.reduces</name><value>2</value><final>true</final></property>
	</configuration>`
	if err := os.WriteFile(filepath.Join(dir, "core-site.xml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	site, err := conf.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []*conf.Config{site, conf.New()} {
		for _, key := range []string{"a.kept", "a.free", "b.empty", "mapred.reduce.tasks"} {
			c.Set(key, "9")
		}
		c.Set("a.same", " site ")
		c.Unset("a.unset")
		got := fmt.Sprint(c.ApplyFinal(site, "a."), c.ApplyFinal(site))
		for key, value := range c.All() {
			got += " " + key + "=" + value
		}
		const want = "[a.kept] [b.empty mapreduce.job.reduces] a.free=9 a.kept=site a.same=site a.unset=site " +
			"mapreduce.job.reduces=2"
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
