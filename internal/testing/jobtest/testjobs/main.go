// Testjobs is the binary of package jobtest's jobs. As a client it runs Trouble.
package main

import (
	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/internal/testing/jobtest"
)

func main() {
	limitFiles()
	gomr.Main(jobtest.Trouble)
}
