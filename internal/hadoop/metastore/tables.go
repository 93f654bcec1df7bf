package metastore

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/base/errkind"
)

// A Column has a type in Hive's notation.
type Column struct{ Name, Type string }

// Storage says where and how the rows of a table or a partition are kept.
type Storage struct {
	Columns                          []Column
	Location                         string
	InputFormat, OutputFormat, SerDe string
	SerDeParams                      map[string]string
	Bucketed, Skewed                 bool
}

// A Table is a table or a view.
type Table struct {
	DB, Name, Owner string
	Kind            string // such as EXTERNAL_TABLE
	PartitionKeys   []Column
	Params          map[string]string
	Storage

	whole record
}

// String returns DB.TABLE.
func (t *Table) String() string { return t.DB + "." + t.Name }

// A Partition has a value for each of its table's keys.
type Partition struct {
	Values []string
	Storage

	whole record
}

// page is how many partitions go into one call.
const page = 300

func columnsOf(v any) (columns []Column) {
	for _, r := range itemsOf[record](v) {
		columns = append(columns, Column{as[string](r[1]), as[string](r[2])})
	}
	return columns
}

func columnList(columns []Column) list {
	var records []record
	for _, c := range columns {
		records = append(records, record{1: c.Name, 2: c.Type})
	}
	return listOf(records)
}

func storageOf(v any) Storage {
	r := as[record](v)
	serDe := as[record](r[7])
	return Storage{
		Columns:      columnsOf(r[1]),
		Location:     as[string](r[2]),
		InputFormat:  as[string](r[3]),
		OutputFormat: as[string](r[4]),
		SerDe:        as[string](serDe[2]),
		SerDeParams:  textsOf(serDe[3]),
		Bucketed:     len(as[list](r[8]).items) > 0,
		Skewed:       as[bool](r[12]),
	}
}

// ErrMissing is matched by the error for a table or a database that does not exist. So is fs.ErrNotExist.
var ErrMissing = fmt.Errorf("the metastore does not have it: %w", fs.ErrNotExist)

// Databases returns the names of all databases.
func (c *Client) Databases(ctx context.Context) ([]string, error) {
	names, err := c.call(ctx, "get_all_databases", record{})
	return itemsOf[string](names), err
}

// DatabaseLocation returns the folder of a database's external tables.
func (c *Client) DatabaseLocation(ctx context.Context, db string) (string, error) {
	r, err := c.call(ctx, "get_database", record{1: db})
	if refusedWith(err, 1) {
		return "", errkind.Errorf(ErrMissing, "the metastore has no database %s", db)
	}
	return as[string](as[record](r)[3]), err
}

// Tables returns the names of a database's tables and views.
func (c *Client) Tables(ctx context.Context, db string) ([]string, error) {
	if _, err := c.DatabaseLocation(ctx, db); err != nil { // or it would seem to be empty
		return nil, err
	}
	names, err := c.call(ctx, "get_all_tables", record{1: db})
	return itemsOf[string](names), err
}

// Table returns the table DB.TABLE, or an error that matches [ErrMissing].
func (c *Client) Table(ctx context.Context, name string) (*Table, error) {
	const insertOnlyTables = int32(2) // without it, the metastore hides why such a table is refused
	db, table, _ := strings.Cut(name, ".")
	request := record{1: db, 2: table, 3: record{1: listOf([]int32{insertOnlyTables})}}
	reply, err := c.call(ctx, "get_table_req", record{1: request})
	if refusedWith(err, 2) {
		return nil, errkind.Errorf(ErrMissing, "the metastore has no table %s", name)
	}
	if err != nil {
		return nil, err
	}
	r := as[record](as[record](reply)[1])
	if as[record](r[7]) == nil {
		return nil, fmt.Errorf("the metastore does not say how %s is stored", name)
	}
	return &Table{
		Name:          as[string](r[1]),
		DB:            as[string](r[2]),
		Owner:         as[string](r[3]),
		Storage:       storageOf(r[7]),
		PartitionKeys: columnsOf(r[8]),
		Params:        textsOf(r[9]),
		Kind:          as[string](r[12]),
		whole:         r,
	}, nil
}

// Create makes an external table, unless there is one of that name.
func (c *Client) Create(ctx context.Context, t *Table) error {
	storage := record{
		1: columnList(t.Columns), 2: t.Location, 3: t.InputFormat, 4: t.OutputFormat, 6: int32(-1),
		7: record{2: t.SerDe, 3: mappingOf(t.SerDeParams)},
		8: listOf([]string{}), 9: listOf([]record{}), 10: mappingOf(nil),
	}
	_, err := c.call(ctx, "create_table", record{1: record{
		1: t.Name, 2: t.DB, 3: c.identity.User, 7: storage, 8: columnList(t.PartitionKeys),
		9: mappingOf(map[string]string{"EXTERNAL": "TRUE"}), 12: "EXTERNAL_TABLE",
	}})
	if refusedWith(err, 1) {
		return nil
	}
	return err
}

