package hdfs_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/hdfs"
)

func Example() {
	ctx := context.Background()
	c, err := conf.FromEnv() // HADOOP_CONF_DIR
	if err != nil {
		log.Fatal(err)
	}
	client, err := hdfs.New(c, "")
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	if err := client.WriteFile(ctx, "notes/hello.txt", []byte("hello\n"), 0o644); err != nil {
		log.Fatal(err)
	}
	for info, err := range client.List(ctx, "notes") {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(info.Path(), info.Size())
	}
}

// A configuration can also be made in code. Nothing connects until the first call.
func ExampleNew() {
	c := conf.New()
	c.Set("fs.defaultFS", "hdfs://prod")
	c.Set("dfs.ha.namenodes.prod", "nn1,nn2")
	c.Set("dfs.namenode.rpc-address.prod.nn1", "nn1.example.com:8020")
	c.Set("dfs.namenode.rpc-address.prod.nn2", "nn2.example.com:8020")
	client, err := hdfs.New(c, "")
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	fmt.Println(client.URI())
	// Output: hdfs://prod
}

func ExampleParseACL() {
	entries, err := hdfs.ParseACL("user:ann:r-x,default:group::rwx")
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range entries {
		fmt.Printf("%v: %q %o\n", e, e.Name, e.Perm)
	}
	// Output:
	// user:ann:r-x: "ann" 5
	// default:group::rwx: "" 7
}
