package main

import (
	"fmt"
	"time"
)

// Programs are bash scripts that leave their output in "out".
type program struct {
	name, needs, script string
	unordered           bool // it writes the same lines, in one file
	reference           bool // it does other work, and is there to be compared with
}

type workload struct {
	name, needs string
	gomr        string
	peers       []program
	output      string // prints the output, if not the part files
}

// prelude tunes each peer for two cores, as a competent user would.
const prelude = `
R=(-D mapreduce.job.reduces=2)
TUNED=("${R[@]}" -D mapreduce.task.io.sort.mb=256 -D mapreduce.task.io.sort.factor=64 -D io.file.buffer.size=131072
  -D mapreduce.client.completion.pollinterval=50 -D mapreduce.client.progressmonitor.pollinterval=50)
hadoop() {
  java -Xmx3g -XX:+UseParallelGC -cp "classes:hadoop-jars/*${JARS:+:$JARS}" "$1" "${TUNED[@]}" -D hadoop.tmp.dir="$TMPDIR" \
    -D mapreduce.jobtracker.staging.root.dir="$TMPDIR" -D mapreduce.input.fileinputformat.split.minsize=134217728 \
    -D mapreduce.local.map.tasks.maximum=2 -D mapreduce.local.reduce.tasks.maximum=2 \
    -D mapreduce.reduce.shuffle.input.buffer.percent=0.35 -D mapreduce.reduce.shuffle.merge.percent=0.95 \
    -D mapreduce.reduce.input.buffer.percent=0.35 "${@:2}"
}
cluster() { "$REPO/integration/hadoop/cluster" "$@"; }
yarnjar() {
  cluster java cluster org.apache.hadoop.util.RunJar "$1" "$2" "${TUNED[@]}" -D mapreduce.job.reduce.slowstart.completedmaps=1 \
    -D mapreduce.map.speculative=false -D mapreduce.reduce.speculative=false "${@:3}"
}
fsshell() { cluster java cluster org.apache.hadoop.fs.FsShell "$@"; }
spark() {
  SPARK_LOCAL_IP=127.0.0.1 java -Xmx4g -XX:+UseParallelGC $(printf -- '--add-opens=java.base/%s=ALL-UNNAMED ' \
    java.lang java.lang.invoke java.lang.reflect java.io java.net java.nio java.util java.util.concurrent \
    java.util.concurrent.atomic sun.nio.ch sun.nio.cs sun.security.action sun.util.calendar jdk.internal.ref) \
    -cp "spark-classes:python/pyspark/jars/*" SparkPeer "$@" "$TMPDIR"
}
input() { [ -e "$1.$MEGA" ] || { ./gen "$2" "$3" partial; mv partial "$1.$MEGA"; }; ln -sf "$1.$MEGA" "$1"; }
warm() { for name; do [ ! -e "$name" ] || find -L "$name" -maxdepth 1 -type f -exec cat {} + >/dev/null; done; }
upload() { (. cluster/env; ./gomr fs -put "$1" "$1"); }
AWK=(-mapper "awk '{ for (i = 1; i <= NF; i++) print \$i \"\t1\" }'"
  -reducer "awk '\$1 \"\" != w { if (NR > 1) print w \"\t\" n; w = \$1 \"\"; n = 0 } { n += \$2 } END { print w \"\t\" n }'")
`

const cleanUp = `[ ! -e cluster/env ] || cluster down cluster; rm -rf cluster out* tmp/*`

