import java.io.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** Usage: Traffic [generic options] VISITS OUT. Bytes served by page and day. Hadoop runs it, and gomr its translation. */
public class Traffic {
  public static class Parse extends Mapper<LongWritable, Text, Text, LongWritable> {
    private final Text key = new Text();
    private final LongWritable size = new LongWritable();

    @Override
    public void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      String[] fields = line.toString().split("\t");
      if (fields.length < 4) {
        context.getCounter("Traffic", "Bad lines").increment(1);
        return;
      }
      String page = fields[0].substring(fields[0].lastIndexOf('/') + 1);
      key.set(page + ":" + Long.parseLong(fields[1]) / 86400);
      size.set(Long.parseLong(fields[3]));
      context.write(key, size);
    }
  }

  public static class Sum extends Reducer<Text, LongWritable, Text, LongWritable> {
    private final LongWritable total = new LongWritable();

    @Override
    public void reduce(Text key, Iterable<LongWritable> sizes, Context context) throws IOException, InterruptedException {
      long sum = 0;
      for (LongWritable size : sizes) {
        sum += size.get();
      }
      total.set(sum);
      context.write(key, total);
    }
  }

  public static void main(String[] args) throws Exception {
    Configuration conf = new Configuration();
    String[] rest = new GenericOptionsParser(conf, args).getRemainingArgs();
    Job job = Job.getInstance(conf, "traffic");
    job.setMapperClass(Parse.class);
    job.setCombinerClass(Sum.class);
    job.setReducerClass(Sum.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
    FileInputFormat.addInputPath(job, new Path(rest[0]));
    FileOutputFormat.setOutputPath(job, new Path(rest[1]));
    System.exit(job.waitForCompletion(false) ? 0 : 1);
  }
}
