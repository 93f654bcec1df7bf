package settings

var tasks = &Group{
	title:    "Tasks",
	everyJob: true,
}

// The settings of the section "Tasks".
var (
	MemoryMB = perKind("mapreduce.KIND.memory.mb", func(key string) *Setting[int] {
		return tasks.integer(key, -1, -1, maxInt,
			"The size of a task's container, which is never under 1024.").shown("1024").common()
	})
	Cores = perKind("mapreduce.KIND.cpu.vcores", func(key string) *Setting[int] {
		return tasks.integer(key, 1, 1, 32767,
			"The cores of a task's container.")
	})
	ContainerWorkers = tasks.integer("gomr.container.workers", 0, 0, 1024,
		"The most workers in one container. Set 1 if a task uses all of its container's cores itself.").
		shown("One for each core that has 1024 MB")
	RunningLimit = perKind("mapreduce.job.running.KIND.limit", func(key string) *Setting[int] {
		return tasks.integer(key, 0, minInt, maxInt,
			"The most tasks that run at once, or 0 for no limit.")
	})
	TaskEnv = perKind("mapreduce.KIND.env", func(key string) *Setting[string] {
		return tasks.name(key, "",
			"Variables for tasks, as `A=x,B=y`. The key with `.A` after it sets one.")
	})
	ChildEnv = tasks.name("mapred.child.env", "",
		"The same for both kinds of task.")
	AdminEnv = tasks.name("mapreduce.admin.user.env", "",
		"The same, set by the cluster's administrator.")
	SortMB = tasks.integer("mapreduce.task.io.sort.mb", 100, 1, 2047,
		"The sort buffer, which is at most a sixth of the container.").common()
	SortFactor = tasks.integer("mapreduce.task.io.sort.factor", 512, 2, maxInt,
		"The most files in one merge. More than 512 counts as 512.")
	CompressMapOutput = tasks.boolean("mapreduce.map.output.compress", false,
		"Compress spills and map output.")
	MapOutputCodec = tasks.name("mapreduce.map.output.compress.codec", "org.apache.hadoop.io.compress.DefaultCodec",
		"The codec for that. LZO is replaced by LZ4.").shown("DefaultCodec")
	ParallelCopies = tasks.integer("mapreduce.reduce.shuffle.parallelcopies", 5, 1, maxInt,
		"How many fetches a reducer makes at once. More than 100 counts as 100.")
	SlowStart = tasks.number("mapreduce.job.reduce.slowstart.completedmaps", 0.05,
		"On YARN, reducers start fetching once this share of the maps is done and none waits. 1 makes them wait for all.")
	WholeGroups = tasks.boolean("gomr.reduce.whole-groups", true,
		"Keep each group of `SameGroup` in one reducer, or refuse the job. Streaming and migrated jobs turn it off, "+
			"as in Hadoop.")
	TaskBytes = tasks.size("gomr.map.task.bytes", 0, 0, maxSize,
		"The input of one map task; 1 gives a task to each split. By default it is small enough for each slot to get "+
			"several tasks, and at most 256 MB.").shown("")
	KeepSplits = tasks.boolean("gomr.map.keep-splits", false,
		"Never cut the input finer than Hadoop would, even where slots would be idle. Migrated jobs turn it on.")
	FlowTaskBytes = tasks.size("gomr.flow.task.bytes", 0, 0, maxSize,
		"How much one task of a [flow](flows.md) reads of an earlier stage's output.").shown("By its size and the slots")
	FlowBroadcastBytes = tasks.size("gomr.flow.broadcast.bytes", 0, 0, maxSize,
		"The most memory for a side of a flow's join that is sent to every task, or 0 to send none.").
		shown("A share of a task's memory")
	CombinePasses = tasks.integer("gomr.combine.passes", 1, 0, 10,
		"0 turns the combiner off, and more than 1 feed it its own output.")
	WorkerReuse = tasks.boolean("gomr.worker.reuse", true,
		"False gives each task a new process. On YARN that needs the NodeManagers' shuffle service.")
	Profile = tasks.boolean("mapreduce.task.profile", false,
		"Save [profiles](operating.md#profiles) of the tasks.").common()
)
