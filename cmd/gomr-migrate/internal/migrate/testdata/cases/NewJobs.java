import java.io.*;
import java.net.URI;
import java.util.*;
import java.util.stream.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.filecache.DistributedCache;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.*;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.jobcontrol.*;
import org.apache.hadoop.mapreduce.lib.output.*;
import org.apache.hadoop.mapreduce.lib.partition.*;

class Jobs {
  static void write(String name, String text) throws IOException { new FileWriter(name).append(text).close(); }

  static void show(String pattern) throws IOException {
    FileSystem fs = FileSystem.get(new Configuration());
    FileStatus[] files = fs.globStatus(new Path(pattern));
    Arrays.sort(files);
    for (FileStatus file : files) {
      System.out.println("-- " + file.getPath().getName());
      IOUtils.copyBytes(fs.open(file.getPath()), System.out, 4096, false);
    }
  }

  static void show(Configuration conf, String keys) {
    for (String key : keys.split(" ")) System.out.print(conf.get("mapreduce." + key) + " ");
    System.out.println();
  }
}

class JobSettings {
  public static void main(String[] args) throws Exception {
    Job job = new Job(new Job().getConfiguration());
    job.createSymlink();
    job.setMaxMapAttempts(2);
    job.setMaxReduceAttempts(3);
    job.setSpeculativeExecution(false);
    Jobs.show(job.getConfiguration(), "map.maxattempts reduce.maxattempts map.speculative reduce.speculative");
    job.setMapSpeculativeExecution(true);
    job.setReduceSpeculativeExecution(true);
    FileInputFormat.setInputDirRecursive(job, true);
    FileInputFormat.setMaxInputSplitSize(job, 1L << 40);
    FileInputFormat.setMinInputSplitSize(job, 5);
    NLineInputFormat.setNumLinesPerSplit(job, 6);
    FixedLengthInputFormat.setRecordLength(job.getConfiguration(), 7);
    FileOutputFormat.setCompressOutput(job, false);
    FileOutputFormat.setOutputCompressorClass(job, GzipCodec.class);
    SequenceFileOutputFormat.setOutputCompressionType(job, SequenceFile.CompressionType.BLOCK);
    Jobs.show(job.getConfiguration(), "map.speculative reduce.speculative input.fileinputformat.input.dir.recursive "
        + "input.fileinputformat.split.maxsize input.fileinputformat.split.minsize input.lineinputformat.linespermap "
        + "output.fileoutputformat.compress output.fileoutputformat.compress.codec output.fileoutputformat.compress.type");

    FileInputFormat.setInputPaths(job, "/a,/{b,c}");
    FileOutputFormat.setOutputPath(job, new Path("/out"));
    System.out.println(job.getCacheFiles() + " " + job.getJobName() + job.getJobID() + job.getNumReduceTasks()
        + Arrays.toString(FileInputFormat.getInputPaths(job)) + FileOutputFormat.getOutputPath(job)
        + job.getConfiguration().get("fixedlengthinputformat.record.length"));
    job.setCacheFiles(new URI[] {new URI("/a#b")});
    job.addCacheArchive(new URI("/c.zip"));
    Configuration conf = job.getConfiguration();
    DistributedCache.createSymlink(conf);
    DistributedCache.addCacheFile(new URI("/d"), conf);
    DistributedCache.addCacheArchive(new URI("/e.zip"), conf);
    System.out.println(Arrays.toString(job.getCacheFiles()));
    DistributedCache.setCacheFiles(new URI[] {new URI("/f")}, conf);
    System.out.println(Arrays.toString(DistributedCache.getCacheFiles(conf)));
  }
}

class TaskSurroundings {
  enum Seen { LINES }

  public static class Visible implements PathFilter {
    public boolean accept(Path path) { return !path.getName().endsWith("skip"); }
  }

  public static class Semicolons extends TextInputFormat {
    public Semicolons() { super(); }
    public RecordReader<LongWritable, Text> createRecordReader(InputSplit split, TaskAttemptContext context) {
      if (context.getNumReduceTasks() > 1) return super.createRecordReader(split, context);
      return new LineRecordReader(";".getBytes());
    }
  }

  static String describe(TaskAttemptContext context) throws IOException {
    context.progress();
    context.setStatus("busy");
    context.getCounter("own", "calls").setValue(context.getCounter("own", "calls").getValue() + 2);
    context.getCounter(Seen.LINES).increment(1);
    return context.getJobName() + " " + context.getStatus() + " " + context.getJobID().toString().startsWith("job_") + " "
        + context.getTaskAttemptID().getTaskID().getId() + " " + context.getCacheFiles().length + " "
        + context.getLocalCacheFiles()[0].getName() + DistributedCache.getLocalCacheFiles(context.getConfiguration()).length
        + " " + FileInputFormat.getInputPaths(context)[0].getName() + " " + FileOutputFormat.getOutputPath(context).getName()
        + " " + FileOutputFormat.getCompressOutput(context);
  }

