package metastore

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
)

// serve starts a fake metastore. Where answer returns nil, it hangs up.
func serve(t *testing.T, answer func(method string, args record) record) (uri string) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	go func() {
		for socket, err := l.Accept(); err == nil; socket, err = l.Accept() {
			for d := newDecoder(socket); ; {
				_, method, number, args := fixed[uint32](d), d.text(), fixed[int32](d), d.record(0)
				reply := record{}
				if d.err == nil && method != "set_ugi" {
					reply = answer(method, args)
				}
				if d.err != nil || reply == nil {
					break
				}
				_, _ = socket.Write(encode(nil, version|messageReply, method, number, reply))
			}
			socket.Close()
		}
	}()
	return "thrift://" + l.Addr().String()
}

func connect(t *testing.T, uris ...string) (*Client, *conf.Config) {
	dir := t.TempDir()
	site := fmt.Sprintf(`<configuration><property><name>hive.metastore.uris</name><value>%s</value></property>
<property><name>javax.jdo.option.ConnectionPassword</name><value>secret</value></property></configuration>`,
		strings.Join(uris, ", "))
	if err := os.WriteFile(filepath.Join(dir, "hive-site.xml"), []byte(site), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HIVE_CONF_DIR", "")
	t.Setenv("HADOOP_CONF_DIR", dir)
	c := conf.New()
	client, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client, c
}

func TestFailsOverAndPages(t *testing.T) {
	echo := func(_ string, args record) record {
		var partitions []record
		for _, name := range itemsOf[string](args[3]) {
			partitions = append(partitions, record{1: listOf([]string{name})})
		}
		if len(partitions) > page {
			t.Errorf("one call asks for %d partitions", len(partitions))
		}
		return record{0: listOf(partitions)}
	}
	calls := 0
	dying := serve(t, func(method string, args record) record {
		calls++
		if calls > 1 {
			return nil
		}
		return echo(method, args)
	})
	client, c := connect(t, dying, serve(t, echo))
	partitions, err := client.Partitions(t.Context(), &Table{PartitionKeys: make([]Column, 1)}, make([]string, 1000))
	if err != nil || len(partitions) != 1000 {
		t.Errorf("got %d partitions, %v", len(partitions), err)
	}
	if _, leaked := c.Lookup("javax.jdo.option.ConnectionPassword"); leaked || len(settings.MetastoreURIs.Get(c)) != 2 {
		t.Errorf("the job's settings are %v", c.Redacted())
	}
}

func TestRefusalIsFinal(t *testing.T) {
	missing := serve(t, func(string, record) record { return record{2: record{1: "no such table"}} })
	client, _ := connect(t, missing, serve(t, func(string, record) record { return record{} }))
	if _, err := client.Table(t.Context(), "a.b"); !errors.Is(err, ErrMissing) {
		t.Errorf("got %v", err)
	}
}

func TestValuesAreNeverSentAsPatterns(t *testing.T) {
	client, _ := connect(t, serve(t, func(_ string, args record) record { return record{0: args[3]} }))
	sent, err := client.PartitionNames(t.Context(), &Table{}, []string{"2024-02-29", "a.*b", "a%b", `a" or "b`})
	if err != nil || !slices.Equal(sent, []string{"2024-02-29", "", "", ""}) {
		t.Errorf("sent %q, %v", sent, err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(nil, record{1: "a", 2: listOf([]record{{3: int64(4)}}), 5: mappingOf(map[string]string{"k": "v"})}))
	f.Add([]byte("\x0f\x00\x01\x0c\x3f\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		d := newDecoder(bytes.NewReader(data))
		once := encode(nil, d.record(0))
		if twice := encode(nil, newDecoder(bytes.NewReader(once)).record(0)); d.err == nil && !bytes.Equal(once, twice) {
			t.Errorf("%q became %q", once, twice)
		}
	})
}
