package table

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/avro"
	"github.com/gomr-project/gomr/format/jsonl"
	"github.com/gomr-project/gomr/format/orc"
	"github.com/gomr-project/gomr/format/parquet"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/hook"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/memfs"
	"github.com/gomr-project/gomr/internal/files/roster"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

type sale struct {
	ID   int64
	Shop *string `row:"shop"`
	Hour int32   `row:"hour"`
}

var byShop = []string{"shop", "hour"}

type rig struct {
	*testing.T
	disk *memfs.Disk
	env  *task.Env
	root string
	jobs int
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, disk: memfs.New(), env: task.New(t.Context(), conf.New(), fsys.New(nil))}
	t.Cleanup(r.disk.Discard)
	r.root = r.disk.URI() + "/t"
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) fails(err error, want string) {
	r.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		r.Errorf("got %v, want %q", err, want)
	}
}

func (r *rig) put(name, text string) {
	r.must(r.env.FS().WriteFile(r.Context(), r.root+"/"+name, []byte(text)))
}

// folders returns the folder of each file.
func (r *rig) folders() (dirs []string) {
	for _, name := range slices.Sorted(maps.Keys(r.disk.Files())) {
		dirs = append(dirs, strings.TrimPrefix(path.Dir(name), "/t/"))
	}
	return dirs
}

// write plays a job of one task.
func write[T any](r *rig, out Output[T], rows ...T) (err error) {
	r.jobs++
	id := task.Identity{Job: fmt.Sprint("job_", r.jobs), Attempt: fmt.Sprint("attempt_", r.jobs)}
	env := hook.With(r.env, id).WithContext(roster.With(r.Context(), new(roster.Roster), 0))
	out.Table = r.root
	if err := out.Check(env, ""); err != nil {
		return err
	}
	c, err := out.enlist(env)
	r.must(err)
	r.must(c.Claim(env, claim.Owner{Job: id.Job}))
	defer func() { r.must(c.AbortJob(env)) }()
	w, err := out.Create(env, "part")
	r.must(err)
	for _, row := range rows {
		err = errors.Join(err, w.Write(writable.Null{}, row))
	}
	if err := errors.Join(err, w.Close()); err != nil {
		return err
	}
	message, err := c.TaskMessage(env)
	r.must(err)
	if err := c.PrepareJob(env, [][]byte{message}); err != nil {
		return err
	}
	return c.CommitJob(env)
}

func read[T any](r *rig, in Input[T], within string) (rows []T, _ error) {
	splits, err := in.Splits(r.env, []string{r.root + within})
	for _, s := range splits {
		reader, err := in.Open(r.env, s)
		r.must(err)
		for {
			_, row, err := reader.Read()
			if err == io.EOF {
				break
			}
			r.must(err)
			rows = append(rows, row)
		}
		r.must(reader.Close())
	}
	return rows, err
}

func (r *rig) hasIDs(conditions where.All, want ...int64) {
	r.Helper()
	rows, err := read(r, Input[struct{ ID int64 }]{Where: conditions, AllowEmpty: true}, "")
	var got []int64
	for _, row := range rows {
		got = append(got, row.ID)
	}
	slices.Sort(got)
	if err != nil || !slices.Equal(got, want) {
		r.Errorf("with %v got %v, %v; want %v", conditions, got, err, want)
	}
}

func TestValuesAreTypedAndStayText(t *testing.T) {
	rows := []sale{{1, new("../a*[b] =%é"), 10}, {2, nil, 9}, {3, new("x"), -1}}
	for name, out := range map[string]format.Output[writable.Null, sale]{
		"parquet": nil, "orc": orc.Output[sale]{}, "avro": avro.Output[sale]{}, "json": jsonl.Output[sale]{},
	} {
		r := newRig(t)
		r.must(write(r, Output[sale]{By: byShop, Format: out}, rows...))
		want := []string{"shop=..%2Fa%2A%5Bb%5D %3D%25é/hour=10", "shop=__HIVE_DEFAULT_PARTITION__/hour=9", "shop=x/hour=-1"}
		if !slices.Equal(r.folders(), want) {
			t.Errorf("%s: the folders are %q", name, r.folders())
		}
		if got, err := read(r, Input[sale]{}, ""); err != nil || !reflect.DeepEqual(got, rows) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
		if got, err := read(r, Input[sale]{}, "/shop=x"); err != nil || !reflect.DeepEqual(got, rows[2:]) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
		r.hasIDs(where.All{where.More("hour", 9)}, 1)
		r.hasIDs(where.All{where.Null("shop")}, 2)
		r.hasIDs(where.All{where.NotEqual("SHOP", "y"), where.More("id", 1)}, 3)
	}
}

