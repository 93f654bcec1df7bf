// Package gomr runs MapReduce jobs written in Go, on this machine or on a Hadoop
// cluster, with no JVM.
//
// A job is a [Mapper], usually a [Reducer], and an output folder. [Define] gives
// it a name, and [Main] makes a program of it:
//
//	var wordCount = gomr.Define("wordcount", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
//		return gomr.NewJob(gomr.Map(format.Text{}, words, p.In...), gomr.Reduce(sum, nil), p.Out), nil
//	})
//
//	func main() { gomr.Main(wordCount) }
//
// The same binary is the client, the ApplicationMaster and every worker. It runs
// on YARN if mapreduce.framework.name says so, in the configuration that
// HADOOP_CONF_DIR names, and otherwise on all of this machine's cores. A program
// with several jobs uses [MainFunc], and a service calls [Init] and [Def.Start].
//
// Keys and values are plain Go types, which package writable maps to Hadoop's.
// Nothing that is handed to your code is overwritten later, and Emit copies
// what it is given.
//
// Name the fields in a literal of any of gomr's structs: later releases may add some.
//
// The same input, settings and binary give the same output, whatever the timing
// or faults. A key's values reach its reducer in the order of the input.
package gomr
