package settings

import "time"

// Stores is what a client of S3 reads.
var Stores = &Group{
	title: "Object stores",
	intro: "[Object stores](stores.md) explains these, and lists the settings that are refused.",
}

// The settings of the section "Object stores".
var (
	S3BucketPrefix = Stores.family("fs.s3a.bucket.", "BUCKET.KEY",
		"Takes the place of `fs.s3a.KEY` for one bucket.")
	S3Endpoint = Stores.name("fs.s3a.endpoint", "",
		"The store's host or URL.").shown("`$AWS_ENDPOINT_URL_S3`, `$AWS_ENDPOINT_URL` or AWS")
	S3Region = Stores.name("fs.s3a.endpoint.region", "",
		"The bucket's region.").shown("what the store says")
	S3PathStyle = Stores.boolean("fs.s3a.path.style.access", false,
		"Name the bucket in a request's path, and not in its host.")
	S3TLS = Stores.boolean("fs.s3a.connection.ssl.enabled", true,
		"Use HTTPS for an endpoint that names no scheme.").guard()
	S3Providers = Stores.list("fs.s3a.aws.credentials.provider",
		"Where to look for keys, by the names of Hadoop's and the AWS SDK's classes.")
	S3AccessKey = Stores.name("fs.s3a.access.key", "",
		"The access key.")
	S3SecretKey = Stores.name("fs.s3a.secret.key", "",
		"Its secret.")
	S3SessionToken = Stores.name("fs.s3a.session.token", "",
		"The token of temporary keys.")
	S3CredentialProviders = Stores.list("fs.s3a.security.credential.provider.path",
		"Stores of passwords to look in before those of `hadoop.security.credential.provider.path`.")
	S3Role = Stores.name("fs.s3a.assumed.role.arn", "",
		"The role that `AssumedRoleCredentialProvider` takes.")
	S3RoleProviders = Stores.list("fs.s3a.assumed.role.credentials.provider",
		"Where it looks for the keys to take it with.")
	S3RolePolicy = Stores.text("fs.s3a.assumed.role.policy", "",
		"A policy that narrows the role.")
	S3RoleExternalID = Stores.name("fs.s3a.assumed.role.external.id", "",
		"The external ID that the role asks for.")
	S3RoleSession = Stores.name("fs.s3a.assumed.role.session.name", "gomr",
		"The name of its session.")
	S3RoleEndpoint = Stores.name("fs.s3a.assumed.role.sts.endpoint", "sts.amazonaws.com",
		"The service that grants it.")
	S3RoleRegion = Stores.name("fs.s3a.assumed.role.sts.endpoint.region", "us-east-1",
		"That service's region.")
	S3Encryption = Stores.name("fs.s3a.encryption.algorithm", "",
		"Server-side encryption: `AES256`, `SSE-KMS`, `DSSE-KMS` or `SSE-C`.")
	S3EncryptionKey = Stores.name("fs.s3a.encryption.key", "",
		"The KMS key's name, or for `SSE-C` the key itself in Base64.")
	S3EncryptionContext = Stores.list("fs.s3a.encryption.context",
		"The KMS encryption context, as `name=value` pairs.")
	S3ACL = Stores.name("fs.s3a.acl.default", "",
		"The canned ACL of new objects, such as `BucketOwnerFullControl`.")
	S3StorageClass = Stores.name("fs.s3a.create.storage.class", "",
		"Their storage class.")
	S3ProxyHost = Stores.name("fs.s3a.proxy.host", "",
		"An HTTP proxy that leads to the store.").shown("`$HTTPS_PROXY`")
	S3ProxyPort = Stores.integer("fs.s3a.proxy.port", -1, -1, 65535,
		"Its port.").shown("80, or 443 with TLS")
	S3ProxyTLS = Stores.boolean("fs.s3a.proxy.ssl.enabled", false,
		"Reach it over TLS.").guard()
	S3ProxyUser = Stores.name("fs.s3a.proxy.username", "",
		"The user to give it.")
	S3ProxyPassword = Stores.name("fs.s3a.proxy.password", "",
		"That user's password.")
	S3BlockSize = Stores.size("fs.s3a.block.size", 32<<20, 1, maxSize,
		"The size of an object's splits.")
	S3Timeout = Stores.duration("fs.s3a.connection.timeout", 200*time.Second, 0,
		"How long the store may be silent before a request is made again.")
	S3Retries = Stores.integer("fs.s3a.retry.limit", 7, 0, maxInt,
		"How often a request is repeated after a broken connection or a server's error.")
	S3ThrottleRetries = Stores.integer("fs.s3a.retry.throttle.limit", 20, 0, maxInt,
		"How often it is repeated when the store asks for a slower pace.")
	S3RetryInterval = Stores.duration("fs.s3a.retry.interval", 500*time.Millisecond, 0,
		"The first pause before a repeat. It doubles each time, up to 10 seconds.")
	S3PartSize = Stores.size("gomr.s3.part.size", 8<<20, 5<<20, 256<<20,
		"The size of an upload's first 2,000 parts. It doubles for each further 2,000.")
)