// recipes prepare what programs need, once in a run.
var recipes = map[string]string{
	"gomr": `mkdir -p tmp; CGO_ENABLED=0 go -C "$REPO" build -o "$PWD/" ./cmd/gomr ./bench/gen ./bench/jobs ./bench/limit`,
	"migrated": `go -C "$REPO" build -o "$PWD/" ./cmd/gomr-migrate; rm -rf migrated; ./gomr migrate "$REPO/bench/java/Traffic.java" -o migrated
		cd migrated; go mod edit -replace github.com/gomr-project/gomr="$REPO"; CGO_ENABLED=0 go build -mod=mod -o ../traffic .`,
	"empty": `printf 'package main\nfunc main() {}\n' >tmp/empty.go; go build -o empty tmp/empty.go`,
	"hadoop": `ln -sfn "$(cluster jars)" hadoop-jars
		javac -proc:none -cp "hadoop-jars/*" -d classes "$REPO"/bench/java/{HadoopPeer,Join,Bursts,PageRank,Traffic}.java; jar cf peers.jar -C classes .`,
	"python": `[ -e python/duckdb ] || python3 -m pip install -q --target python duckdb==1.5.1 pyspark==4.1.2`,
	"spark":  `javac -proc:none -cp "python/pyspark/jars/*" -d spark-classes "$REPO"/bench/java/{HadoopPeer,SparkPeer}.java`,
	"cluster": `rm -rf cluster; JIT=4 NODE_MB=4096 PORT=25000 cluster up cluster; . cluster/env
		./gomr fs -mkdir -p "/user/$(id -un)"; ./gomr fs -put "$REPO/LICENSE" tiny; ./gomr example wordcount tiny warm-up 2>/dev/null`,

	"words":  `input words words $((1000 * MEGA))`,
	"words0": `input words0 words $((256 * MEGA))`,
	"tera":   `input tera tera $((10 * MEGA))`,
	"tera10": `input tera10 tera $((100 * MEGA))`,
	"visits": `input visits visits $((1000 * MEGA)); input users users $MEGA`,
	"graph":  `input graph graph $MEGA; upload graph`,
	"packed": `rm -rf packed; ./jobs pack tera packed 2>/dev/null`,
	"small":  `rm -rf small; mkdir small; head -c $((5000 * 2000)) words | split -a 3 -b 2000 - small/`,

	"slow-file":  `head -n 9600 words >slow-file`,
	"slow-files": `rm -rf slow-files; mkdir slow-files; head -n 9600 words | split -l 32 - slow-files/`,
	"tiny-graph": `./gen graph 32 tiny-graph; upload tiny-graph`,

	"hdfs-words": `upload words`,
	"hdfs-tera":  `upload tera`,
}

// byHand is the program written for one workload alone.
func byHand(args string) program {
	return program{name: "tuned by hand", script: "./limit " + args + " out"}
}

func hadoop(script string) program { return program{name: "Hadoop", needs: "hadoop", script: script} }

// slowRecords has a mapper sleep for each of 9,600 records, for 7.5 s in all on each worker.
func slowRecords(about, input string, workers int) workload {
	const records, ideal = 9600, 7500 * time.Millisecond
	return workload{
		name:  fmt.Sprintf("Slow records in %s, %d workers", about, workers),
		needs: "words " + input,
		gomr: fmt.Sprintf("./jobs -D gomr.local.workers=%d -D pause=%v sleep %s out",
			workers, ideal*time.Duration(workers)/records, input),
		peers: []program{{name: "the ideal time", script: fmt.Sprint("sleep ", ideal.Seconds()), reference: true}},
	}
}

const examples = "yarnjar hadoop-jars/hadoop-mapreduce-examples-*.jar "

