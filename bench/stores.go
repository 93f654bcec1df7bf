package main

// storeRecipes start MinIO, and load it. The array S3 has its settings.
var storeRecipes = map[string]string{
	"store": `rm -rf store; "$REPO/integration/stores/store" up minio store 25300
		curl -sf --noproxy '*' --aws-sigv4 aws:amz:us-east-1:s3 -u testkey:testsecret -X PUT http://127.0.0.1:25300/bench`,
	"s3a":        `ln -sfn "$(cluster s3a-jars)" s3a-jars`,
	"s3-words":   `./gomr fs "${S3[@]}" -put words s3a://bench/words`,
	"hdfs-small": `upload small`,
}

// storePrelude gives S3A the magic committer, and uploads from memory.
const storePrelude = `
export AWS_EC2_METADATA_DISABLED=true
S3=(-D fs.s3a.endpoint=http://127.0.0.1:25300 -D fs.s3a.endpoint.region=us-east-1 -D fs.s3a.path.style.access=true
  -D fs.s3a.access.key=testkey -D fs.s3a.secret.key=testsecret
  -D fs.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider)
S3A=("${S3[@]}" -D fs.s3a.committer.name=magic -D fs.s3a.fast.upload.buffer=bytebuffer
  -D fs.s3a.input.fadvise=sequential)
distcp() { # In its own JVM, which on one machine is quicker than as a job on YARN.
  EXTRA_CLASSPATH="s3a-jars/*" cluster java cluster -Xmx3g org.apache.hadoop.tools.DistCp "${S3A[@]}" \
    -D mapreduce.framework.name=local -D hadoop.tmp.dir="$TMPDIR" -D mapreduce.local.map.tasks.maximum=8 \
    -D mapreduce.jobtracker.staging.root.dir="$TMPDIR" -D mapreduce.client.completion.pollinterval=50 \
    -D mapreduce.client.progressmonitor.pollinterval=50 -m 8 -numListstatusThreads 8 "$@"
}
`

const (
	clearStore = `[ ! -e store/pid ] || ./gomr fs "${S3[@]}" -rm -r -f -skipTrash s3a://bench/out >/dev/null; `
	stopStore  = `[ ! -e store/pid ] || "$REPO/integration/stores/store" down store; rm -rf store; `
)

func storeWorkloads() []workload {
	peer := func(name, script string) []program {
		return []program{{name: name, needs: "hadoop s3a", script: script}}
	}
	cat := func(pattern string) string { return `./gomr fs "${S3[@]}" -cat '` + pattern + `'` }
	all := []workload{{
		name:   "S3 word count",
		needs:  "store words s3-words",
		gomr:   `./gomr example wordcount "${R[@]}" "${S3[@]}" s3a://bench/words s3a://bench/out`,
		output: cat("s3a://bench/out/part*"),
		peers:  peer("Hadoop", `JARS='s3a-jars/*' hadoop HadoopPeer "${S3A[@]}" W s3a://bench/words s3a://bench/out`),
	}}
	for _, c := range []struct{ name, needs, source, target, flags, within string }{
		{"5,000 files to S3", "small hdfs-small", "small", "s3a://bench/out", "-direct ", "/*"},
		{"1 GB to S3", "hdfs-words", "words", "s3a://bench/out", "-direct ", ""},
		{"1 GB to HDFS", "hdfs-words", "words", "out", "", ""},
	} {
		paths := c.source + " " + c.target
		all = append(all, workload{
			name:   "Copying " + c.name,
			needs:  "store cluster words " + c.needs,
			gomr:   `./gomr sync "${S3[@]}" ` + paths,
			output: cat(c.target + c.within),
			peers:  peer("DistCp", "distcp "+c.flags+paths),
		})
	}
	return all
}