  public static class Lines extends Mapper<LongWritable, Text, Text, Text> {
    protected void map(LongWritable at, Text line, Context context) throws IOException, InterruptedException {
      FileSplit split = (FileSplit) context.getInputSplit();
      context.setStatus("mapping");
      context.progress();
      context.write(line, new Text(describe(context) + " " + split.getStart() + "+" + split.getLength()));
    }
  }

  public static class Ways extends Reducer<Text, Text, Text, Text> {
    MultipleOutputs<Text, Text> more;
    public void run(Context context) throws IOException, InterruptedException {
      more = new MultipleOutputs<>(context);
      super.run(context);
      more.close();
      Path note = new Path(FileOutputFormat.getWorkOutputPath(context), "note");
      note.getFileSystem(context.getConfiguration()).create(note, context).close();
    }
    protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
      Iterator<Text> each = values.iterator();
      if (each.hasNext()) context.write(key, each.next());
      long left = StreamSupport.stream(values.spliterator(), false).count();
      more.write("named", key, new Text("left " + left), "base");
      more.write(key, null, "plain");
      ((MultipleOutputs) more).write(7L, key, "raw");
    }
  }

  public static void main(String[] args) throws Exception {
    new File("in").mkdir();
    Jobs.write("in/lines", "b;a;b");
    Jobs.write("in/skip", "c");
    Job job = Job.getInstance(new Configuration(), "named job");
    job.addCacheFile(new File("in/skip").toURI());
    job.setInputFormatClass(Semicolons.class);
    job.setMapperClass(Lines.class);
    job.setReducerClass(Ways.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    MultipleOutputs.addNamedOutput(job, "named", TextOutputFormat.class, Text.class, Text.class);
    MultipleOutputs.setCountersEnabled(job, false);
    FileInputFormat.setInputPathFilter(job, Visible.class);
    FileInputFormat.addInputPath(job, new Path("in"));
    FileOutputFormat.setOutputPath(job, new Path("out"));
    job.submit();
    System.out.println(job.monitorAndPrintJob() + " " + job.isComplete() + job.isSuccessful() + job.mapProgress() + job.reduceProgress());
    job.killJob();
    Jobs.show("out/[a-z]*");

    job.getCounters().findCounter(Seen.LINES).increment(5);
    Counters counters = job.getCounters();
    CounterGroup own = counters.getGroup("own");
    System.out.println(own.getName() + own.size() + own.findCounter("calls").getValue() + own.iterator().next().getName()
        + counters.toString().contains("calls=6"));
    for (Counter counter : own) System.out.println(counter.getDisplayName() + "=" + counter.getValue());
    for (String name : counters.getGroupNames()) if (name.equals("own")) System.out.print(name + " ");
    for (CounterGroup group : counters) if (group.getName().equals("own")) System.out.print(group.size() + " ");
    System.out.println();
  }
}

class TotalOrders {
  static Job sort(String out) throws IOException {
    Job job = Job.getInstance();
    job.setInputFormatClass(KeyValueTextInputFormat.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    job.setNumReduceTasks(3);
    job.setPartitionerClass(TotalOrderPartitioner.class);
    FileInputFormat.addInputPath(job, new Path("in"));
    FileOutputFormat.setOutputPath(job, new Path(out));
    return job;
  }

  public static void main(String[] args) throws Exception {
    Jobs.write("in", "k\nc\nj\na\ng\ne\nb\ni\nd\nh\nf\n");
    List<InputSampler.Sampler<Text, Text>> samplers = List.of(new InputSampler.SplitSampler<Text, Text>(4),
        new InputSampler.SplitSampler<Text, Text>(100, 1), new InputSampler.IntervalSampler<Text, Text>(0.4),
        new InputSampler.RandomSampler<Text, Text>(1, 100), new InputSampler.RandomSampler<Text, Text>(1, 11, 1));
    for (int i = 0; i < samplers.size(); i++) {
      Job job = sort("out" + i);
      if (i > 0) TotalOrderPartitioner.setPartitionFile(job.getConfiguration(), new Path("cuts"));
      InputSampler.writePartitionFile(job, samplers.get(i));
      System.out.println(TotalOrderPartitioner.getPartitionFile(job.getConfiguration()) + job.waitForCompletion(false));
      Jobs.show("out" + i + "/part-*");
    }
  }
}

class ControlledJobs {
  public static class ByHash extends HashPartitioner<Text, Text> {
    public int getPartition(Text key, Text value, int n) { return n - 1 - super.getPartition(key, value, n); }
  }