var workloads = []workload{
	{name: "Word count, Fold", needs: "words", gomr: `./gomr example wordcount "${R[@]}" words out`, peers: []program{
		hadoop("hadoop HadoopPeer W words out"),
		{name: "Spark", needs: "python spark", script: "spark W words out"},
		{
			name:      "DuckDB",
			needs:     "python",
			script:    `PYTHONPATH=python python3 "$REPO/bench/duck.py" words out`,
			unordered: true,
		},
		byHand("words words"),
		{name: "gomr on one core", script: `taskset -c 0 ./gomr example wordcount "${R[@]}" words out`},
	}},
	{name: "Word count, combiner", needs: "words", gomr: `./jobs "${R[@]}" combine words out`, peers: []program{
		hadoop("hadoop HadoopPeer W words out"),
	}},
	{name: "Word count, no combiner, 256 MB", needs: "words0", gomr: `./jobs "${R[@]}" plain words0 out`, peers: []program{
		hadoop("hadoop HadoopPeer W0 words0 out"),
		{name: "Spark", needs: "python spark", script: "spark W0 words0 out"},
	}},
	{name: "TeraSort", needs: "tera", gomr: `./gomr example terasort "${R[@]}" tera out`, peers: []program{
		hadoop("hadoop HadoopPeer T tera out"),
		{name: "GNU sort", script: "mkdir out; sort --parallel=2 -S 4G -o out/part tera"},
		byHand("tera tera"),
		{name: "gomr with one reducer", script: `./gomr example terasort tera out`},
		{name: "gomr on 10 GB", needs: "tera10", script: `./gomr example terasort "${R[@]}" tera10 out`, reference: true},
		{
			name:      "cp of 10 GB, twice",
			needs:     "tera10",
			script:    "cp tera10 tmp/copy; cp tmp/copy out; rm tmp/copy",
			reference: true,
		},
	}},
	{
		name:  "Streaming with awk, 256 MB",
		needs: "words0",
		gomr:  `./gomr streaming "${R[@]}" -input words0 -output out "${AWK[@]}"`,
		peers: []program{
			hadoop(`hadoop org.apache.hadoop.streaming.HadoopStreaming -input words0 -output out "${AWK[@]}"`),
		},
	},
	{name: "Join with struct values", needs: "visits", gomr: `./jobs "${R[@]}" join users visits out`, peers: []program{
		hadoop("hadoop Join users visits out"),
		byHand("join users visits"),
	}},
	{name: "Secondary sort by URL", needs: "visits", gomr: `./jobs "${R[@]}" bursts visits out`, peers: []program{
		hadoop("hadoop Bursts visits out"),
		byHand("bursts visits"),
	}},
	{name: "Sort of Snappy SequenceFiles", needs: "tera packed", gomr: `./jobs "${R[@]}" resort packed out`,
		output: "./gomr fs -text 'out/part*'", peers: []program{
			hadoop("hadoop HadoopPeer SEQ packed out"),
		}},
	{name: "A job from gomr migrate", needs: "visits migrated", gomr: `./traffic "${R[@]}" visits out`, peers: []program{
		hadoop("hadoop Traffic visits out"),
		byHand("traffic visits"),
	}},
	slowRecords("300 files", "slow-files", 16),
	slowRecords("300 files", "slow-files", 64),
	slowRecords("one file", "slow-file", 64),
	{name: "Tiny job", gomr: `./gomr example wordcount "$REPO/LICENSE" out`, peers: []program{
		{name: "an empty Go program", needs: "empty", script: "./empty", reference: true},
	}},

	{name: "Tiny job on YARN", needs: "cluster", gomr: `./gomr example wordcount "${R[@]}" tiny out`, peers: []program{
		hadoop(examples + "wordcount tiny out"),
	}},
	{name: "Word count on YARN", needs: "cluster words hdfs-words", gomr: `./gomr example wordcount "${R[@]}" words out`,
		peers: []program{
			hadoop(examples + "wordcount words out"),
		}},
	{name: "TeraSort on YARN", needs: "cluster tera hdfs-tera", gomr: `./gomr example terasort "${R[@]}" tera out`,
		peers: []program{
			hadoop(examples + "terasort tera out"),
		}},
	{
		name:   "PageRank on YARN, 5 rounds, 80 MB",
		needs:  "cluster graph",
		gomr:   `./gomr example pagerank 5 graph out`,
		output: `./gomr fs -cat 'out/part*' | cut -f 1,2 | sort`,
		peers:  []program{hadoop("yarnjar peers.jar PageRank graph out")},
	},
	{
		name:  "PageRank on YARN, 101 rounds, 320 links",
		needs: "cluster tiny-graph",
		gomr:  `./gomr example pagerank 101 tiny-graph out`,
		peers: []program{{name: "one round", script: `./gomr example pagerank 1 tiny-graph out`, reference: true}},
	},

	{
		name:   "fs -ls",
		needs:  "cluster",
		gomr:   "./gomr fs -ls tiny >out",
		output: "cat out",
		peers:  []program{hadoop("fsshell -ls tiny >out")},
	},
	{
		name:   "fs -put",
		needs:  "cluster words",
		gomr:   "./gomr fs -put words out",
		output: "./gomr fs -cat out",
		peers:  []program{hadoop("fsshell -put words out")},
	},
	{
		name:   "fs -get",
		needs:  "cluster words hdfs-words",
		gomr:   "./gomr fs -get words out",
		output: "cat out",
		peers:  []program{hadoop("fsshell -get words out")},
	},
	{name: "fs -put, 5,000 files", needs: "cluster words small", gomr: "./gomr fs -put small out",
		output: "./gomr fs -cat 'out/*'", peers: []program{
			hadoop("fsshell -put -t 16 -q 5000 small out"),
		}},
}
