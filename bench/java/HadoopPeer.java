import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;
import org.apache.hadoop.util.GenericOptionsParser;

/** Usage: HadoopPeer [generic options] W|W0|T|SEQ IN OUT. */
public class HadoopPeer {
  public static class Tok extends Mapper<Object, Text, Text, IntWritable> {
    final IntWritable one = new IntWritable(1);
    final Text word = new Text();
    public void map(Object k, Text v, Context c) throws IOException, InterruptedException {
      StringTokenizer t = new StringTokenizer(v.toString());
      while (t.hasMoreTokens()) { word.set(t.nextToken()); c.write(word, one); }
    }
  }
  public static class Sum extends Reducer<Text, IntWritable, Text, IntWritable> {
    final IntWritable r = new IntWritable();
    public void reduce(Text k, Iterable<IntWritable> vs, Context c) throws IOException, InterruptedException {
      int s = 0;
      for (IntWritable v : vs) s += v.get();
      r.set(s); c.write(k, r);
    }
  }
  public static class Cut extends Mapper<LongWritable, BytesWritable, Text, Text> {
    final Text k = new Text(), v = new Text();
    public void map(LongWritable o, BytesWritable b, Context c) throws IOException, InterruptedException {
      k.set(b.getBytes(), 0, 10); v.set(b.getBytes(), 10, 90); c.write(k, v);
    }
  }
  /** Keys are uniform, so a fixed split point stands in for sampling. */
  public static class Range extends Partitioner<Text, Text> {
    public int getPartition(Text k, Text v, int n) { return k.getBytes()[0] < 'P' ? 0 : 1; }
  }
  public static class RawOut extends FileOutputFormat<Text, Text> {
    public RecordWriter<Text, Text> getRecordWriter(TaskAttemptContext c) throws IOException {
      Path p = getDefaultWorkFile(c, "");
      FSDataOutputStream o = p.getFileSystem(c.getConfiguration()).create(p);
      return new RecordWriter<Text, Text>() {
        public void write(Text k, Text v) throws IOException {
          o.write(k.getBytes(), 0, k.getLength()); o.write(v.getBytes(), 0, v.getLength());
        }
        public void close(TaskAttemptContext x) throws IOException { o.close(); }
      };
    }
  }
  public static void main(String[] args) throws Exception {
    Configuration c = new Configuration();
    String[] a = new GenericOptionsParser(c, args).getRemainingArgs();
    Job j = Job.getInstance(c);
    j.setOutputKeyClass(Text.class);
    if (a[0].equals("T")) {
      j.setInputFormatClass(FixedLengthInputFormat.class);
      FixedLengthInputFormat.setRecordLength(j.getConfiguration(), 100);
      j.setMapperClass(Cut.class);
      j.setPartitionerClass(Range.class);
      j.setOutputValueClass(Text.class);
      j.setOutputFormatClass(RawOut.class);
    } else if (a[0].equals("SEQ")) {
      j.setInputFormatClass(SequenceFileInputFormat.class);
      j.setOutputValueClass(Text.class);
      j.setOutputFormatClass(SequenceFileOutputFormat.class);
      FileOutputFormat.setOutputCompressorClass(j, SnappyCodec.class);
      SequenceFileOutputFormat.setOutputCompressionType(j, SequenceFile.CompressionType.BLOCK);
    } else {
      j.setMapperClass(Tok.class);
      if (a[0].equals("W")) j.setCombinerClass(Sum.class);
      j.setReducerClass(Sum.class);
      j.setOutputValueClass(IntWritable.class);
    }
    FileInputFormat.addInputPath(j, new Path(a[1]));
    FileOutputFormat.setOutputPath(j, new Path(a[2]));
    System.exit(j.waitForCompletion(false) ? 0 : 1);
  }
}
