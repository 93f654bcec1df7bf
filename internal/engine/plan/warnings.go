package plan

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/conf"
)

const noLimit = "gomr has no such limit"

// unhonoured lists the settings that change how a Java job ends and not how ours
// does, each with the value that asks for nothing, and what to know instead. A
// job that honours one itself unsets it.
var unhonoured = []struct{ key, idle, instead string }{
	{"mapreduce.job.map.class", "", "use the job's Mapper"},
	{"mapred.mapper.class", "", "use the job's Mapper"},
	{"mapred.map.runner.class", "", "use MapTask"},
	{"mapreduce.job.reduce.class", "", "use the job's Reducer"},
	{"mapred.reducer.class", "", "use the job's Reducer"},
	{"mapreduce.job.combine.class", "", "use Reducer.Combine"},
	{"mapred.combiner.class", "", "use Reducer.Combine"},
	{"mapreduce.job.inputformat.class", "", "give Map a format"},
	{"mapred.input.format.class", "", "give Map a format"},
	{"mapreduce.job.outputformat.class", "", "give Reduce a format"},
	{"mapred.output.format.class", "", "give Reduce a format"},
	{"mapreduce.job.partitioner.class", "", "use Reducer.Partition"},
	{"mapred.partitioner.class", "", "use Reducer.Partition"},
	{"mapreduce.job.output.key.comparator.class", "", "use Reducer.SortKey"},
	{"mapreduce.job.output.group.comparator.class", "", "use Reducer.SameGroup"},
	{"mapreduce.job.combiner.group.comparator.class", "", "use Reducer.CombineTask"},
	{"mapred.combiner.group.comparator.class", "", "use Reducer.CombineTask"},
	{"mapreduce.outputcommitter.factory.class", "", "make the output a format.Committer"},
	{"mapred.output.committer.class", "", "make the output a format.Committer"},
	{"mapreduce.job.committer.setup.cleanup.needed", "true", "a job always sets up and commits its output"},
	{"mapreduce.output.lazyoutputformat.outputformat", "", "use format.Lazy"},
	{"mapreduce.input.multipleinputs.dir.formats", "", "use Union"},
	{"mapreduce.input.pathFilter.class", "", "use split.Files.Filter"},
	{"mapreduce.input.sequencefileinputfilter.class", "", "filter in the mapper"},
	{"mapreduce.input.fileinputformat.split.minsize.per.node", "0", "format.Combined has only a greatest size"},
	{"mapreduce.input.fileinputformat.split.minsize.per.rack", "0", "format.Combined has only a greatest size"},
	{"mapreduce.join.expr", "", "use format.Join"},
	{"mapreduce.join.keycomparator", "", "use format.Join.Compare"},
	{"mapreduce.output.seqbinaryoutputformat.key.class", "", "use mapreduce.job.output.key.class"},
	{"mapreduce.output.seqbinaryoutputformat.value.class", "", "use mapreduce.job.output.value.class"},
	{"mapreduce.multipleoutputs", "", "use Job.Sides"},
	{"mo.namedOutputs", "", "use Job.Sides"},
	{"mapreduce.chain.mapper.size", "0", "use Chain"},
	{"mapreduce.chain.reducer.size", "0", "use Pipe"},
	{"mapreduce.jdbc.url", "", "use package sqldb"},
	{"mapreduce.jdbc.input.query", "", "use sqldb.Input"},
	{"mapreduce.jdbc.input.conditions", "", "use sqldb.Input"},
	{"io.skip.checksum.errors", "false", "damaged input fails its task"},
	{"mapreduce.map.skip.maxrecords", "0", "skip bad records in the mapper"},
	{"mapreduce.reduce.skip.maxgroups", "0", "skip bad groups in the reducer"},
	{"avro.schema.input.key", "", "use avro.Input.Schema"},
	{"avro.schema.output.key", "", "use avro.Output.Schema"},
	{"parquet.read.schema", "", "the row's struct chooses the columns"},
	{"parquet.private.read.filter.predicate", "", "filter in the mapper"},
	{"parquet.crypto.factory.class", "", "Parquet output is NOT encrypted"},
	{"mapreduce.job.max.map", "-1", noLimit},
	{"mapreduce.job.local-fs.single-disk-limit.bytes", "-1", noLimit},
	{"mapreduce.task.local-fs.write-limit.bytes", "-1", noLimit},
	{"mapreduce.task.spill.files.count.limit", "-1", noLimit},
	{"mapreduce.job.cache.limit.max-resources", "0", noLimit},
	{"mapreduce.job.cache.limit.max-resources-mb", "0", noLimit},
	{"mapreduce.job.cache.limit.max-single-resource-mb", "0", noLimit},
	{"mapreduce.task.files.preserve.failedtasks", "false", "a failed attempt's files are removed"},
	{"mapreduce.task.files.preserve.filepattern", "", "an attempt's files are removed"},
	{"mapreduce.job.reservation.id", "", "the job runs in its queue, outside any reservation"},
	{"mapreduce.job.credentials.json", "", "use -tokenCacheFile"},
	{"mapreduce.job.hdfs-servers.token-renewal.exclude", "", "the ResourceManager must be able to renew every token"},
	{"mapreduce.job.send-token-conf", "", "the ResourceManager renews tokens by its own settings"},
	{"yarn.app.mapreduce.am.webapp.https.enabled", "false", "the master's page reaches YARN's proxy as plain HTTP"},
	{"mapreduce.job.end-notification.url", "", "use Run.Wait"},
	{"tmpjars", "", "no JVM runs, so -libjars has no use"},
}

