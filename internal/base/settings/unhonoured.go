package settings

import (
	"fmt"
	"strings"

	"github.com/gomr-project/gomr/conf"
)

// An Unhonoured is a setting that changes how a Java job ends, and that gomr does not follow. [Check] warns of each
// that is set. A job that honours one itself unsets it.
type Unhonoured struct {
	key     string
	idle    string // the value that asks for nothing
	instead string // what to do or to know
	refused string // in which jobs it is an error, for the manual
}

func (u *Unhonoured) isSet(c *conf.Config) bool {
	value := strings.TrimSpace(c.Get(u.key, ""))
	return value != "" && !strings.EqualFold(value, u.idle)
}

// Refuse returns an error if c has one of the settings. It is called by the code whose data they would select or
// protect, so that a job that they do not concern still runs.
func Refuse(c *conf.Config, settings ...*Unhonoured) error {
	for _, u := range settings {
		if u.isSet(c) {
			return fmt.Errorf("%s is set, and gomr cannot honour it: %s; unset it to run this job", u.key, u.instead)
		}
	}
	return nil
}

// These would change which data a job reads, or drop its protection. See [Refuse].
var (
	PathFilter = &Unhonoured{
		"mapreduce.input.pathFilter.class", "", "use split.Files.Filter", "reads files",
	}
	SequenceFileFilter = &Unhonoured{
		"mapreduce.input.sequencefileinputfilter.class", "", "filter in the mapper", "reads SequenceFiles",
	}
	JoinExpression = &Unhonoured{
		"mapreduce.join.expr", "", "use format.Join", "uses `format.Join`",
	}
	JoinComparator = &Unhonoured{
		"mapreduce.join.keycomparator", "", "use format.Join.Compare", "uses `format.Join`",
	}
	JDBCQuery = &Unhonoured{
		"mapreduce.jdbc.input.query", "", "use sqldb.Input", "reads a database",
	}
	JDBCConditions = &Unhonoured{
		"mapreduce.jdbc.input.conditions", "", "use sqldb.Input", "reads a database",
	}
	ParquetFilter = &Unhonoured{
		"parquet.private.read.filter.predicate", "", "use parquet.Input.Where", "reads Parquet",
	}
	ParquetCrypto = &Unhonoured{
		"parquet.crypto.factory.class", "", "gomr cannot encrypt Parquet; write into an HDFS encryption zone",
		"writes Parquet",
	}
	ORCEncrypt = &Unhonoured{
		"orc.encrypt", "", "gomr cannot encrypt ORC; write into an HDFS encryption zone", "writes ORC",
	}
	MasterHTTPS = &Unhonoured{
		"yarn.app.mapreduce.am.webapp.https.enabled", "false", "the master's page reaches YARN's proxy as plain HTTP",
		"runs on YARN",
	}
)

var unhonoured = []*Unhonoured{
	PathFilter,
	SequenceFileFilter,
	JoinExpression,
	JoinComparator,
	JDBCQuery,
	JDBCConditions,
	ParquetFilter,
	ParquetCrypto,
	ORCEncrypt,
	MasterHTTPS,
	{key: "mapreduce.job.map.class", instead: "use the job's Mapper"},
	{key: "mapred.mapper.class", instead: "use the job's Mapper"},
	{key: "mapred.map.runner.class", instead: "use MapTask"},
	{key: "mapreduce.job.reduce.class", instead: "use the job's Reducer"},
	{key: "mapred.reducer.class", instead: "use the job's Reducer"},
	{key: "mapreduce.job.combine.class", instead: "use Reducer.Combine"},
	{key: "mapred.combiner.class", instead: "use Reducer.Combine"},
	{key: "mapreduce.job.inputformat.class", instead: "give Map a format"},
	{key: "mapred.input.format.class", instead: "give Map a format"},
	{key: "mapreduce.job.outputformat.class", instead: "give Reduce a format"},
	{key: "mapred.output.format.class", instead: "give Reduce a format"},
	{key: "mapreduce.job.partitioner.class", instead: "use Reducer.Partition"},
	{key: "mapred.partitioner.class", instead: "use Reducer.Partition"},
	{key: "mapreduce.job.output.key.comparator.class", instead: "use Reducer.SortKey"},
	{key: "mapreduce.job.output.group.comparator.class", instead: "use Reducer.SameGroup"},
	{key: "mapreduce.job.combiner.group.comparator.class", instead: "use Reducer.CombineTask"},
	{key: "mapred.combiner.group.comparator.class", instead: "use Reducer.CombineTask"},
	{key: "mapreduce.outputcommitter.factory.class", instead: "make the output a format.Committer"},
	{key: "mapred.output.committer.class", instead: "make the output a format.Committer"},
	{
		key: "mapreduce.job.committer.setup.cleanup.needed", idle: "true",
		instead: "a job always sets up and commits its output",
	},
	{key: "mapreduce.output.lazyoutputformat.outputformat", instead: "use format.Lazy"},
	{key: "mapreduce.input.multipleinputs.dir.formats", instead: "use Union"},
	{
		key: "mapreduce.input.fileinputformat.split.minsize.per.node", idle: "0",
		instead: "format.Combined has only a greatest size",
	},
	{
		key: "mapreduce.input.fileinputformat.split.minsize.per.rack", idle: "0",
		instead: "format.Combined has only a greatest size",
	},
	{key: "mapreduce.output.seqbinaryoutputformat.key.class", instead: "use mapreduce.job.output.key.class"},
	{key: "mapreduce.output.seqbinaryoutputformat.value.class", instead: "use mapreduce.job.output.value.class"},
	{key: "mapreduce.multipleoutputs", instead: "use Job.Sides"},
	{key: "mo.namedOutputs", instead: "use Job.Sides"},
	{key: "mapreduce.chain.mapper.size", idle: "0", instead: "use Chain"},
	{key: "mapreduce.chain.reducer.size", idle: "0", instead: "use Pipe"},
	{key: "mapreduce.jdbc.url", instead: "use package sqldb"},
	{key: "io.skip.checksum.errors", idle: "false", instead: "damaged input fails its task"},
	{key: "mapreduce.map.skip.maxrecords", idle: "0", instead: "skip bad records in the mapper"},
	{key: "mapreduce.reduce.skip.maxgroups", idle: "0", instead: "skip bad groups in the reducer"},
	{key: "avro.schema.input.key", instead: "use avro.Input.Schema"},
	{key: "avro.schema.output.key", instead: "use avro.Output.Schema"},
	{key: "parquet.read.schema", instead: "the row's struct chooses the columns"},
	{
		key: "mapreduce.task.files.preserve.failedtasks", idle: "false",
		instead: "a failed attempt's files are removed",
	},
	{key: "mapreduce.task.files.preserve.filepattern", instead: "an attempt's files are removed"},
	{key: "mapreduce.job.reservation.id", instead: "the job runs in its queue, outside any reservation"},
	{key: "mapreduce.job.credentials.json", instead: "use -tokenCacheFile"},
	{
		key:     "mapreduce.job.hdfs-servers.token-renewal.exclude",
		instead: "the ResourceManager must be able to renew every token",
	},
	{key: "mapreduce.job.send-token-conf", instead: "the ResourceManager renews tokens by its own settings"},
	{key: "mapreduce.job.end-notification.url", instead: "use Run.Wait"},
	{key: "tmpjars", instead: "no JVM runs, so -libjars has no use"},
}
