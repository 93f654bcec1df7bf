package settings

var httpPolicies = []string{"HTTP_ONLY", "HTTPS_ONLY", "HTTP_AND_HTTPS"}

// Security is the settings of authentication, encryption and ACLs.
var Security = &Group{
	title:    "Security",
	intro:    "[Clusters](clusters.md) explains Kerberos, tokens and encryption.",
	everyJob: true,
}

// The settings of the section "Security".
var (
	Authentication = Security.choice("hadoop.security.authentication", []string{"simple", "kerberos"},
		"How the cluster knows its users.")
	Keytab = Security.name("gomr.kerberos.keytab", "",
		"Log in with this keytab.").shown("`$KRB5KEYTAB`")
	Principal = Security.name("gomr.kerberos.principal", "",
		"Log in as this principal.").shown("`$KRB5PRINCIPAL`")
	AuthToLocal = Security.text("hadoop.security.auth_to_local", "DEFAULT",
		"The rules that turn a principal into a user's name.")
	NameNodePrincipal = Security.name("dfs.namenode.kerberos.principal", "",
		"The NameNodes' principal.")
	ResourceManagerPrincipal = Security.name("yarn.resourcemanager.principal", "",
		"The ResourceManagers' principal.")
	HistoryPrincipal = Security.name("mapreduce.jobhistory.principal", "",
		"The history server's principal.")
	FallBackToSimple = Security.boolean("ipc.client.fallback-to-simple-auth-allowed", false,
		"Let a client that uses Kerberos talk to a service that does not.").guard()
	TokenFiles = Security.list("hadoop.token.files",
		"Files of delegation tokens to use.")
	CredentialsFile = Security.text("mapreduce.job.credentials.binary", "",
		"One more, as `-tokenCacheFile`.")
	TokensUseIP = Security.boolean("hadoop.security.token.service.use_ip", true,
		"Tokens name their service by address, not by host name.").guard()
	HDFSServers = Security.list("mapreduce.job.hdfs-servers",
		"More file systems to get tokens for.")
	CancelTokens = Security.boolean("mapreduce.job.complete.cancel.delegation.tokens", true,
		"Cancel the job's tokens when it ends.").guard()
	RPCProtection = Security.list("hadoop.rpc.protection",
		"Which of `authentication`, `integrity` and `privacy` calls may use.")
	TransferProtection = Security.list("dfs.data.transfer.protection",
		"The same for traffic with DataNodes.")
	EncryptIntermediate = Security.boolean("mapreduce.job.encrypted-intermediate-data", false,
		"Encrypt spills and map output.").guard()
	ShuffleTLS = Security.boolean("mapreduce.shuffle.ssl.enabled", false,
		"The NodeManagers serve map output over TLS.").guard()
	KeyProvider = Security.text("hadoop.security.key.provider.path", "",
		"The KMS, if the NameNode names none.")
	OldKeyProvider = Security.text("dfs.encryption.key.provider.uri", "",
		"An older name for that.")
	IgnoreNameNodeKMS = Security.boolean("dfs.client.ignore.namenode.default.kms.uri", false,
		"Use that KMS even if the NameNode names one.").guard()
	YARNHTTPPolicy = Security.choice("yarn.http.policy", httpPolicies,
		"How YARN's pages are served.")
	HistoryHTTPPolicy = Security.choice("mapreduce.jobhistory.http.policy", httpPolicies,
		"How the history server's pages are served.")
	SSLClientFile = Security.text("hadoop.ssl.client.conf", "ssl-client.xml",
		"The file that holds the next two.")
	TrustStore = Security.name("ssl.client.truststore.location", "",
		"The certificates to trust for HTTPS.")
	TrustStorePassword = Security.text("ssl.client.truststore.password", "",
		"That store's password.")
	HostnameVerifier = Security.choice("hadoop.ssl.hostname.verifier",
		[]string{"DEFAULT", "DEFAULT_AND_LOCALHOST", "STRICT", "STRICT_IE6", "ALLOW_ALL"},
		"Which names in a server's certificate stand for its host.")
	CredentialProviders = Security.list("hadoop.security.credential.provider.path",
		"Stores of passwords, such as `jceks://file/etc/a.jceks` or `jceks://hdfs@nn/a.jceks`.")
	CredentialPasswordFile = Security.name("hadoop.security.credstore.java-keystore-provider.password-file", "",
		"The file that holds their own password, unless `HADOOP_CREDSTORE_PASSWORD` does.")
	ClearTextPasswords = Security.boolean("hadoop.security.credential.clear-text-fallback", true,
		"Take a password that is in none of them from the configuration.").guard()
	ACLsEnabled = Security.boolean("mapreduce.cluster.acls.enabled", false,
		"Show the job's page only to its owner and to those in the next two.").guard()
	ViewACL = Security.text("mapreduce.job.acl-view-job", " ",
		"Who may see the job: users, a space, and groups.")
	Administrators = Security.text("mapreduce.cluster.administrators", " ",
		"Who may see every job.")
	ModifyACL = Security.text("mapreduce.job.acl-modify-job", " ",
		"Who may kill the job.")
	_ = Security.list("hadoop.security.sensitive-config-keys",
		"Patterns for more keys whose values are hidden on the page, in reports and in history.")
	_ = Security.list("mapreduce.job.redacted-properties",
		"The names of more such keys.")
)
