// This program is the smallest YARN application. As its master, it runs each of
// its arguments as a shell command in a container, and finishes with their exit statuses.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/yarn"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, commands []string) error {
	c := conf.New()
	if err := c.AddFile("conf.xml"); err != nil {
		return err
	}
	master, err := yarn.NewMaster(c)
	if err != nil {
		return err
	}
	credentials, err := yarn.Inherited(c)
	if err != nil {
		return err
	}
	if _, err := master.Register(ctx, yarn.Registration{}); err != nil {
		return err
	}
	fmt.Println("registered")

	var started []yarn.ContainerID
	statuses := map[yarn.ContainerID]int{}
	for req := (yarn.Request{}); len(statuses) < len(commands); time.Sleep(50 * time.Millisecond) {
		// One at a time, so that a test can act between them.
		wanted := 1 - len(started) + len(statuses)
		req.Asks = []yarn.Ask{{Priority: 1, Count: wanted, Resource: yarn.Resource{MemoryMB: 1024}, Hosts: map[string]int{os.Getenv("NM_HOST"): 1}}}
		resp, err := master.Allocate(ctx, req)
		if err != nil {
			return err
		}
		req.Release = nil
		for _, container := range resp.Granted {
			if wanted--; wanted < 0 {
				req.Release = append(req.Release, container.ID)
				continue
			}
			command := "(" + commands[len(started)] + ") >$LOG/stdout 2>$LOG/stderr"
			launch := &yarn.Launch{Command: command, Env: map[string]string{"LOG": "<LOG_DIR>"}, Credentials: credentials}
			if _, err := master.Start(ctx, container, launch); err != nil {
				return err
			}
			started = append(started, container.ID)
		}
		for _, done := range resp.Completed {
			if slices.Contains(started, done.ID) {
				statuses[done.ID] = done.ExitStatus
			}
		}
	}
	var ordered []int
	for _, id := range started {
		ordered = append(ordered, statuses[id])
	}
	return master.Finish(ctx, yarn.Succeeded, fmt.Sprint(ordered), "")
}