  static Job copy(String in, String out) throws IOException {
    Job job = Job.getInstance(new Configuration(), out);
    MultipleInputs.addInputPath(job, new Path(in), KeyValueTextInputFormat.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    job.setPartitionerClass(ByHash.class);
    job.setNumReduceTasks(2);
    FileOutputFormat.setOutputPath(job, new Path(out));
    return job;
  }

  public static void main(String[] args) throws Exception {
    Jobs.write("in", "a\t1\nb\t2\n");
    ControlledJob first = new ControlledJob(new Configuration());
    first.setJob(copy("in", "first"));
    ControlledJob second = new ControlledJob(copy("first", "second"), Arrays.asList(first));
    JobControl control = new JobControl("both");
    control.addJobCollection(Arrays.asList(first, second));
    Thread thread = new Thread(control, "control");
    thread.setDaemon(true);
    thread.start();
    while (!control.allFinished()) Thread.sleep(20);
    control.stop();
    for (ControlledJob done : control.getSuccessfulJobList()) System.out.println(done.getJobName() + done.getJob().isSuccessful());
    Jobs.show("second/part-*");
  }
}

class KeptValues {
  static int count(Iterable<Text> all) {
    int n = 0;
    for (Text each : all) n++;
    return n;
  }

  static int left(Iterator<Text> all) {
    int n = 0;
    for (; all.hasNext(); all.next()) n++;
    return n;
  }

  public static class Keeping extends Reducer<Text, Text, Text, Text> {
    protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
      Text first = values.iterator().next();
      List<Text> kept = new ArrayList<>();
      if (key.getLength() == 1) kept = StreamSupport.stream(values.spliterator(), false).collect(Collectors.toList());
      else values.forEach(kept::add);
      context.write(key, new Text(first + " " + kept + values.toString().isEmpty()));
    }
  }

  public static class Counting extends Reducer<Text, Text, Text, Text> {
    protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
      context.write(key, new Text("" + (key.getLength() == 1 ? count(values) : left(values.iterator()))));
    }
  }

  public static void main(String[] args) throws Exception {
    Jobs.write("in", "a\tx\na\tx\nbb\ty\nbb\ty\nbb\ty\n");
    for (String out : new String[] {"kept", "counted"}) {
      Job job = Job.getInstance();
      job.setInputFormatClass(KeyValueTextInputFormat.class);
      if (out.equals("kept")) job.setReducerClass(Keeping.class);
      else job.setReducerClass(Counting.class);
      job.setOutputKeyClass(Text.class);
      job.setOutputValueClass(Text.class);
      FileInputFormat.addInputPath(job, new Path("in"));
      FileOutputFormat.setOutputPath(job, new Path(out));
      job.waitForCompletion(false);
      Jobs.show(out + "/part-*");
    }
  }
}

class PassedViews {
  static int count(Set<String> words) { return words.size(); }

  static int total(Iterator<NullWritable> ones) {
    int n = 0;
    for (; ones.hasNext(); ones.next()) n++;
    return n;
  }

  public static class Words extends Mapper<LongWritable, Text, Text, NullWritable> {
    protected void map(LongWritable at, Text line, Context context) throws IOException, InterruptedException {
      context.write(line, NullWritable.get());
    }
  }

  public static class Sums extends Reducer<Text, NullWritable, Text, Text> {
    protected void reduce(Text key, Iterable<NullWritable> ones, Context context) throws IOException, InterruptedException {
      if (key.toString().equals("a")) context.write(key, new Text("" + total(ones.iterator())));
      else context.write(key, new Text("" + com.google.common.collect.Lists.newArrayList(ones).size()));
    }
  }

  public static void main(String[] args) throws Exception {
    Map<String, Integer> seen = new HashMap<>();
    seen.put("a", 1);
    System.out.println(count(seen.keySet()) + " " + count(new HashSet<>()));
    System.out.println(total(new ArrayList<NullWritable>().iterator()));
    Jobs.write("in", "a\nb\na\nb\n");
    Job job = Job.getInstance(new Configuration());
    job.setMapperClass(Words.class);
    job.setReducerClass(Sums.class);
    job.setMapOutputValueClass(NullWritable.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, new Path("in"));
    FileOutputFormat.setOutputPath(job, new Path("out"));
    job.waitForCompletion(false);
    Jobs.show("out/p*");
  }
}
