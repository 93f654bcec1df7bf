import java.io.*;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.chain.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.jobcontrol.*;
import org.apache.hadoop.mapreduce.lib.output.*;

/** Three jobs under a JobControl: tasks with their own run methods, chains, and formats. */
public class Pipeline {
  static class Tally { int lines; }

  /** Changed only through a loop's variable, and new in each task. */
  static final List<Tally> TALLIES = Arrays.asList(new Tally());

  /** Takes only the first bytes of each file. */
  public static class Heads extends TextInputFormat {
    @Override
    public List<InputSplit> getSplits(JobContext job) throws IOException {
      List<InputSplit> splits = new ArrayList<>();
      for (FileStatus file : listStatus(job)) {
        splits.add(new FileSplit(file.getPath(), 0, Math.min(file.getLen(), 25), new String[0]));
      }
      return splits;
    }
  }

  public static class Clean extends Mapper<LongWritable, Text, Text, Text> {
    private final List<Text> kept = new ArrayList<>();
    private String name;

    @Override
    public void run(Context context) throws IOException, InterruptedException {
      setup(context);
      try {
        context.nextKeyValue(); // the heading
        while (context.nextKeyValue() && !context.getCurrentValue().toString().equals("END")) {
          kept.add(new Text(context.getCurrentValue()));
          map(context.getCurrentKey(), context.getCurrentValue(), context);
        }
      } finally {
        cleanup(context);
      }
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      for (Tally tally : TALLIES) tally.lines++;
      name = line.toString().split(",")[0];
      if (!name.isEmpty()) context.write(new Text(name + "@" + offset), line);
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      String file = ((FileSplit) context.getInputSplit()).getPath().getName();
      context.write(new Text(file + TALLIES.get(0).lines), new Text(kept.get(0).toString().replace(',', ' ') + ",,0"));
    }
  }

  public static class Sorted extends Reducer<Text, Text, Text, Text> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      for (int rank = 1; rank <= 7 && context.nextKey(); rank++) {
        for (Text line : context.getValues()) context.write(new Text(rank + context.getCurrentKey().toString()), line);
      }
    }
  }

  public static class Parse extends Mapper<Text, Text, Text, IntWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      context.getCounter("Pipeline", "Tasks").increment(1);
      super.run(context);
    }

    @Override
    protected void map(Text id, Text line, Context context) throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      try {
        context.write(new Text(fields[0]), new IntWritable(Integer.parseInt(fields[2])));
      } catch (NumberFormatException e) {
        context.write(new Text(e.getMessage()), new IntWritable(-1));
      }
    }
  }

  public static class Upper extends Mapper<Text, IntWritable, Text, IntWritable> {
    @Override
    protected void map(Text name, IntWritable n, Context context) throws IOException, InterruptedException {
      context.write(new Text(name.toString().toUpperCase()), n);
    }
  }

  public static class Sum extends Reducer<Text, IntWritable, Text, IntWritable> {
    @Override
    protected void reduce(Text name, Iterable<IntWritable> values, Context context) throws IOException, InterruptedException {
      System.err.println("reducing " + values);
      int sum = 0;
      for (IntWritable n : values) sum += n.get();
      context.write(name, new IntWritable(sum));
    }
  }

  public static class Share extends Mapper<Text, IntWritable, Text, FloatWritable> {
    @Override
    protected void map(Text name, IntWritable n, Context context) throws IOException, InterruptedException {
      if (n.get() != 0) context.write(name, new FloatWritable(n.get() / 7f));
    }
  }

  public static class Xml extends FileOutputFormat<Text, FloatWritable> {
    static class Writer extends RecordWriter<Text, FloatWritable> {
      private final DataOutputStream out;

      Writer(DataOutputStream out) throws IOException {
        this.out = out;
        out.writeBytes("<all>\n");
      }

      @Override
      public void write(Text name, FloatWritable share) throws IOException {
        out.write(("  <n v='" + share + "'>" + name + "</n>\n").getBytes("UTF-8"));
      }

      @Override
      public void close(TaskAttemptContext context) throws IOException {
        out.writeBytes("</all>\n");
        out.close();
      }
    }

    @Override
    public RecordWriter<Text, FloatWritable> getRecordWriter(TaskAttemptContext context) throws IOException {
      Path file = getDefaultWorkFile(context, ".xml");
      return new Writer(file.getFileSystem(context.getConfiguration()).create(file, false));
    }
  }

  public static void main(String[] args) throws Exception {
    Configuration conf = new Configuration();
    Job clean = Job.getInstance(conf, "clean");
    clean.setMapperClass(Clean.class);
    clean.setReducerClass(Sorted.class);
    clean.setOutputKeyClass(Text.class);
    clean.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(clean, new Path(args[0]));
    FileOutputFormat.setOutputPath(clean, new Path(args[1], "clean"));

    Job total = Job.getInstance(conf, "total");
    total.setInputFormatClass(KeyValueTextInputFormat.class);
    ChainMapper.addMapper(total, Parse.class, Text.class, Text.class, Text.class, IntWritable.class, new Configuration(false));
    ChainMapper.addMapper(total, Upper.class, Text.class, IntWritable.class, Text.class, IntWritable.class, new Configuration(false));
    ChainReducer.setReducer(total, Sum.class, Text.class, IntWritable.class, Text.class, IntWritable.class, new Configuration(false));
    ChainReducer.addMapper(total, Share.class, Text.class, IntWritable.class, Text.class, FloatWritable.class, new Configuration(false));
    total.setOutputFormatClass(Xml.class);
    FileInputFormat.addInputPath(total, new Path(args[1], "clean"));
    FileOutputFormat.setOutputPath(total, new Path(args[1], "total"));

    Job heads = Job.getInstance(conf, "heads");
    heads.setInputFormatClass(Heads.class);
    heads.setNumReduceTasks(0);
    FileInputFormat.addInputPath(heads, new Path(args[0], "a.csv"));
    FileOutputFormat.setOutputPath(heads, new Path(args[1], "heads"));

    ControlledJob first = new ControlledJob(clean, null), second = new ControlledJob(total, null);
    second.addDependingJob(first);
    JobControl control = new JobControl("pipeline");
    control.addJob(second);
    control.addJob(first);
    control.addJob(new ControlledJob(heads, null));
    new Thread(control).start();
    while (!control.allFinished()) Thread.sleep(50);
    control.stop();
    System.exit(control.getFailedJobList().size());
  }
}
