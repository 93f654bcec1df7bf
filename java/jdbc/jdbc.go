// Package jdbc has DBInputFormat and DBOutputFormat for PostgreSQL, for the code that "gomr migrate" generates. A
// program written in Go from the start uses package format/sqldb, whose output commits with the job. Where Java throws,
// it panics with a [java.Exception].
package jdbc

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/task"
)

// A Record is a DBWritable.
type Record interface {
	ReadRow(*Row)
	WriteRow(*Statement)
}

const (
	prefix = "mapreduce.jdbc."
	urlKey = "gomr.migrated.jdbc.url" // gomr warns of Hadoop's own key, since format/sqldb ignores it
)

// Configure is DBConfiguration.configureDB. The user and the password may be empty.
func Configure(c *conf.Config, address, user, password string) {
	c.Set(urlKey, address)
	for key, value := range map[string]string{"username": user, "password": password} {
		if value != "" {
			c.Set(prefix+key, value)
		}
	}
}

// connect opens the database that a job's settings name. Its errors never hold the URL, which may have a password.
func connect(env *task.Env) (*pgconn.PgConn, error) {
	c := env.Conf()
	u, err := url.Parse(strings.TrimPrefix(c.Get(urlKey, c.Get(prefix+"url", "")), "jdbc:"))
	if err != nil || u.Scheme != "postgresql" {
		return nil, errors.New(prefix + "url must look like jdbc:postgresql://HOST:PORT/DATABASE")
	}
	given, kept := u.Query(), url.Values{}
	for _, key := range []string{"sslmode", "sslrootcert", "options"} {
		if given.Has(key) {
			kept.Set(key, given.Get(key))
		}
	}
	if given.Has("ssl") && given.Get("ssl") != "false" && !given.Has("sslmode") {
		kept.Set("sslmode", "verify-full")
	}
	plain := url.URL{Scheme: u.Scheme, Host: cmp.Or(u.Host, "localhost"), Path: cmp.Or(u.Path, "/"+u.Opaque)}
	plain.RawQuery = kept.Encode()
	config, err := pgconn.ParseConfig(plain.String())
	if err != nil {
		return nil, err
	}
	config.User = cmp.Or(given.Get("user"), c.Get(prefix+"username", config.User))
	config.Password = cmp.Or(given.Get("password"), c.Get(prefix+"password", config.Password))
	config.RuntimeParams["client_encoding"], config.RuntimeParams["DateStyle"] = "UTF8", "ISO"
	for key, value := range map[string]string{"TimeZone": zone(), "search_path": given.Get("currentSchema")} {
		if value != "" {
			config.RuntimeParams[key] = value
		}
	}
	return pgconn.ConnectConfig(env.Context(), config)
}

// zone returns the name of the process's time zone, which Java's driver gives the session.
func zone() string {
	link, _ := os.Readlink("/etc/localtime") // without it, the zone is UTC
	_, name, _ := strings.Cut(link, "zoneinfo/")
	return cmp.Or(strings.TrimPrefix(os.Getenv("TZ"), ":"), name, "UTC")
}

func require(ok bool, message string) {
	if !ok {
		panic(java.NewException("SQLException", message))
	}
}
