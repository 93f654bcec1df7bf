import java.io.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** Usage: Join [generic options] USERS VISITS OUT. */
public class Join {
  public static class Row implements Writable {
    final Text name = new Text(), country = new Text(), url = new Text();
    long size;
    public void write(DataOutput o) throws IOException { name.write(o); country.write(o); url.write(o); o.writeLong(size); }
    public void readFields(DataInput i) throws IOException { name.readFields(i); country.readFields(i); url.readFields(i); size = i.readLong(); }
  }
  public static class Users extends Mapper<LongWritable, Text, LongWritable, Row> {
    final LongWritable id = new LongWritable();
    final Row row = new Row();
    public void map(LongWritable o, Text line, Context c) throws IOException, InterruptedException {
      String[] f = line.toString().split("\t");
      id.set(Long.parseLong(f[0])); row.name.set(f[1]); row.country.set(f[2]);
      c.write(id, row);
    }
  }
  public static class Visits extends Mapper<LongWritable, Text, LongWritable, Row> {
    final LongWritable id = new LongWritable();
    final Row row = new Row();
    public void map(LongWritable o, Text line, Context c) throws IOException, InterruptedException {
      String[] f = line.toString().split("\t");
      id.set(Long.parseLong(f[2])); row.url.set(f[0]); row.size = Long.parseLong(f[3]);
      c.write(id, row);
    }
  }
  public static class Merge extends Reducer<LongWritable, Row, LongWritable, Text> {
    final Text last = new Text(), out = new Text();
    public void reduce(LongWritable id, Iterable<Row> rows, Context c) throws IOException, InterruptedException {
      String user = "\t";
      long size = 0;
      last.clear();
      for (Row r : rows) {
        if (r.name.getLength() > 0) user = r.name + "\t" + r.country;
        if (r.url.compareTo(last) > 0) last.set(r.url);
        size += r.size;
      }
      out.set(user + "\t" + last + "\t" + size);
      c.write(id, out);
    }
  }
  public static void main(String[] args) throws Exception {
    Configuration c = new Configuration();
    String[] a = new GenericOptionsParser(c, args).getRemainingArgs();
    Job j = Job.getInstance(c);
    MultipleInputs.addInputPath(j, new Path(a[0]), TextInputFormat.class, Users.class);
    MultipleInputs.addInputPath(j, new Path(a[1]), TextInputFormat.class, Visits.class);
    j.setMapOutputValueClass(Row.class);
    j.setReducerClass(Merge.class);
    FileOutputFormat.setOutputPath(j, new Path(a[2]));
    System.exit(j.waitForCompletion(false) ? 0 : 1);
  }
}
