import java.io.IOException;
import java.util.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.mapred.*;
import org.apache.hadoop.mapred.lib.*;

class OldSettings {
  public static void main(String[] args) {
    JobConf job = new JobConf();
    System.out.println(job.getJobName() + job.getNumReduceTasks() + new JobConf(true).get("fs.defaultFS") + new JobConf(false).getNumMapTasks());
    job.setJarByClass(OldSettings.class);
    job.setQueueName("q");
    job.setMaxMapAttempts(2);
    job.setMaxReduceAttempts(3);
    job.setSpeculativeExecution(false);
    Jobs.show(job, "job.queuename map.maxattempts reduce.maxattempts map.speculative reduce.speculative");
    job.setMapSpeculativeExecution(true);
    job.setReduceSpeculativeExecution(true);
    job.setCompressMapOutput(false);
    job.setMapOutputCompressorClass(GzipCodec.class);
    FileOutputFormat.setCompressOutput(job, false);
    FileOutputFormat.setOutputCompressorClass(job, GzipCodec.class);
    SequenceFileOutputFormat.setOutputCompressionType(job, SequenceFile.CompressionType.RECORD);
    Jobs.show(job, "map.speculative reduce.speculative map.output.compress map.output.compress.codec "
        + "output.fileoutputformat.compress output.fileoutputformat.compress.codec output.fileoutputformat.compress.type");
    FileInputFormat.setInputPaths(job, new Path("/a,b"));
    FileInputFormat.addInputPaths(job, "/c,/d");
    FileOutputFormat.setOutputPath(job, new Path("/out"));
    System.out.println(Arrays.toString(FileInputFormat.getInputPaths(job)) + FileOutputFormat.getOutputPath(job));
  }
}

class OldTasks {
  enum Seen { LINES }

  public static class Both implements Mapper<LongWritable, Text, Text, Text>, Reducer<Text, Text, Text, Text> {
    MultipleOutputs more;
    String work;

    public void configure(JobConf job) {
      more = new MultipleOutputs(job);
      work = " " + FileOutputFormat.getWorkOutputPath(job).toString().contains("_temporary");
    }

    public void map(LongWritable at, Text line, OutputCollector<Text, Text> out, Reporter reporter) throws IOException {
      reporter.progress();
      reporter.incrCounter(Seen.LINES, 1);
      reporter.getCounter(Seen.LINES).increment(10);
      Counters.Counter calls = reporter.getCounter("own", "calls");
      calls.increment(1);
      out.collect(line, new Text(line + " of " + reporter.getInputSplit().getLength()));
    }

    public void reduce(Text key, Iterator<Text> values, OutputCollector<Text, Text> out, Reporter reporter) throws IOException {
      String all = "";
      while (values.hasNext()) all += values.next() + ";";
      out.collect(key, new Text(all + work));
    }

    public void close() throws IOException { more.close(); }
  }

  public static class Backwards extends WritableComparator {
    public Backwards() { super(Text.class, true); }
    public int compare(WritableComparable a, WritableComparable b) { return ((Text) b).compareTo((Text) a); }
  }

  public static class ByInitial extends WritableComparator {
    public ByInitial() { super(Text.class, true); }
    public int compare(WritableComparable a, WritableComparable b) { return ((Text) b).charAt(0) - ((Text) a).charAt(0); }
  }

  public static class Fixed implements Partitioner<Text, Text> {
    int part;
    public void configure(JobConf job) { part = job.getNumReduceTasks() - 1; }
    public int getPartition(Text key, Text value, int n) { return part; }
  }

  public static class ByKey extends MultipleTextOutputFormat<Text, Text> {
    protected String generateLeafFileName(String name) { return name + ".txt"; }
    protected String generateFileNameForKeyValue(Text key, Text value, String name) { return key + "-" + name; }
    protected Text generateActualKey(Text key, Text value) { return value; }
    protected Text generateActualValue(Text key, Text value) { return key; }
  }

  public static void main(String[] args) throws Exception {
    Jobs.write("in", "ax\nby\naz\n");
    JobConf job = new JobConf(OldTasks.class);
    job.setMapperClass(Both.class);
    job.setReducerClass(Both.class);
    job.setMapOutputKeyClass(Text.class);
    job.setMapOutputValueClass(Text.class);
    job.setOutputKeyComparatorClass(Backwards.class);
    job.setOutputValueGroupingComparator(ByInitial.class);
    job.setPartitionerClass(Fixed.class);
    job.setNumReduceTasks(2);
    job.setOutputFormat(ByKey.class);
    FileInputFormat.addInputPath(job, new Path("in"));
    FileOutputFormat.setOutputPath(job, new Path("out"));
    new JobClient().setConf(job);
    RunningJob running = new JobClient(job).submitJob(job);
    running.waitForCompletion();
    JobID id = running.getID();
    Counters counters = running.getCounters();
    Counters.Group own = counters.getGroup("own");
    Counters.Counter lines = counters.findCounter(Seen.LINES);
    System.out.println(running.isComplete() + " " + running.isSuccessful() + id.toString().startsWith("job_") + " "
        + counters.getCounter(Seen.LINES) + " " + lines.getCounter() + " " + own.getCounter("calls"));
    running.killJob();
    Jobs.show("out/[a-z]*");
  }
}
