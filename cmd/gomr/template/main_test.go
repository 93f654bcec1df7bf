package main

import (
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/gomrtest"
)

func TestJob(t *testing.T) {
	result := gomrtest.Run(t, job, gomr.Paths{In: []string{"in"}, Out: "out"}, gomrtest.Files{
		"in/hamlet.txt": "to be or\nnot to be\n",
	})
	if got, want := result.Files["out/part-r-00000"], "be\t2\nnot\t1\nor\t1\nto\t2\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
