package settings

import "time"

var cluster = &Group{
	title: "Finding the cluster",
	intro: "A cluster's client configuration sets these.",
}

// The settings of the section "Finding the cluster".
var (
	Nameservices = cluster.list("dfs.nameservices",
		"The logical names of HDFS.")
	NameNodesOf = cluster.family("dfs.ha.namenodes.", "SERVICE",
		"The IDs of a nameservice's NameNodes.")
	NameNodeAddress = cluster.family("dfs.namenode.rpc-address.", "SERVICE.ID",
		"The address of one of them.")
	RandomOrder = cluster.family("dfs.client.failover.random.order", "[.SERVICE]",
		"If true, try them in random order, which spreads clients over Routers.")
	HomePrefix = cluster.text("dfs.user.home.dir.prefix", "/user",
		"The folder of the users' home folders.")
	MountTables = cluster.family("fs.viewfs.mounttable.", "*",
		"The mount tables of ViewFs.")
	ResourceManager = cluster.family("yarn.resourcemanager.", "*",
		"`address`, `hostname`, `scheduler.address` and `webapp.address`, each with `.ID` after it under "+
			"`ha.enabled` and `ha.rm-ids`.")
	WebProxy = cluster.list("yarn.web-proxy.address",
		"YARN's web proxy, if it runs apart from the ResourceManager.")
	MaxContainerMB = cluster.integer("yarn.scheduler.maximum-allocation-mb", 8192, minInt, maxInt,
		"The largest container, if the ResourceManager does not say.")
	MaxContainerCores = cluster.integer("yarn.scheduler.maximum-allocation-vcores", 4, minInt, maxInt,
		"The same for cores.")
	AuxServices = cluster.list("yarn.nodemanager.aux-services",
		"Whether the NodeManagers have the shuffle service.")
	LogAggregation = cluster.boolean("yarn.log-aggregation-enable", false,
		"Whether finished containers' logs are gathered.")
	LogDir = cluster.text("yarn.nodemanager.remote-app-log-dir", "/tmp/logs",
		"Where finished containers' logs are gathered.")
	LogDirSuffix = cluster.text("yarn.nodemanager.remote-app-log-dir-suffix", "logs",
		"Each user's folder there.")
	TFileLogDir = cluster.text("yarn.log-aggregation.TFile.remote-app-log-dir", "",
		"Another place for the logs.")
	HistoryAddress = cluster.name("mapreduce.jobhistory.address", "",
		"The history server.")
	HistoryWeb = cluster.name("mapreduce.jobhistory.webapp.address", "0.0.0.0:19888",
		"Its pages.")
	HistoryWebHTTPS = cluster.name("mapreduce.jobhistory.webapp.https.address", "0.0.0.0:19890",
		"Its pages under HTTPS.")
	RPCTimeout = cluster.duration("ipc.client.rpc-timeout.ms", 2*time.Minute, minSize,
		"How long a call waits for its reply.")
	FirstContactTimeout = cluster.duration("gomr.ipc.first-contact.timeout", 0, 0,
		"How long to try a service that has never answered. See [Clusters](clusters.md#failover).").shown("")
)
