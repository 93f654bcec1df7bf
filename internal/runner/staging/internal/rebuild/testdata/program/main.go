// This program prints where its static build is, or with an argument a word of its own.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"runtime"

	"github.com/gomr-project/gomr/internal/runner/staging/internal/rebuild"
)

func main() {
	if len(os.Args) > 1 {
		fmt.Print(word())
		return
	}
	path, err := rebuild.ForLinux(context.Background(), runtime.GOARCH, os.Stderr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(path)
}
