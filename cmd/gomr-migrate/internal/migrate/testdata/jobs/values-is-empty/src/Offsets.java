import com.google.common.collect.Iterables;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

public class Offsets {
  public static class Lines extends Mapper<LongWritable, Text, Text, IntWritable> {
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      context.write(line, new IntWritable((int) offset.get()));
    }
  }

  public static class Sums extends Reducer<Text, IntWritable, Text, IntWritable> {
    protected void reduce(Text word, Iterable<IntWritable> counts, Context context)
        throws IOException, InterruptedException {
      if (Iterables.isEmpty(counts)) return;
      int sum = 0;
      for (IntWritable count : counts) sum += count.get();
      context.write(word, new IntWritable(sum));
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setMapperClass(Lines.class);
    job.setReducerClass(Sums.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
