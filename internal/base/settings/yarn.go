package settings

var onYARN = &Group{
	title: "On YARN",
}

// The settings of the section "On YARN".
var (
	Queue = onYARN.name("mapreduce.job.queuename", "",
		"The job's queue.").shown("default").common()
	Priority = onYARN.name("mapreduce.job.priority", "",
		"A number, or one of `VERY_LOW`, `LOW`, `NORMAL`, `HIGH` and `VERY_HIGH`.")
	Tags = onYARN.list("mapreduce.job.tags",
		"The application's tags.")
	JobLabel = onYARN.name("mapreduce.job.node-label-expression", "",
		"The nodes that the job runs on.")
	MasterLabel = onYARN.name("mapreduce.job.am.node-label-expression", "",
		"The nodes that its master runs on.")
	TaskLabel = perKind("mapreduce.KIND.node-label-expression", func(key string) *Setting[string] {
		return onYARN.name(key, "",
			"The nodes that these tasks run on.")
	})
	MasterMemoryMB = onYARN.integer("yarn.app.mapreduce.am.resource.mb", 1024, 0, maxInt,
		"The size of the master's container, which is never under 1024.")
	MasterCores = onYARN.integer("yarn.app.mapreduce.am.resource.cpu-vcores", 1, 1, 32767,
		"The cores of the master's container.")
	MasterPorts = onYARN.name("yarn.app.mapreduce.am.job.client.port-range", "",
		"Where the master and the workers may listen, as `50100-50200`.").shown("Any port")
	StagingDir = onYARN.name("yarn.app.mapreduce.am.staging-dir", "/tmp/hadoop-yarn/staging",
		"Where a job's program and plan are kept while it runs.")
	StagedReplication = onYARN.integer("mapreduce.client.submit.file.replication", 10, 1, 32767,
		"How many replicas the program and the files that are staged with it have.")
	HistoryDir = onYARN.name("mapreduce.jobhistory.intermediate-done-dir", "",
		"Where the history server collects finished jobs.").shown("Below the staging folder")
	MasterWorker = onYARN.boolean("gomr.master.worker", true,
		"Run a worker in the master's container.").shown("true up to 2 GB of input")
	Shuffle = onYARN.choice("gomr.shuffle", []string{"auto", "workers"},
		"Who serves map output. With `auto` it is the NodeManagers' shuffle service, if they have it.")
	JobBinary = onYARN.text("gomr.job.binary", "",
		"The program to ship.").shown("`$GOMR_JOB_BINARY`, or this program")
	DynamicBinary = onYARN.boolean("gomr.job.binary.dynamic", false,
		"Ship a program that needs C libraries, which the nodes must then have.")
	ClusterArch = onYARN.name("gomr.cluster.arch", "amd64",
		"The nodes' `GOARCH`.")
	LauncherMemoryMB = onYARN.integer("gomr.launcher.memory.mb", 2048, 1024, maxInt,
		"The container of `gomr jar`'s driver, half of which is heap.")
	LauncherJavaOptions = onYARN.text("gomr.launcher.java.opts", "",
		"More options for that JVM.")
	MapReduceClasspath = onYARN.text("mapreduce.application.classpath", "",
		"A part of that JVM's class path.").shown("Hadoop's")
	YARNClasspath = onYARN.text("yarn.application.classpath", "",
		"The other part.").shown("Hadoop's")
	FrameworkPath = onYARN.name("mapreduce.application.framework.path", "",
		"An archive of Hadoop's jars for that JVM.")
	MasterEnv = onYARN.name("yarn.app.mapreduce.am.env", "",
		"Variables for a master, and for that JVM.")
	MasterAdminEnv = onYARN.name("yarn.app.mapreduce.am.admin.user.env", "",
		"The same, set by the cluster's administrator.")
)
