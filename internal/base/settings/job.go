package settings

// MaxReduces bounds the number of reducers.
const MaxReduces = 100_000

var job = &Group{
	title:    "The job",
	everyJob: true,
}

// The settings of the section "The job".
var (
	Framework = job.name("mapreduce.framework.name", "local",
		"Where the job runs: `local` or `yarn`.").common()
	DefaultFS = job.name("fs.defaultFS", "file:///",
		"The file system of a path that names none.")
	JobName = job.text("mapreduce.job.name", "",
		"The job's name in YARN and on its page.").shown("The name given to `Define`").common()
	Reduces = job.integer("mapreduce.job.reduces", 1, 0, MaxReduces,
		"The number of reducers.").common()
	WorkingDir = job.text("mapreduce.job.working.dir", "",
		"Where relative paths start.").shown("The client's")
	CacheFiles = job.list("mapreduce.job.cache.files",
		"As `-files`: percent-encoded URIs, each of which may end in `#name`.")
	CacheArchives = job.list("mapreduce.job.cache.archives",
		"As `-archives`, in the same form.")
	NewMapperAPI = job.boolean("mapred.mapper.new-api", true,
		"False follows the rules of Hadoop's old API for input. `Job.OldAPI` sets it.")
	NewReducerAPI = job.boolean("mapred.reducer.new-api", true,
		"The same for output.")
	Explain = job.boolean("gomr.explain", false,
		"Print the job's stages, and run nothing.")
	Detach = job.boolean("gomr.detach", false,
		"Print the ID and leave the job running. It is for `gomr.Main` and the commands of one job.")
	ResultFile = job.text("gomr.result.file", "",
		"Write how the job ended to this local file, as JSON.")
	RunKey = job.text("gomr.run.key", "",
		"Names a run, so that a retry with the same key follows the first if that is alive.")
	ReportFile = job.text("gomr.report.file", "",
		"Save the job's page in this local file.")
)
