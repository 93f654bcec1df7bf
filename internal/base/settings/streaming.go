package settings

var streaming = &Group{
	title: "Streaming",
	intro: "[Streaming](streaming.md) explains these, and has the settings of its protocols.",
}

// The settings of the section "Streaming".
var (
	ReporterPrefix = streaming.text("stream.stderr.reporter.prefix", "reporter:",
		"How a line of standard error begins that sets a counter or the status.")
	ExitIsFailure = streaming.boolean("stream.non.zero.exit.is.failure", true,
		"A command that exits with a status other than 0 fails its task.")
	EnoughRecords = streaming.size("stream.minRecWrittenToEnableSkip_", -1, minSize, maxSize,
		"A command that has printed this many records may leave the rest of its input unread.").shown("")
	IgnoreKey = streaming.boolean("stream.map.input.ignoreKey", false,
		"Give the mapper only the value of each record.").shown("true for TextInputFormat")
	RecordReader      = streaming.family("stream.recordreader.", "*", "`class`, `begin` and `end`, as in `-inputreader`.")
	Partitioner       = streaming.name("mapreduce.job.partitioner.class", "", "As `-partitioner`.")
	Comparator        = streaming.name("mapreduce.job.output.key.comparator.class", "", "The order of the keys.")
	KeyFieldSeparator = streaming.text("mapreduce.map.output.key.field.separator", "\t",
		"What lies between the fields of a key.").shown("A tab")
	PartitionFields = streaming.text("mapreduce.partition.keypartitioner.options", "",
		"The fields that KeyFieldBasedPartitioner looks at.")
	OrderFields = streaming.text("mapreduce.partition.keycomparator.options", "",
		"The fields that KeyFieldBasedComparator looks at.")
	LeftOffset = streaming.integer("mapreduce.partition.binarypartitioner.left.offset", 0, minInt, maxInt,
		"The first byte that BinaryPartitioner looks at.")
	RightOffset = streaming.integer("mapreduce.partition.binarypartitioner.right.offset", -1, minInt, maxInt,
		"The last one. A negative offset counts from the end.")
	PartitionFile = streaming.text("mapreduce.totalorderpartitioner.path", "_partition.lst",
		"The cut points of TotalOrderPartitioner.")
	RegexGroup = streaming.integer("mapreduce.mapper.regexmapper..group", 0, minInt, maxInt,
		"The group of `mapreduce.mapper.regex` that RegexMapper emits.")
	SelectionSeparator = streaming.text("mapreduce.fieldsel.data.field.separator", "\t",
		"What lies between the fields for FieldSelectionMapReduce.").shown("A tab")
	TruncateLimit = streaming.integer("stream.jobconf.truncate.limit", -1, minInt, maxInt,
		"Cut each setting that becomes a variable to this length.").shown("")
)
