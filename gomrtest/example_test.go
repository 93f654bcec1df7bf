package gomrtest_test

import (
	"context"
	"fmt"
	"testing"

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
