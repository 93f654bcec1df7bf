package settings

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/conf"
)

func with(setting string) *conf.Config {
	c := conf.New()
	key, value, _ := strings.Cut(setting, "=")
	c.Set(key, value)
	return c
}

func TestCheck(t *testing.T) {
	for _, tc := range []struct{ setting, warning, err string }{
		{"gomr.detach= TRUE ", "", ""},
		{"gomr.detach=", "", ""},
		{"gomr.detach=yes", "", `gomr.detach is "yes": set it to true or false`},
		{"gomr.shuffle=Workers", "", ""},
		{"gomr.shuffle=worker", "", "set it to auto or workers"},
		{"gomr.local.workers=0", "", "between 1 and 1000"},
		{"gomr.hdfs.failover.timeout=soon", "", "is not a duration"},
		{"mapreduce.job.encrypted-intermediate-data=1", "", "true or false"},
		{"mapreduce.cluster.acls.enabled=on", "", "true or false"},
		{"yarn.http.policy=HTTPS", "", "HTTPS_ONLY"},
		{"mapreduce.job.reduces=many", "", "is not a 32-bit integer"},
		{"mapreduce.reduce.shuffle.parallelcopies=0", "", "between 1 and"},
		{"mapreduce.output.fileoutputformat.compress=yes", "the job uses the default", ""},
		{"parquet.block.size=large", "", ""}, // only a job that writes Parquet minds
		{"mapreduce.job.reducers=2", "did you mean mapreduce.job.reduces?", ""},
		{"gomr.local.in_process=true", "", "did you mean gomr.local.in-process?"},
		{"gomr.explian=true", "", "did you mean gomr.explain?"},
		{"mapreduce.input.pathFilter.class=a.B", "split.Files.Filter", ""},
	} {
		warnings, err := Check(with(tc.setting))
		if got := strings.Join(warnings, "\n"); !strings.Contains(got, tc.warning) || tc.warning == "" && got != "" {
			t.Errorf("%s: warnings %q, want %q", tc.setting, got, tc.warning)
		}
		if (err != nil) != (tc.err != "") || err != nil && !strings.Contains(err.Error(), tc.err) {
			t.Errorf("%s: error %v, want %q", tc.setting, err, tc.err)
		}
	}
}

func TestRead(t *testing.T) {
	if on, err := MarkSuccess.Read(with(MarkSuccess.Key + "=no")); !on || err != nil {
		t.Errorf("a bad boolean of Hadoop's gave %v, %v; want the default", on, err)
	}
	if _, err := ShuffleTLS.Read(with(ShuffleTLS.Key + "=yes")); err == nil {
		t.Error("a bad boolean that guards security was accepted")
	}
	if MasterWorker.Or(false).Get(nil) || !MasterWorker.Get(nil) {
		t.Error("Or must change the default of its result alone")
	}
	if got := ChecksumType.Get(with("dfs.checksum.type= crc32\n")); got != "CRC32" {
		t.Errorf("a choice gave %q", got)
	}
}

func TestSetIsReadBack(t *testing.T) {
	c := conf.New()
	TaskTimeout.Set(c, 90*time.Second)
	Tags.Set(c, []string{"a", "b"})
	if TaskTimeout.Get(c) != 90*time.Second || !slices.Equal(Tags.Get(c), []string{"a", "b"}) {
		t.Errorf("got %v and %v", TaskTimeout.Get(c), Tags.Get(c))
	}
}

func TestRefuse(t *testing.T) {
	if err := Refuse(with(MasterHTTPS.key+"=false"), PathFilter, MasterHTTPS); err != nil {
		t.Error(err)
	}
	if err := Refuse(with(MasterHTTPS.key+"=true"), PathFilter, MasterHTTPS); err == nil {
		t.Error("a setting that asks for protection was not refused")
	}
}

func TestEachKeyIsDeclaredOnce(t *testing.T) {
	seen := map[string]bool{}
	for _, g := range groups {
		for _, r := range g.rows {
			if seen[r.key] {
				t.Errorf("%s is declared twice", r.key)
			}
			seen[r.key] = true
			if err := r.check(nil); err != nil {
				t.Errorf("the default is refused: %v", err)
			}
		}
	}
}