// Warnings returns a line for each setting in c that is not honoured, or is
// probably a mistake.
func Warnings(c *conf.Config) []string {
	var warnings []string
	for _, u := range unhonoured {
		if value := strings.TrimSpace(c.Get(u.key, "")); value != "" && !strings.EqualFold(value, u.idle) {
			warnings = append(warnings, fmt.Sprintf("%s is set, and has no effect on this job: %s", u.key, u.instead))
		}
	}
	for _, class := range c.Strings("io.compression.codecs") {
		if _, err := codec.ForClass(class); err != nil {
			warnings = append(warnings,
				fmt.Sprintf("io.compression.codecs names %s, which gomr lacks: files with its suffix are not decompressed", class))
		}
	}
	for key := range c.All() {
		if isResource(key) {
			warnings = append(warnings,
				key+" is set, and has no effect on this job: containers are sized by memory.mb and cpu.vcores, "+
					"and ask for no other resource")
		}
		if i := slices.IndexFunc(oftenTyped, func(meant string) bool { return isSlip(key, meant) }); i >= 0 {
			warnings = append(warnings,
				fmt.Sprintf("%s is set, and has no effect on this job: did you mean %s?", key, oftenTyped[i]))
		}
	}
	if dir := os.Getenv("HADOOP_CONF_DIR"); dir != "" && c.Get("fs.defaultFS", "") == "" {
		if sites, _ := fs.Glob(os.DirFS(dir), "*-site.xml"); len(sites) == 0 {
			warnings = append(warnings,
				fmt.Sprintf("HADOOP_CONF_DIR is %s, which has no core-site.xml, so no cluster is in use", dir))
		}
	}
	return warnings
}

// isResource reports whether key asks for a resource by YARN's name for it, as
// mapreduce.map.resource.yarn.io/gpu does.
func isResource(key string) bool {
	if name, ok := strings.CutPrefix(key, "yarn.app.mapreduce.am.resource."); ok {
		return name != "mb" && name != "cpu-vcores"
	}
	return strings.HasPrefix(key, "mapreduce.map.resource.") || strings.HasPrefix(key, "mapreduce.reduce.resource.")
}

// oftenTyped is the settings that people give by hand. Any key is allowed, so a
// slip in one would pass unseen.
var oftenTyped = []string{
	"mapreduce.job.reduces", "mapreduce.job.queuename", "mapreduce.job.name", "mapreduce.framework.name",
	"mapreduce.task.timeout",
	"mapreduce.map.memory.mb", "mapreduce.reduce.memory.mb", "mapreduce.map.maxattempts", "mapreduce.reduce.maxattempts",
	"mapreduce.task.io.sort.mb", "mapreduce.task.profile", "mapreduce.output.fileoutputformat.compress",
	"mapreduce.input.fileinputformat.input.dir.recursive", "mapreduce.input.fileinputformat.split.maxsize",
	"gomr.detach", "gomr.report.file", "gomr.map.task.bytes", "gomr.input.header.lines", "gomr.cluster.arch",
	"gomr.local.workers", "gomr.local.dir", "gomr.local.in-process", "gomr.local.web",
}

// isSlip reports whether key differs from meant, and but for letter case only by
// one letter more, less or changed.
func isSlip(key, meant string) bool {
	a, b := strings.ToLower(key), meant
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return key != meant && len(a) <= 1 && len(b) <= 1
}
