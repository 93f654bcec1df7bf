package settings

var streaming = &Group{
	title: "Streaming",
	intro: "[Streaming](streaming.md) has the settings of its protocols and stock classes.",
}

// The settings of the section "Streaming".
var (
	ReporterPrefix = streaming.text("stream.stderr.reporter.prefix", "reporter:",
		"How a line of standard error begins that sets a counter or the status.")
	ExitIsFailure = streaming.boolean("stream.non.zero.exit.is.failure", true,
		"A command that exits with a status other than 0 fails its task.")
	TruncateLimit = streaming.integer("stream.jobconf.truncate.limit", -1, minInt, maxInt,
		"Cut each setting that becomes a variable to this length.").shown("")
)
