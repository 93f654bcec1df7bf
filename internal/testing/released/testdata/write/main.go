// Write made the folders in ../stored, each as "write ONE-LINE-FILE FOLDER".
package main

import (
	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/internal/testing/released"
)

func main() { gomr.Main(released.Write) }