// PartitionNames returns the names of the partitions that have the given values, where
// an empty one stands for any. The server takes values as patterns, so those that
// could mean more than themselves are not sent, and the caller must check each name.
func (c *Client) PartitionNames(ctx context.Context, t *Table, values []string) ([]string, error) {
	const all = int16(-1)
	values = slices.Clone(values)
	for i, v := range values {
		if strings.Trim(v, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-") != "" {
			values[i] = ""
		}
	}
	method, args := "get_partition_names", record{1: t.DB, 2: t.Name, 3: all}
	if strings.Join(values, "") != "" {
		method, args = "get_partition_names_ps", record{1: t.DB, 2: t.Name, 3: listOf(values), 4: all}
	}
	names, err := c.call(ctx, method, args)
	return itemsOf[string](names), err
}

// Partitions returns those of the named partitions that exist.
func (c *Client) Partitions(ctx context.Context, t *Table, names []string) ([]Partition, error) {
	var partitions []Partition
	for some := range slices.Chunk(names, page) {
		reply, err := c.call(ctx, "get_partitions_by_names", record{1: t.DB, 2: t.Name, 3: listOf(some)})
		if err != nil {
			return nil, err
		}
		for _, r := range itemsOf[record](reply) {
			p := Partition{itemsOf[string](r[1]), storageOf(r[6]), r}
			if len(p.Values) != len(t.PartitionKeys) {
				return nil, fmt.Errorf("%s has %d partition columns, and a partition %q", t, len(t.PartitionKeys), p.Values)
			}
			partitions = append(partitions, p)
		}
	}
	return partitions, nil
}

// storageAt returns the table's storage with another location.
func (t *Table) storageAt(location string) record {
	storage := maps.Clone(as[record](t.whole[7]))
	storage[2] = location
	return storage
}

// AddPartitions adds those partitions that the table lacks. Only their values and
// locations count: they are stored as the table is.
func (c *Client) AddPartitions(ctx context.Context, t *Table, partitions []Partition) error {
	for some := range slices.Chunk(partitions, page) {
		var records []record
		for _, p := range some {
			records = append(records,
				record{1: listOf(p.Values), 2: t.DB, 3: t.Name, 6: t.storageAt(p.Location), 7: mappingOf(nil)})
		}
		const ifNotExists, needResult = true, false
		request := record{1: t.DB, 2: t.Name, 3: listOf(records), 4: ifNotExists, 5: needResult}
		if _, err := c.call(ctx, "add_partitions_req", record{1: request}); err != nil {
			return err
		}
	}
	return nil
}

// RenewPartitions says that partitions have new files, which are stored as the table's are.
func (c *Client) RenewPartitions(ctx context.Context, t *Table, partitions []Partition) error {
	for some := range slices.Chunk(partitions, page) {
		var records []record
		for _, p := range some {
			r := maps.Clone(p.whole)
			r[6], r[7] = t.storageAt(p.Location), withoutStatistics(r[7])
			records = append(records, r)
		}
		if _, err := c.call(ctx, "alter_partitions", record{1: t.DB, 2: t.Name, 3: listOf(records)}); err != nil {
			return err
		}
	}
	return nil
}

// RenewTable says that a table has new files.
func (c *Client) RenewTable(ctx context.Context, t *Table) error {
	r := maps.Clone(t.whole)
	r[9] = withoutStatistics(r[9])
	if len(t.PartitionKeys) > 0 && len(textsOf(r[9])) == len(t.Params)-1 { // only the time would change
		return nil
	}
	_, err := c.call(ctx, "alter_table", record{1: t.DB, 2: t.Name, 3: r})
	return err
}

// withoutStatistics drops the figures from which Hive would answer count(*) without
// reading a file, and the time of the last change, which the server then sets.
func withoutStatistics(v any) mapping {
	stale := []string{"COLUMN_STATS_ACCURATE", "numRows", "rawDataSize", "numFiles", "totalSize", "transient_lastDdlTime"}
	params := textsOf(v)
	maps.DeleteFunc(params, func(key, _ string) bool {
		return slices.Contains(stale, key) || strings.HasPrefix(key, "spark.sql.statistics.")
	})
	return mappingOf(params)
}
