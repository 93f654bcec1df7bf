import java.io.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** Usage: Bursts [generic options] VISITS OUT. A secondary sort with raw comparators. */
public class Bursts {
  public static class Hit implements WritableComparable<Hit> {
    final Text url = new Text();
    long time;
    public void write(DataOutput o) throws IOException { url.write(o); o.writeLong(time); }
    public void readFields(DataInput i) throws IOException { url.readFields(i); time = i.readLong(); }
    public int compareTo(Hit h) { int n = url.compareTo(h.url); return n != 0 ? n : Long.compare(time, h.time); }
  }
  public static class ByUrl extends WritableComparator {
    final Text.Comparator text = new Text.Comparator();
    public ByUrl() { super(Hit.class); }
    public int compare(byte[] a, int i, int m, byte[] b, int j, int n) { return text.compare(a, i, m - 8, b, j, n - 8); }
  }
  public static class ByUrlAndTime extends ByUrl {
    public int compare(byte[] a, int i, int m, byte[] b, int j, int n) {
      int order = super.compare(a, i, m, b, j, n);
      return order != 0 ? order : Long.compare(readLong(a, i + m - 8), readLong(b, j + n - 8));
    }
  }
  public static class Place extends Partitioner<Hit, NullWritable> {
    public int getPartition(Hit h, NullWritable v, int n) { return (h.url.hashCode() & Integer.MAX_VALUE) % n; }
  }
  public static class Parse extends Mapper<LongWritable, Text, Hit, NullWritable> {
    final Hit hit = new Hit();
    public void map(LongWritable o, Text line, Context c) throws IOException, InterruptedException {
      String[] f = line.toString().split("\t");
      hit.url.set(f[0]); hit.time = Long.parseLong(f[1]);
      c.write(hit, NullWritable.get());
    }
  }
  public static class Count extends Reducer<Hit, NullWritable, Text, LongWritable> {
    final LongWritable out = new LongWritable();
    public void reduce(Hit hit, Iterable<NullWritable> values, Context c) throws IOException, InterruptedException {
      long bursts = 0, last = 0;
      for (NullWritable v : values) {
        if (hit.time - last > 1800) bursts++;
        last = hit.time;
      }
      out.set(bursts);
      c.write(hit.url, out);
    }
  }
  public static void main(String[] args) throws Exception {
    Configuration c = new Configuration();
    String[] a = new GenericOptionsParser(c, args).getRemainingArgs();
    Job j = Job.getInstance(c);
    j.setMapperClass(Parse.class);
    j.setMapOutputKeyClass(Hit.class);
    j.setMapOutputValueClass(NullWritable.class);
    j.setPartitionerClass(Place.class);
    j.setSortComparatorClass(ByUrlAndTime.class);
    j.setGroupingComparatorClass(ByUrl.class);
    j.setReducerClass(Count.class);
    FileInputFormat.addInputPath(j, new Path(a[0]));
    FileOutputFormat.setOutputPath(j, new Path(a[1]));
    System.exit(j.waitForCompletion(false) ? 0 : 1);
  }
}
