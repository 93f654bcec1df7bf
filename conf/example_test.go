package conf_test

import (
	"fmt"
	"log"

	"github.com/gomr-project/gomr/conf"
)

func Example() {
	c := conf.New()
	rest, err := c.ParseArgs([]string{"-D", "mapred.reduce.tasks=${shards}", "-Dshards=8", "in", "out"})
	if err != nil {
		log.Fatal(err)
	}
	reducers, err := c.Int("mapreduce.job.reduces", 1)
	fmt.Println(reducers, err, rest)
	// Output: 8 <nil> [in out]
}