func TestModes(t *testing.T) {
	r, a, b := newRig(t), new("a"), new("b")
	r.must(write(r, Output[sale]{By: byShop}, sale{1, a, 1}, sale{2, a, 2}, sale{3, b, 1}))
	if err := write(r, Output[sale]{}, sale{4, b, 2}, sale{5, a, 1}); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	r.hasIDs(nil, 1, 2, 3)
	r.must(write(r, Output[sale]{}, sale{4, b, 2}))
	r.must(write(r, Output[sale]{Mode: Append}, sale{5, a, 1}))
	r.hasIDs(nil, 1, 2, 3, 4, 5)
	r.must(write(r, Output[sale]{Mode: Replace}, sale{6, a, 1}))
	r.hasIDs(nil, 2, 3, 4, 6)
	stated := Output[sale]{Mode: Replace, Where: where.All{where.Equal("shop", "b")}}
	r.fails(write(r, stated, sale{7, a, 1}), "shop=a/hour=1, which the output's Where rules out")
	r.must(write(r, stated, sale{7, b, 3}))
	r.hasIDs(nil, 2, 6, 7)
	r.must(write(r, stated))
	r.hasIDs(nil, 2, 6)
}

func TestTableWithNoPartitions(t *testing.T) {
	r := newRig(t)
	r.must(write(r, Output[sale]{}, sale{ID: 1}))
	r.fails(write(r, Output[sale]{}, sale{ID: 2}), "has rows")
	r.must(write(r, Output[sale]{Mode: Append}, sale{ID: 2}))
	r.hasIDs(nil, 1, 2)
	r.must(write(r, Output[sale]{Mode: Replace}, sale{ID: 3}))
	r.hasIDs(nil, 3)
}

func TestRowsInAnyOrderMakeOneFileEach(t *testing.T) {
	type wide struct {
		Day   date.Date `row:"dt"`
		N     int
		Price *decimal.Decimal `row:"price,decimal(20,2)"`
		Tags  []string         `row:"tags,optional"`
		Seen  map[string]time.Time
	}
	defer func(size int) { spillSize = size }(spillSize)
	spillSize = 20 << 10
	var rows []wide
	for n := range 600 {
		row := wide{Day: date.Date(n % 20), N: n, Seen: map[string]time.Time{"a": time.Unix(int64(n), 1000).UTC()}}
		if n%3 > 0 {
			row.Price, row.Tags = new(decimal.New(int64(n), 2)), make([]string, n%3-1)
		}
		rows = append(rows, row)
	}
	for _, out := range []format.Output[writable.Null, wide]{parquet.Output[wide]{}, jsonl.Output[wide]{}} {
		r := newRig(t)
		r.must(write(r, Output[wide]{By: []string{"dt"}, Format: out}, rows...))
		got, err := read(r, Input[wide]{}, "")
		slices.SortFunc(got, func(a, b wide) int { return a.N - b.N })
		if err != nil || !reflect.DeepEqual(got, rows) || len(r.folders()) != 20 {
			t.Errorf("%T: got %v and %d files, and rows such as %v", out, err, len(r.folders()), got[:min(len(got), 9)])
		}
	}
}

func TestLargePartitionGetsMoreFiles(t *testing.T) {
	r := newRig(t)
	settings.TableFileSize.Set(r.env.Conf(), 100<<10)
	r.must(write(r, Output[sale]{By: byShop, Format: jsonl.Output[sale]{}}, make([]sale, 50_000)...))
	if rows, err := read(r, Input[sale]{}, ""); err != nil || len(rows) != 50_000 || len(r.folders()) < 2 {
		t.Errorf("got %d rows in %d files, %v", len(rows), len(r.folders()), err)
	}
}

func TestOnlyWantedFoldersAreListed(t *testing.T) {
	r := newRig(t)
	r.put("shop=a/hour=1/x", `{"id":1}`)
	r.put("shop=b/hour=1/x", `{"id":2}`)
	r.put("shop=c/hour=1/x", `{"id":3}`)
	r.disk.Fault = func(op, name string) error {
		if strings.Contains(name, "shop=b") {
			return errors.New(op + " " + name)
		}
		return nil
	}
	r.hasIDs(where.All{where.Equal("shop", "c")}, 3)
}

func TestInterruptedCommitIsNotRead(t *testing.T) {
	r := newRig(t)
	r.must(write(r, Output[sale]{By: byShop}, sale{1, new("a"), 1}, sale{2, new("b"), 1}))
	r.disk.Fault = func(op, name string) error {
		if op == "mkdir" && name == "/t/shop=a" { // between the two renames
			return errors.New("injected fault")
		}
		return nil
	}
	r.fails(write(r, Output[sale]{Mode: Replace}, sale{3, new("a"), 1}), "the next job that writes the table will finish")
	r.disk.Fault = nil
	_, err := Input[sale]{AllowEmpty: true}.splits(r.env, r.root)
	r.fails(err, "shop=a/hour=1 is not complete")
	_, err = parquet.Input[struct{ ID int64 }]{}.Splits(r.env, []string{r.root + "/*/*"})
	r.fails(err, "shop=a/hour=1 is not complete")
	r.hasIDs(where.All{where.Equal("shop", "b")}, 2)
}

