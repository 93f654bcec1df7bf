package submit_test

import (
	"context"
	"fmt"
	"os"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/submit"
)

// A driver can run a Java step between two Go jobs. This one has no cluster.
func ExampleClient_StartJar() {
	submit.Init() // first in main

	ctx := context.Background()
	client := &submit.Client{Conf: conf.New(), Stdout: os.Stdout, Stderr: os.Stderr}
	app, err := client.StartJar(ctx, submit.Jar{Path: "etl.jar", Args: []string{"com.example.Clean", "/raw", "/clean"}})
	if err == nil {
		err = app.Wait(ctx)
	}
	fmt.Println(err)
	// Output: no YARN cluster is configured: set HADOOP_CONF_DIR to its client configuration, which has mapreduce.framework.name=yarn
}
