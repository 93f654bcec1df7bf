import java.util.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

public class Statics extends Mapper<Object, Text, Text, Text> {
  static int count;
  static final List<String> SEEN = new ArrayList<>();
  static { SEEN.add("0"); }

  public void map(Object key, Text line, Context context) throws java.io.IOException, InterruptedException {
    SEEN.add(line.toString());
    context.write(line, new Text(++count + " " + SEEN));
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setMapperClass(Statics.class);
    job.setOutputKeyClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    job.waitForCompletion(true);
  }
}
