package settings

import "runtime"

var local = &Group{
	title: "On this machine",
}

// The settings of the section "On this machine".
var (
	LocalWorkers = local.integer("gomr.local.workers", runtime.GOMAXPROCS(0), 1, 1000,
		"How many tasks run at once.").shown("The number of cores")
	LocalDir = local.text("gomr.local.dir", "",
		"The folder for spills and map output.").shown("The system's temporary folder")
	InProcess = local.boolean("gomr.local.in-process", false,
		"Run tasks in the client's process.")
	LocalWeb = local.name("gomr.local.web", "",
		"An address to serve the job's page on, with no authentication.")
	LocalBlockSize = local.size("fs.local.block.size", 32<<20, minSize, maxSize,
		"The size of a local file's splits.")
)
