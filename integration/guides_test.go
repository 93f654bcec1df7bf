package integration

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/storetest"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// A guide is a page of the manual that a test follows from top to bottom.
type guide struct {
	cluster bool
	leaves  []string // on the cluster
	before  string
	// edits returns pairs of what is particular to the reader, and what stands in for it.
	edits func(*testing.T) []string
}

const inNewModule = "gomr new manual; cd manual\n"

var guides = map[string]guide{
	"docs/tutorial.md": {
		cluster: true,
		leaves:  []string{"sales", "revenue", "sales.csv", "shops.csv"},
		before:  "gomr fs -mkdir -p .; cluster=$HADOOP_CONF_DIR; unset HADOOP_CONF_DIR\n",
		edits:   func(*testing.T) []string { return []string{"/etc/hadoop/conf", "$cluster"} },
	},
	"docs/jobs.md":    {before: inNewModule},
	"docs/flows.md":   {before: inNewModule},
	"docs/rows.md":    {before: inNewModule},
	"docs/tables.md":  {before: inNewModule},
	"docs/formats.md": {before: inNewModule},
	"docs/testing.md": {before: inNewModule},
	"docs/databases.md": {
		before: inNewModule,
		edits:  func(t *testing.T) []string { return []string{"host=localhost dbname=shop", testenv.PostgreSQL(t)} },
	},
	"docs/stores.md": {
		before: fmt.Sprintf("export AWS_ACCESS_KEY_ID=%s AWS_SECRET_ACCESS_KEY=%s AWS_EC2_METADATA_DISABLED=true\n",
			storetest.AccessKey, storetest.SecretKey),
		edits: func(t *testing.T) []string {
			store := storetest.New(t, storetest.MinIO)
			return []string{"https://store.example.com:9000", store.Endpoint, "s3a://books", store.URI("")}
		},
	},
	"docs/sync.md": {
		cluster: true,
		leaves:  []string{"/data"},
		edits:   func(*testing.T) []string { return []string{"/tmp", "$WORK"} },
	},
	"docs/hdfs.md": {
		cluster: true,
		leaves:  []string{"/data", "out"},
		before: inNewModule + `mkdir logs; echo to be >logs/2024-01; gomr fs -mkdir -p out /data/other
			gomr fs -put logs/2024-01 /data/a; gomr fs -put logs/2024-01 out/part-0` + "\n",
		edits: func(*testing.T) []string { return []string{"hdfs://other/data", "/data/other"} },
	},
	"docs/yarn.md": {cluster: true, before: inNewModule},
}

func TestGuides(t *testing.T) {
	for _, page := range slices.Sorted(maps.Keys(guides)) {
		t.Run(strings.TrimPrefix(page, "docs/"), func(t *testing.T) { guides[page].follow(t, fenced(t, page)) })
	}
}

func (g guide) follow(t *testing.T, blocks [][]string) {
	c, script := &Cluster{}, "unset HADOOP_CONF_DIR\n"
	if g.cluster {
		c, script = Plain(t), ""
		c.Own(t) // the pages name /data and the home folder
		h := c.HDFS(t)
		t.Cleanup(func() {
			for _, name := range g.leaves {
				check(t, h.RemoveAll(context.Background(), name))
			}
		})
	}
	steps := stepsOf(t, blocks)
	if g.edits != nil {
		steps = edited(t, steps, g.edits(t))
	}
	runScript(t, c, script+g.before+steps)
}

var fileName = regexp.MustCompile(`^(?://|<!--) ([\w/]+\.\w+)`)

// stepsOf returns a script that saves each file under the name in its first line, runs each
// shell block, and compares what that printed with the text after it, in any order.
func stepsOf(t *testing.T, blocks [][]string) (script string) {
	for _, m := range blocks {
		language, code := m[1], m[2]
		name := fileName.FindStringSubmatch(code)
		switch {
		case language == "sh":
			script += fmt.Sprintf("{\n%s} >\"$WORK/said\"\n", code)
		case language == "text":
			script += fmt.Sprintf("sort \"$WORK/said\" | diff - <(sort <<'BLOCK'\n%sBLOCK\n)\n", code)
		case name != nil:
			script += fmt.Sprintf("mkdir -p $(dirname %s); cat >%[1]s <<'BLOCK'\n%sBLOCK\n", name[1], code)
		default:
			t.Fatalf("this block does not begin with the name of its file:\n%s", code)
		}
	}
	return script
}

func readmeFlow(t *testing.T) string {
	blocks := fenced(t, "README.md")
	return blocks[slices.IndexFunc(blocks, func(m []string) bool { return m[1] == "go" })][2]
}

func TestReadmeFlow(t *testing.T) {
	guide{before: inNewModule}.follow(t, [][]string{
		{1: "go", 2: readmeFlow(t)},
		{1: "sh", 2: `mkdir -p sales/day=2024-02-29
			printf '{"shop":"Lund","cents":%d}\n' 5 7 >sales/day=2024-02-29/a.jsonl
			go run ./report; gomr table cat totals` + "\n"},
		{1: "text", 2: `{"shop":"Lund","cents":12,"day":"2024-02-29"}` + "\n"},
	})
}
