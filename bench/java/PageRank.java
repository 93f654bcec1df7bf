import java.io.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** Usage: PageRank [generic options] GRAPH OUT. Five rounds, in whole numbers so that sums are exact. */
public class PageRank {
  public static class Share implements Writable {
    long rank;
    final Text links = new Text();
    public void write(DataOutput o) throws IOException { o.writeLong(rank); links.write(o); }
    public void readFields(DataInput i) throws IOException { rank = i.readLong(); links.readFields(i); }
  }
  public static class Spread extends Mapper<LongWritable, Text, LongWritable, Share> {
    final LongWritable node = new LongWritable();
    final Share share = new Share();
    public void map(LongWritable o, Text line, Context c) throws IOException, InterruptedException {
      String[] f = line.toString().split("\t"), links = f[2].split(",");
      node.set(Long.parseLong(f[0])); share.rank = 0; share.links.set(f[2]);
      c.write(node, share);
      share.rank = Long.parseLong(f[1]) / links.length; share.links.clear();
      for (String link : links) { node.set(Long.parseLong(link)); c.write(node, share); }
    }
  }
  public static class Gather extends Reducer<LongWritable, Share, LongWritable, Text> {
    final Text out = new Text();
    public void reduce(LongWritable node, Iterable<Share> shares, Context c) throws IOException, InterruptedException {
      long sum = 0;
      String links = "";
      for (Share s : shares) {
        sum += s.rank;
        if (s.links.getLength() > 0) links = s.links.toString();
      }
      out.set((150000 + sum * 85 / 100) + "\t" + links);
      c.write(node, out);
    }
  }
  public static void main(String[] args) throws Exception {
    Configuration c = new Configuration();
    String[] a = new GenericOptionsParser(c, args).getRemainingArgs();
    String in = a[0];
    for (int round = 1; round <= 5; round++) {
      String out = round == 5 ? a[1] : a[1] + "-" + round;
      Job j = Job.getInstance(c);
      j.setJarByClass(PageRank.class);
      j.setMapperClass(Spread.class);
      j.setMapOutputValueClass(Share.class);
      j.setReducerClass(Gather.class);
      FileInputFormat.addInputPath(j, new Path(in));
      FileOutputFormat.setOutputPath(j, new Path(out));
      if (!j.waitForCompletion(false)) System.exit(1);
      in = out;
    }
  }
}
