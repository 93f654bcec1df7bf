package gomrtest_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/gomrtest"
)

// example stands in for a test's t.
type example struct{ testing.TB }

func (example) Helper()                  {}
func (example) Context() context.Context { return context.Background() }

var t example

func ExampleMap() {
	fmt.Println(gomrtest.Map(t, words, 0, "to be"))
	// Output: [{to 1} {be 1}]
}

func ExampleRun() {
	result := gomrtest.Run(t, job, "none", gomrtest.Files{"in": "to be or\nnot to be\n"})
	fmt.Print(result.Files["out/part-r-00000"])
	// Output:
	// be	2
	// not	1
	// or	1
	// to	2
}

func ExampleReduce() {
	fmt.Println(gomrtest.Reduce(t, sum, "be", []int32{1, 1}))
	// Output: [{be 2}]
}

func ExampleWrite() {
	file := gomrtest.Write(t, format.SequenceFileOutput[string, int32]{}, []gomrtest.Pair[string, int32]{{"be", 2}})
	fmt.Println(gomrtest.Read(t, format.SequenceFile[string, int32]{}, gomrtest.Files{"counts/a": file}, "counts"))
	// Output: [{be 2}]
}
