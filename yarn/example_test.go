package yarn_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/yarn"
)

// This prints the last lines that each running application's containers wrote to stderr.
func Example() {
	ctx := context.Background()
	c, err := conf.FromEnv()
	if err != nil {
		log.Fatal(err)
	}
	client, err := yarn.NewClient(c)
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	apps, err := client.Applications(ctx, yarn.Filter{
		Users:  []string{client.User()},
		States: []yarn.State{yarn.StateRunning},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, app := range apps {
		for l, err := range client.Logs(ctx, app.ID, yarn.LogFilter{Names: []string{"stderr"}, Tail: 1000}) {
			if err == nil {
				fmt.Println(app.Name, l.Container)
				_, err = io.Copy(os.Stdout, l)
			}
			if err != nil {
				log.Print(err)
			}
		}
	}
}

func ExampleParseContainerID() {
	id, err := yarn.ParseContainerID("container_e03_1700000000000_0007_02_000005")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(id)
	fmt.Println(id.Attempt)
	fmt.Println(id.Attempt.Application.JobID())
	// Output:
	// container_e03_1700000000000_0007_02_000005
	// appattempt_1700000000000_0007_000002
	// job_1700000000000_0007
}
