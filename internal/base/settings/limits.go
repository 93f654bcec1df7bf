package settings

var limits = &Group{
	title:    "Limits",
	intro:    "A site sets these to protect its cluster. A job that passes one fails.",
	everyJob: true,
}

// The settings of the section "Limits".
var (
	MaxMaps = limits.integer("mapreduce.job.max.map", -1, minInt, maxInt,
		"The most splits that a job may have.").shown("None")
	MaxCacheFiles = limits.integer("mapreduce.job.cache.limit.max-resources", 0, minInt, maxInt,
		"The most files in its distributed cache. The program does not count.").shown("None")
	MaxCacheMB = limits.integer("mapreduce.job.cache.limit.max-resources-mb", 0, minInt, maxInt,
		"Their greatest size together.").shown("None")
	MaxCacheFileMB = limits.integer("mapreduce.job.cache.limit.max-single-resource-mb", 0, minInt, maxInt,
		"The greatest size of one.").shown("None")
	MaxDiskBytes = limits.size("mapreduce.job.local-fs.single-disk-limit.bytes", -1, minSize, maxSize,
		"The most that a task may hold on one local disk, in spills and fetched data.").shown("None")
	KillOverDiskLimit = limits.boolean("mapreduce.job.local-fs.single-disk-limit.check.kill-limit-exceed", true,
		"False turns that limit off.")
	MaxWrittenBytes = limits.size("mapreduce.task.local-fs.write-limit.bytes", -1, minSize, maxSize,
		"The most that it may write to them in all.").shown("None")
	MaxSpills = limits.integer("mapreduce.task.spill.files.count.limit", -1, minInt, maxInt,
		"How often it may spill.").shown("None")
)
