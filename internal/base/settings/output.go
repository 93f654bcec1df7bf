package settings

var output = &Group{
	title: "Output",
}

// The settings of the section "Output".
var (
	Basename = output.text("mapreduce.output.basename", "part",
		"How the names of output files begin.")
	Overwrite = output.boolean("gomr.output.overwrite", false,
		"[Replace](jobs.md#replacing-an-output) an output folder that exists, when the job commits.")
	MarkSuccess = output.boolean("mapreduce.fileoutputcommitter.marksuccessfuljobs", true,
		"Write `_SUCCESS`.")
	CountNamedOutputs = output.boolean("mapreduce.multipleoutputs.counters", false,
		"Count each named output's records.")
	Compress = output.boolean("mapreduce.output.fileoutputformat.compress", false,
		"Compress text, SequenceFile and Avro output.").common()
	OutputCodec = output.name("mapreduce.output.fileoutputformat.compress.codec",
		"org.apache.hadoop.io.compress.DefaultCodec",
		"The [codec](formats.md#codecs) for that.").shown("DefaultCodec")
	CompressType = output.choice("mapreduce.output.fileoutputformat.compress.type", []string{"RECORD", "BLOCK", "NONE"},
		"What a SequenceFile compresses at a time.")
	OutputSeparator = output.text("mapreduce.output.textoutputformat.separator", "\t",
		"What `format.TextOutput` puts between key and value.").shown("A tab")
	SequenceBlockSize = output.integer("io.seqfile.compress.blocksize", 0, minInt, maxInt,
		"The bytes in a SequenceFile's compressed block.").shown("1000000")
	IndexInterval = output.integer("io.map.index.interval", 0, minInt, maxInt,
		"A MapFile's index has one key in this many.").shown("128")
	OutputKeyClass = output.name("mapreduce.job.output.key.class", "",
		"The class of a SequenceFile's keys, for the types `any` and `writable.Raw`.")
	OutputValueClass = output.name("mapreduce.job.output.value.class", "",
		"The same for its values.")
	AvroCodec = output.name("avro.output.codec", "",
		"The codec of `avro.Output`, if output is compressed.")
	ParquetCodec = output.name("parquet.compression", "snappy",
		"The codec of `parquet.Output`.")
	ParquetBlockSize = output.size("parquet.block.size", 64<<20, minSize, maxSize,
		"The size of its row groups.")
	ORCCodec = output.name("orc.compress", "snappy",
		"The codec of `orc.Output`.")
	ORCStripeSize = output.size("orc.stripe.size", 64<<20, minSize, maxSize,
		"The size of its stripes.")
	ORCVersion = output.name("orc.write.format", "0.12",
		"The version of its files: 0.12 or 0.11.")
)
