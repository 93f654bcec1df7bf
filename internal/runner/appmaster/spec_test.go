package appmaster

import (
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/yarn"
)

var version1 = Spec{
	Plan: plan.Plan{
		Job: plan.Job{
			ID: "job_1_0001", Name: "nightly", Def: "count", Params: []byte{1}, Fingerprint: "f", Output: "hdfs://prod/out",
			Cuts: []string{"m"},
			Settings: plan.Settings{
				Reduces:  2,
				Phases:   [2]plan.Phase{{MemoryMB: 1024, Attempts: 4}, {MemoryMB: 2048, Attempts: 4}},
				Timeout:  time.Minute,
				Basename: "part",
			},
			Cache: []plan.CacheFile{{URI: "hdfs://prod/a.zip", Link: "a", Archive: true}},
		},
		Maps: []plan.Map{
			{
				Hosts:  []string{"node1"},
				Splits: []plan.Split{{Split: split.Split{Path: "hdfs://prod/in", Start: 5, Length: 7}, Mapper: 1, Number: 3}},
			},
		},
	},
	Dir: "hdfs://prod/staging/ann/.staging/job_1_0001", Result: "hdfs://prod/staging/ann/.gomr/results/job_1_0001.json",
	User: "ann", Queue: "etl",
	Submitted: time.Unix(1, 0).UTC(), Files: map[string]yarn.File{"gomr-job": {URI: "hdfs://prod/bin", Size: 9}},
	Shared: true, Registered: true, Pin: true,
}

// A gob drops a renamed field in silence. If this fails, raise plan.Version.
func TestSpecOfVersion1Opens(t *testing.T) {
	var got Spec
	data, err := os.ReadFile("testdata/plan-v1")
	if err == nil {
		err = plan.Unmarshal(data, &got)
	}
	if err != nil || got.Plan.Conf.Get("a", "") != "set" || got.Plan.Given.Get("a", "") != "given" {
		t.Fatalf("got %+v, %v", got, err)
	}
	got.Plan.Conf, got.Plan.Given = nil, nil
	if !reflect.DeepEqual(got, version1) {
		t.Errorf("got %+v", got)
	}
}

// Results that a release has stored must always open.
func TestResultOfVersion1Opens(t *testing.T) {
	s, err := ReadResult(t.Context(), fsys.New(nil), "testdata/result-v1.json")
	if err != nil || s.State != report.Failed || s.Maps.Done != 1 || s.Counters.Get("g", "n") != 7 ||
		s.Failure.Cause != "boom" || s.Attempts[0].Start.Year() != 2026 {
		t.Errorf("got %+v, %v", s, err)
	}
}