func TestRefusals(t *testing.T) {
	for want, file := range map[string]string{
		"a Delta table":                     "_delta_log/0.json",
		"a Hudi table":                      ".hoodie/x",
		"an Iceberg table":                  "metadata/v1.metadata.json",
		"transactional":                     "shop=a/hour=1/delta_0000001_0000001_0000/x",
		"only folders named shop=VALUE":     "stray",
		"has more partition columns":        "shop=b/hour=1/minute=1/x",
		"hour=noon":                         "shop=a/hour=noon/x",
		"make its Go field a pointer":       "shop=a/hour=__HIVE_DEFAULT_PARTITION__/x",
		"only folders named hour=VALUE bel": "shop=b/day=1/x",
	} {
		r := newRig(t)
		r.put("shop=a/hour=1/a", `{"id":1}`)
		r.put(file, `{"id":1}`)
		_, err := read(r, Input[sale]{}, "")
		r.fails(err, want)
	}
	r := newRig(t)
	r.put("shop=a/hour=01/a", `{"id":1}`)
	_, err := read(r, Input[sale]{Where: where.All{where.Equal("shop", "late")}}, "")
	r.fails(err, "no partition meets")
	r.fails(write(r, Output[sale]{Mode: Replace}, sale{1, new("a"), 1}), "hour=01, and gomr would write it to")
	r.fails(write(r, Output[sale]{By: []string{"hour"}}), "it is partitioned by")
	r.fails(write(r, Output[sale]{Format: orc.Output[sale]{}}), "it is stored as JSON")
	r.fails(write(r, Output[sale]{Where: where.All{where.Equal("id", 1)}}), "none of the partition columns")
	r.fails(write(r, Output[struct{ ID int }]{}), "no field for the partition column shop")
	r.fails(write(r, Output[sale]{}, sale{1, new(""), 1}), "read back as a null")
	r.fails(write(r, Output[sale]{}, sale{1, new(strings.Repeat("/", 90)), 1}), "at most 255 bytes")
	if len(r.disk.Files()) != 1 {
		t.Errorf("the files are %v", r.disk.Files())
	}
}

func TestEmptyFolderIsNoDay(t *testing.T) {
	r := newRig(t)
	r.put("_SUCCESS", "")
	_, err := read(r, Input[sale]{Where: where.All{where.Equal("shop", "a")}}, "")
	r.fails(err, "no partition meets")
}

func TestColumnKeepsItsType(t *testing.T) {
	type changed struct {
		ID   string
		Shop string
		Hour int32
	}
	type grown struct {
		sale
		Note string
	}
	for _, files := range []format.Output[writable.Null, sale]{nil, orc.Output[sale]{}, avro.Output[sale]{}} {
		r := newRig(t)
		r.must(write(r, Output[sale]{By: byShop, Format: files}, sale{1, new("a"), 1}))
		r.fails(write(r, Output[changed]{}, changed{"2", "b", 1}),
			"column ID: it is int64 there, and would be written as string")
		r.must(write(r, Output[grown]{}, grown{sale{2, new("b"), 1}, "new"}))
		all := Output[changed]{Mode: Replace, Where: where.All{where.NotNull("shop")}}
		r.must(write(r, all, changed{"3", "a", 1}))
	}
}

func TestFolderThatCannotBeChangedStopsNobodyElse(t *testing.T) {
	for _, mode := range []Mode{Append, Replace} {
		r := newRig(t)
		r.must(write(r, Output[sale]{By: byShop}, sale{1, new("a"), 1}))
		r.disk.Fault = func(op, name string) error {
			if (op == "mkdir" || op == "rename") && strings.Contains(name, "/t/shop=a/") {
				return fs.ErrPermission
			}
			return nil
		}
		r.fails(write(r, Output[sale]{Mode: mode}, sale{2, new("a"), 2}, sale{3, new("b"), 1}), "could not change")
		r.must(write(r, Output[sale]{}, sale{4, new("b"), 1}))
		r.hasIDs(nil, 1, 4)
	}
}

func TestTablesFolderIsListedOncePerPass(t *testing.T) {
	r := newRig(t)
	r.put("shop=a/hour=1/x", `{"id":1}`)
	lists := 0
	r.disk.Fault = func(op, name string) error {
		if op == "list" && name == "/t" {
			lists++
		}
		return nil
	}
	r.hasIDs(where.All{where.Equal("shop", "a")}, 1)
	if lists != 1 {
		t.Errorf("it was listed %d times", lists)
	}
}
