package appmaster

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/runner/appspec"
)

func TestReducersThatOnlyTheNodesFix(t *testing.T) {
	const site = `<configuration><property><name>mapreduce.job.reduces</name><value>2</value><final>true</final>
		</property></configuration>`
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "core-site.xml"), []byte(site), 0o666); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HADOOP_CONF_DIR", dir)
	for _, c := range []struct {
		reduces string
		planner plan.Planner
		refusal string
	}{
		{"5", plan.TwoStages{}, "at 2, and the job was planned with 5"},
		{"2", plan.TwoStages{}, ""},
		{"0", plan.TwoStages{}, ""},
		{"1", nil, ""}, // a flow, whose sizes decide
	} {
		a := &app{Spec: new(appspec.Spec)}
		a.Plan.Conf = conf.New()
		a.Plan.Conf.Set("mapreduce.job.reduces", c.reduces)
		var err error
		if a.Plan.Settings, err = plan.ReadSettings(a.Plan.Conf, false); err != nil {
			t.Fatal(err)
		}
		if err := a.followSite(); err != nil || a.notes != nil {
			t.Fatalf("%s reducers: notes %q, error %v", c.reduces, a.notes, err)
		}
		err = a.checkReduces(c.planner)
		if (err != nil) != (c.refusal != "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s reducers: got %v, want %q", c.reduces, err, c.refusal)
		}
	}
}
