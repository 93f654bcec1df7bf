//go:build cgo

package migrate

import (
	"fmt"
	"testing"
)

// reducerJob is a job around the statements of a reducer and some of a driver.
const reducerJob = `import org.apache.hadoop.io.*; import org.apache.hadoop.mapreduce.*;
class M {
  static class R extends Reducer<LongWritable, Text, LongWritable, Text> {
    protected void reduce(LongWritable key, Iterable<Text> values, Context context) throws Exception {
      int n = 0; double d = 0; %s context.write(key, new Text(n + " " + d)); } }
  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance(); job.setReducerClass(R.class); %s } }`

func TestOrderOfValuesIsNoted(t *testing.T) {
	for statements, noted := range map[string]bool{
		"":                           false,
		"for (Text v : values) n++;": false,
		"for (Text v : values) { int k = v.getLength(); if (k > 1) n += k; }": false,
		"for (Text v : values) n = Math.max(n, v.getLength());":               false,
		"for (Text v : values) d += v.getLength();":                           true,
		"for (Text v : values) n = v.getLength();":                            true,
		"for (Text v : values) if (n < 5) n += v.getLength();":                true,
		"for (Text v : values) context.write(key, v);":                        true,
		"n = values.iterator().next().getLength();":                           true,
	} {
		r := translateSource("M", fmt.Sprintf(reducerJob, statements, "job.submit();"))
		if r.Obstacles != nil || (r.Notes != nil) != noted {
			t.Errorf("%s: the notes are %v, and the obstacles %v", statements, r.Notes, r.Obstacles)
		}
	}
}

func TestMarkedJobsAreCounted(t *testing.T) {
	for driver, submits := range map[string]bool{
		"other.Library.prepare(job).waitForCompletion(true);": true,
		"other.Library.pool().submit(job);":                   false,
	} {
		r := translateSource("M", fmt.Sprintf(reducerJob, "", driver))
		if r.Obstacles == nil || (r.Drivers != nil) != submits {
			t.Errorf("%s: the drivers are %v, with the obstacles %v", driver, r.Drivers, r.Obstacles)
		}
	}
}
