package main

import "fmt"

// tpchRecipes make the table lineitem at scale 3, and at scale 1 as JSON lines, which take nine times the bytes.
var tpchRecipes = map[string]string{
	"arrow": `[ -e arrow/pyarrow ] || python3 -m pip install -q --target arrow duckdb==1.5.5 pyarrow==27.0.0 tpchgen-cli==4.0.0`,
	"tpch-parquet": `lineitem() { arrow/bin/tpchgen-cli parquet -s "$(($1 * MEGA))e-6" --tables lineitem --output-dir "$2"; }
		rm -rf tpch-*; lineitem 3 tpch-parquet; lineitem 1 tpch-small`,
	"tpch-tables": `arrow/bin/tpchgen-cli parquet -s "$((3 * MEGA))e-6" --tables customer,nation,orders,region,supplier \
		--output-dir tpch-parquet`,
	"hdfs-tpch":  `upload tpch-parquet`,
	"tpch-orc":   `mkdir tpch-orc; ` + tpchPeer + `convert tpch-parquet/lineitem.parquet tpch-orc/lineitem.orc`,
	"tpch-jsonl": `mkdir tpch-jsonl; ` + tpchPeer + `convert tpch-small/lineitem.parquet tpch-jsonl/lineitem.jsonl`,
}

const tpchPeer = `SPARK_LOCAL_IP=127.0.0.1 PYTHONPATH=arrow:python python3 "$REPO/bench/tpch.py" `

// rounded rounds the quantity and the means of query 1, for which each program has its own number of places.
const rounded = ` | awk -F '\t' -v 'OFS=\t' 'NF == 10 { for (i = 3; i <= 9; i++) if (i == 3 || i > 6) $i = sprintf("%.2f", $i) } 1'`

// tpchWorkloads returns queries 1 and 6 in each format. DuckDB cannot read ORC, so that is set beside Parquet.
// Spark reads Parquet in sixQueries.
func tpchWorkloads() (all []workload) {
	for _, format := range []struct{ name, suffix string }{
		{"Parquet", "parquet"}, {"ORC", "orc"}, {"JSON lines", "jsonl"},
	} {
		for _, query := range []int{1, 6} {
			gomr := func(suffix string) string { return fmt.Sprintf("./gomr example tpch %d tpch-%s out", query, suffix) }
			args := fmt.Sprintf(" %d tpch-%s/lineitem.%[2]s out", query, format.suffix)
			rivals := []program{{name: "DuckDB", script: tpchPeer + "duckdb" + args}}
			switch format.suffix {
			case "orc":
				rivals = []program{{name: "gomr on Parquet", script: gomr("parquet")}}
			case "jsonl":
				rivals = append(rivals, program{name: "Spark", needs: "python", script: tpchPeer + "spark" + args})
			}
			all = append(all, workload{
				name:   fmt.Sprintf("TPC-H query %d, %s", query, format.name),
				needs:  "arrow tpch-parquet tpch-" + format.suffix,
				gomr:   gomr(format.suffix),
				output: "cat out/part*" + rounded,
				peers:  rivals,
			})
		}
	}
	return append(all, sixQueries()...)
}

// sixQueries returns the workloads that run every query of the example, each as a command of its own.
func sixQueries() []workload {
	each := func(command string) string { return "for n in 1 3 5 6 13 18; do " + command + "; done" }
	peer := func(engine string) string { return each(tpchPeer + engine + " $n tpch-parquet answer-$n") }
	const gather = `; mkdir out; cat answer-*/part* >out/part-0; rm -r answer-*`
	return []workload{
		{
			name:   "TPC-H, six queries",
			needs:  "arrow tpch-parquet tpch-tables",
			gomr:   each("./gomr example tpch $n tpch-parquet answer-$n") + gather,
			output: "cat out/part*" + rounded,
			peers: []program{
				{name: "DuckDB", script: peer("duckdb") + gather},
				{name: "Spark", needs: "python", script: peer("spark") + gather},
			},
		},
		{
			name:   "TPC-H on YARN, six queries",
			needs:  "arrow tpch-parquet tpch-tables cluster hdfs-tpch",
			gomr:   each("./gomr example tpch $n tpch-parquet out/$n"),
			output: "{ cat out/part* 2>/dev/null || ./gomr fs -cat 'out/*/part*'; }" + rounded,
			peers:  []program{{name: "Spark", needs: "python", script: peer("spark-yarn") + gather}},
		},
	}
}
