import java.io.IOException;
import java.util.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapred.*;

/** The old API's input format and record reader, which fills in the objects that it is given. */
public class Readings {
  public static class Format extends FileInputFormat<Text, IntWritable> {
    @Override
    protected boolean isSplitable(org.apache.hadoop.fs.FileSystem fs, Path file) { return false; }

    @Override
    public RecordReader<Text, IntWritable> getRecordReader(InputSplit split, JobConf job, Reporter reporter) throws IOException {
      reporter.setStatus(split.toString());
      return new Reader(job, (FileSplit) split);
    }
  }

  static class Reader implements RecordReader<Text, IntWritable> {
    private final LineRecordReader lines;
    private final LongWritable offset;
    private final Text line;

    Reader(JobConf job, FileSplit split) throws IOException {
      lines = new LineRecordReader(job, split);
      offset = lines.createKey();
      line = lines.createValue();
    }

    public boolean next(Text city, IntWritable degrees) throws IOException {
      if (!lines.next(offset, line)) return false;
      String[] parts = line.toString().split("=");
      city.set(parts[0]);
      if (parts.length > 1) degrees.set(Integer.parseInt(parts[1])); // or else the last one stays
      return true;
    }

    public Text createKey() { return new Text(); }
    public IntWritable createValue() { return new IntWritable(); }
    public long getPos() throws IOException { return lines.getPos(); }
    public float getProgress() throws IOException { return lines.getProgress(); }
    public void close() throws IOException { lines.close(); }
  }

  public static class Label extends MapReduceBase implements Mapper<Text, IntWritable, Text, IntWritable> {
    private String file;

    @Override
    public void configure(JobConf job) { file = new Path(job.get("map.input.file")).getName(); }

    public void map(Text city, IntWritable degrees, OutputCollector<Text, IntWritable> out, Reporter reporter) throws IOException {
      out.collect(new Text(file + ":" + city), degrees);
    }
  }

  public static class Reduce extends MapReduceBase implements Reducer<Text, IntWritable, Text, IntWritable> {
    public void reduce(Text city, Iterator<IntWritable> all, OutputCollector<Text, IntWritable> out, Reporter reporter) throws IOException {
      int most = -273;
      while (all.hasNext()) most = Math.max(most, all.next().get());
      out.collect(city, new IntWritable(most));
    }
  }

  public static void main(String[] args) throws Exception {
    JobConf job = new JobConf(Readings.class);
    job.setInputFormat(Format.class);
    job.setMapperClass(Label.class);
    job.setCombinerClass(Reduce.class);
    job.setReducerClass(Reduce.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    job.setNumMapTasks(3);
    FileInputFormat.setInputPaths(job, args[0]);
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    JobClient.runJob(job);
  }
}
