package main

const nightlyPeer = `PYTHONPATH=arrow python3 "$REPO/bench/nightly.py" `

// nightlyRecipes make two days of about 270,000 events each.
var nightlyRecipes = map[string]string{
	"nightly": `rm -rf nightly; ` + nightlyPeer + `generate nightly $((MEGA / 400))`,
}

var nightlyWorkload = workload{
	name:   "Nightly job",
	needs:  "arrow nightly",
	gomr:   "./gomr example nightly nightly out 2026-03-01",
	output: nightlyPeer + "print out",
	peers:  []program{{name: "DuckDB", script: nightlyPeer + "duckdb nightly out 2026-03-01"}},
}
