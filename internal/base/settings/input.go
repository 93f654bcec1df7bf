package settings

var input = &Group{
	title: "Input",
	intro: "[Formats](formats.md) describes the formats that read these.",
}

// The settings of the section "Input".
var (
	Recursive = input.boolean("mapreduce.input.fileinputformat.input.dir.recursive", false,
		"Read folders within folders. Without this or the next, such a folder is an error.").common()
	IgnoreSubdirs = input.boolean("mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs", false,
		"Pass over folders within folders.")
	SplitMinSize = input.size("mapreduce.input.fileinputformat.split.minsize", 1, minSize, maxSize,
		"A split is the file's block size, but at least this.")
	SplitMaxSize = input.size("mapreduce.input.fileinputformat.split.maxsize", maxSize, minSize, maxSize,
		"A split is at most this.").shown("").common()
	Maps = input.integer("mapreduce.job.maps", 2, minInt, maxInt,
		"The splits that an old-API job aims for on a cluster, and the parts of `sqldb.Input`.")
	RecordDelimiter = input.text("textinputformat.record.delimiter", "",
		"What ends a line of `format.Text`.").shown("LF, CRLF or CR")
	MaxLineLength = input.integer("mapreduce.input.linerecordreader.line.maxlength", maxInt, minInt, maxInt,
		"Lines of this many bytes or more are skipped.").shown("")
	HeaderLines = input.integer("gomr.input.header.lines", 0, 0, maxInt,
		"Lines to drop from the start of each file of text or CSV.")
	CSVSeparator = input.text("gomr.input.csv.separator", "",
		"The character between fields, for Streaming's `-inputformat csv`.").shown("A comma")
	CSVDialect = input.name("gomr.input.csv.dialect", "",
		"The [dialect](rows.md#csv) for that: rfc4180, spark, hive or hive-escaped.")
	RawText = input.boolean("gomr.input.raw", false,
		"Read a text file's bytes as they are: do not decode UTF-16, or refuse a file that has a binary "+
			"format's signature.")
	KeyValueSeparator = input.text("mapreduce.input.keyvaluelinerecordreader.key.value.separator", "\t",
		"What ends the key of `format.KeyValueText`.").shown("A tab")
	LinesPerMap = input.integer("mapreduce.input.lineinputformat.linespermap", 1, minInt, maxInt,
		"The lines in a split of `format.NLine`.")
	RecordLength = input.integer("fixedlengthinputformat.record.length", 0, minInt, maxInt,
		"The bytes in a record of `format.FixedLength`.").shown("")
	Codecs = input.list("io.compression.codecs",
		"gomr always has all of its codecs, and warns of one in this list that it lacks.")
)
