package settings

import "time"

// ReplacePrefix begins the keys that say when a writer replaces a DataNode.
const ReplacePrefix = "dfs.client.block.write.replace-datanode-on-failure."

// HDFS is what a client of HDFS reads.
var HDFS = &Group{
	title: "HDFS",
}

// The settings of the section "HDFS".
var (
	BlockSize = HDFS.size("dfs.blocksize", 128<<20, minSize, maxSize,
		"The block size of new files.")
	Replication = HDFS.integer("dfs.replication", 3, minInt, maxInt,
		"Their number of replicas.")
	Umask = HDFS.name("fs.permissions.umask-mode", "022",
		"The permissions that they lack, or those that they keep, as `u=rwx,g=rx,o=`.")
	ChecksumType = HDFS.choice("dfs.checksum.type", []string{"CRC32C", "CRC32", "NULL"},
		"Their checksum.")
	BytesPerChecksum = HDFS.size("dfs.bytes-per-checksum", 512, 1, 1<<20,
		"How many bytes one checksum covers.")
	ChecksumMode = HDFS.choice("dfs.checksum.combine.mode", []string{"MD5MD5CRC", "COMPOSITE_CRC"},
		"The second makes a whole file's checksum independent of its layout.")
	UseDataNodeHostname = HDFS.boolean("dfs.client.use.datanode.hostname", false,
		"Reach DataNodes by name, not by address.")
	SocketTimeout = HDFS.duration("dfs.client.socket-timeout", time.Minute, 0,
		"How long a DataNode may be silent.")
	ExcludeNodesFor = HDFS.duration("dfs.client.write.exclude.nodes.cache.expiry.interval.millis", 10*time.Minute, 0,
		"How long a writer avoids a DataNode that has failed.")
	ReplaceDataNode = HDFS.boolean(ReplacePrefix+"enable", true,
		"Replace a DataNode that fails during a write.")
	ReplacePolicy = HDFS.choice(ReplacePrefix+"policy", []string{"DEFAULT", "ALWAYS", "NEVER"},
		"When to do so.")
	ReplaceBestEffort = HDFS.boolean(ReplacePrefix+"best-effort", false,
		"Go on writing if no replacement is found.")
	MinPipeline = HDFS.integer(ReplacePrefix+"min-replication", 0, minInt, maxInt,
		"Go on writing if at least this many DataNodes are left. With 0, a replacement must be found.")
	RestartTimeout = HDFS.name("dfs.client.datanode-restart.timeout", "30",
		"How many seconds a writer waits for a DataNode that has announced a restart.")
	TrashInterval = HDFS.number("fs.trash.interval", 0,
		"Above 0, here or on the NameNode, what is removed goes to the trash.")
	SafeDeleteLimit = HDFS.size("hadoop.shell.safely.delete.limit.num.files", 100, minSize, maxSize,
		"Above this many files, `gomr fs -rm -safely` asks first.")
	FailoverTimeout = HDFS.duration("gomr.hdfs.failover.timeout", 3*time.Minute, 0,
		"How long a call waits for a NameNode that is failing over, restarting or in safe mode.")
	VerifyChecksums = HDFS.boolean("gomr.hdfs.verify.checksums", true,
		"False, or `gomr fs -ignoreCrc`, salvages a damaged file. It also covers local `.crc` files.")
)
