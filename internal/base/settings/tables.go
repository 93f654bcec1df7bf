package settings

import (
	"time"

	"github.com/gomr-project/gomr/conf"
)

// Tables is the settings of tables and of the Hive metastore.
var Tables = &Group{
	title: "Tables",
	intro: "See [Tables](tables.md). Those of the metastore are also read from `hive-site.xml`.",
}

// The settings of the section "Tables".
var (
	MetastoreURIs = Tables.list("hive.metastore.uris",
		"The metastore's addresses, each as `thrift://HOST:PORT`.")
	MetastoreSASL = Tables.boolean("hive.metastore.sasl.enabled", false,
		"Log in to the metastore by Kerberos, or in a container by a token.").guard()
	MetastorePrincipal = Tables.name("hive.metastore.kerberos.principal", "",
		"The metastore's principal.")
	MetastoreTLS = Tables.boolean("hive.metastore.use.SSL", false,
		"True is refused.").guard()
	MetastoreTimeout = declare(Tables, "hive.metastore.client.socket.timeout", 10*time.Minute, "a time",
		"How long to wait for the metastore's answer. A plain number counts seconds.",
		func(c *conf.Config, def time.Duration) (time.Duration, error) {
			d, err := c.Duration("hive.metastore.client.socket.timeout", def, time.Second)
			if d <= 0 {
				d = def
			}
			return d, err
		}).shown("10m")
	TableFileSize = Tables.size("gomr.table.file.bytes", 256<<20, 1, maxSize,
		"The size at which a task starts another file in a partition.")
	MetastoreNeeded = given.boolean("gomr.table.metastore", false,
		"Whether the job's master calls the metastore.").shown("")
	TableTargets = given.family("gomr.table.target.", "ID",
		"Where and how the job writes a table.")
)
