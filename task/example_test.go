package task_test

import (
	"context"
	"fmt"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/task"
)

func ExampleEnv_Counter() {
	c := conf.New()
	env := task.New(context.Background(), c, fsys.New(c))
	env.Counter("Logs", "Bad lines").Add(2)
	env.Counter(task.TaskGroup, "MAP_INPUT_RECORDS").Add(40)
	fmt.Println(env.Counters())
	// Output:
	// Counters: 2
	// 	Map-Reduce Framework
	// 		Map input records=40
	// 	Logs
	// 		Bad lines=2
}
