import java.io.*;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;

public class Formats {
  /** Joins each two lines. */
  public static class PairInput extends FileInputFormat<LongWritable, Text> {
    @Override protected boolean isSplitable(JobContext context, Path file) { return false; }
    @Override public RecordReader<LongWritable, Text> createRecordReader(InputSplit split, TaskAttemptContext context) { return new PairReader(); }
  }
  static class PairReader extends RecordReader<LongWritable, Text> {
    private final LineRecordReader lines = new LineRecordReader();
    private LongWritable key;
    private Text value = null;
    public void initialize(InputSplit split, TaskAttemptContext context) throws IOException { lines.initialize(split, context); }
    public boolean nextKeyValue() throws IOException {
      if (!lines.nextKeyValue()) return false;
      if (value == null) value = new Text();
      key = new LongWritable(lines.getCurrentKey().get());
      String first = lines.getCurrentValue().toString();
      value.set(lines.nextKeyValue() ? first + ";" + lines.getCurrentValue() : first);
      return true;
    }
    public LongWritable getCurrentKey() { return key; }
    public Text getCurrentValue() { return value; }
    public float getProgress() throws IOException { return lines.getProgress(); }
    public void close() throws IOException { lines.close(); }
  }
  public static class Ints extends ArrayWritable {
    public Ints() { super(IntWritable.class); }
    @Override public String toString() { return String.join("+", toStrings()); }
  }

  public static class Stripes extends Mapper<LongWritable, Text, Text, MapWritable> {
    protected void map(LongWritable key, Text value, Context context) throws IOException, InterruptedException {
      MapWritable stripe = new MapWritable();
      for (String line : value.toString().split(";")) stripe.put(new Text(line.split(" ")[0]), new IntWritable(Integer.parseInt(line.split(" ")[1])));
      context.write(new Text("all"), stripe);
    }
  }
  public static class Totals extends Reducer<Text, MapWritable, Text, Ints> {
    protected void reduce(Text key, Iterable<MapWritable> stripes, Context context) throws IOException, InterruptedException {
      TreeMap<String, Integer> sums = new TreeMap<>();
      for (MapWritable stripe : stripes)
        for (Map.Entry<Writable, Writable> e : stripe.entrySet())
          sums.put(e.getKey().toString(), sums.getOrDefault(e.getKey().toString(), 0) + ((IntWritable) e.getValue()).get());
      for (String name : sums.descendingKeySet()) {
        Ints ints = new Ints();
        ints.set(new IntWritable[] {new IntWritable(sums.get(name)), new IntWritable(sums.size())});
        context.write(new Text(name), ints);
      }
    }
  }
  public static class Spread extends Mapper<Text, Ints, Text, IntWritable> {
    protected void map(Text key, Ints ints, Context context) throws IOException, InterruptedException {
      for (Writable w : ints.get()) context.write(key, new IntWritable(((IntWritable) w).get()));
      context.write(key, new IntWritable(0));
    }
  }
  public static class Kept extends Reducer<Text, IntWritable, Text, Text> {
    private final List<Text> keys = new ArrayList<>();
    protected void reduce(Text key, Iterable<IntWritable> values, Context context) throws IOException, InterruptedException {
      keys.add(key); // all are one object
      List<IntWritable> kept = new ArrayList<>();
      for (IntWritable v : values) kept.add(v);
      context.write(new Text(keys + " " + kept.get(0).equals(kept.get(1))), null);
    }
  }

  static Job job(Class<? extends Mapper> mapper, Class<? extends Reducer> reducer, Class<?> value, String in, String out) throws IOException {
    Job job = Job.getInstance(new Configuration());
    job.setMapperClass(mapper);
    job.setReducerClass(reducer);
    job.setOutputKeyClass(Text.class);
    job.setMapOutputValueClass(value);
    FileInputFormat.setInputPaths(job, in);
    FileOutputFormat.setOutputPath(job, new Path(out));
    return job;
  }
  static void run(Job job) throws Exception { if (!job.waitForCompletion(true)) System.exit(1); }

  public static void main(String[] args) throws Exception {
    Job job = job(Stripes.class, Totals.class, MapWritable.class, args[0], "mid");
    job.setInputFormatClass(PairInput.class);
    job.setOutputFormatClass(SequenceFileOutputFormat.class);
    job.setOutputValueClass(Ints.class);
    run(job);
    job = job(Spread.class, Kept.class, IntWritable.class, "mid", args[1]);
    job.setInputFormatClass(SequenceFileInputFormat.class);
    run(job);
    Scratch.remove(job.getConfiguration());
  }
  static class Scratch {
    static void remove(Configuration conf) throws IOException { org.apache.hadoop.fs.FileSystem.get(conf).delete(new Path("mid"), true); }
  }
}
