package settings

var given = &Group{
	title: "What tasks are told",
	intro: "gomr sets these, as Hadoop does, for a task's code to read.",
}

// The settings of the section "What tasks are told".
var (
	JobID = given.text("mapreduce.job.id", "",
		"The job's ID.")
	JobUser = given.text("mapreduce.job.user.name", "",
		"Who submitted it to YARN.")
	OutputDir = given.text("mapreduce.output.fileoutputformat.outputdir", "",
		"Its output folder.")
	TaskID = given.text("mapreduce.task.id", "",
		"The task's ID.")
	AttemptID = given.text("mapreduce.task.attempt.id", "",
		"The attempt's ID.")
	Partition = given.integer("mapreduce.task.partition", 0, 0, maxInt,
		"The number of the split or of the reducer.").shown("")
	IsMap = given.boolean("mapreduce.task.ismap", false,
		"Whether the task is a map.").shown("")
	TaskOutputDir = given.text("mapreduce.task.output.dir", "",
		"The folder whose files are committed with the task.")
	Snapshots = given.list("gomr.sqldb.snapshots",
		"The database snapshots that the master holds.")
	TrustedCertificates = given.text("gomr.ssl.trusted", "",
		"The certificates of the client's trust store.")
	InputFile = given.text("mapreduce.map.input.file", "",
		"The file that a map reads.")
	InputStart = given.size("mapreduce.map.input.start", 0, 0, maxSize,
		"Where its split starts.").shown("")
	InputLength = given.size("mapreduce.map.input.length", 0, 0, maxSize,
		"The length of its split.").shown("")
)
