//go:build cgo

package migrate

import (
	"io"
	"net"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/java"
)

const accounts = `
CREATE TABLE account (id int, name text, cents bigint, rate float8, open boolean, total numeric, at timestamptz);
CREATE TABLE by_java (LIKE account);
CREATE TABLE by_go (LIKE account);
INSERT INTO account VALUES
	(-1, '', 0, 'NaN', NULL, -0.5, '2024-02-29 23:59:59.25+01'),
	(1, 'é😀''', -9223372036854775808, 0.1, true, 12.90, '1969-12-31 00:00:00+00'),
	(2, NULL, NULL, NULL, NULL, NULL, '2000-01-01 00:00:00+00'),
	(3, ' 12 ', 1, 1e300, false, 1e30, '2000-01-01 00:00:00+00'),
	(2147483647, 'Yes', 4000000000, '-Infinity', false, 1.0, '2000-01-01 00:00:00+00')`

// TestDatabaseFormats runs one job with Hadoop and as a translation, against the same PostgreSQL.
func TestDatabaseFormats(t *testing.T) {
	testenv.Java(t)
	testenv.Need(t, "go")
	t.Parallel()
	config := java.Must(pgconn.ParseConfig(testenv.PostgreSQL(t)))
	conn := java.Must(pgconn.ConnectConfig(t.Context(), config))
	defer conn.Close(t.Context())
	java.Check(conn.Exec(t.Context(), accounts).Close())

	const dir = "testdata/database"
	tree := java.Must(Load(dir))
	r := tree.Translate(tree.Mains()[0])
	if r.Obstacles != nil {
		t.Fatal(r.Obstacles)
	}
	url := "jdbc:postgresql://" + overTCP(t, config) + "/postgres"
	want := runJob(t, dir, hadoopCommand(t, compileJava(t, dir), "Accounts", url, "by_java")...)
	if rows := strings.Count(want["out/part-r-00000"], "\n"); rows != 9 {
		t.Fatalf("Hadoop wrote %d rows, want 5 and 4 copies: %q", rows, want)
	}
	compareTrees(t, runJob(t, dir, batch{"accounts": r.Files}.build(t), "accounts", url, "by_go"), want)
}

// overTCP returns a loopback address that leads to a server's socket, for Java's driver knows no other kind.
func overTCP(t *testing.T, config *pgconn.Config) string {
	listener := java.Must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, from) // either side may hang up
		to.Close()
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			network, address := pgconn.NetworkAddress(config.Host, config.Port)
			server := java.Must(net.Dial(network, address))
			go pass(server, client)
			go pass(client, server)
		}
	}()
	return listener.Addr().String()
}
