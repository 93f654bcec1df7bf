import java.io.*;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.parquet.example.data.*;
import org.apache.parquet.example.data.simple.*;
import org.apache.parquet.hadoop.example.*;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.*;

public class Orders {
  static final String SCHEMA = "message order { required binary user (UTF8); optional int64 at; required boolean paid; "
      + "repeated group item { required int32 id; optional float weight; repeated double price; } }";

  public static class Show extends Mapper<Void, Group, Text, NullWritable> {
    protected void map(Void none, Group order, Context context) throws IOException, InterruptedException {
      String text = order.getString("user", 0) + order.getString(0, 0) + " " + order.getBoolean("paid", 0) + " " + (none == null);
      try {
        text += " " + order.getLong("at", 0);
      } catch (RuntimeException e) {
        text += " never";
      }
      for (int i = 0; i < order.getFieldRepetitionCount("item"); i++) {
        Group item = order.getGroup("item", i);
        text += " #" + item.getInteger("id", 0) + (item.getFieldRepetitionCount("weight") > 0 ? "w" + item.getFloat("weight", 0) : "");
        for (int j = 0; j < item.getFieldRepetitionCount("price"); j++) text += "$" + item.getDouble("price", j);
      }
      context.write(new Text(text), NullWritable.get());
    }
  }

  public static class Make extends Mapper<LongWritable, Text, Void, Group> {
    GroupFactory factory;

    protected void setup(Context context) { factory = new SimpleGroupFactory(GroupWriteSupport.getSchema(context.getConfiguration())); }

    protected void map(LongWritable at, Text line, Context context) throws IOException, InterruptedException {
      String[] words = line.toString().split(" ");
      Group order = words.length > 2 ? factory.newGroup() : new SimpleGroup(MessageTypeParser.parseMessageType(SCHEMA));
      order.append("user", words[0]).append("paid", words.length > 1);
      if (at.get() > 0) order.add("at", -at.get());
      for (int i = 1; i < words.length; i++) {
        Group item = order.addGroup("item").append("id", i);
        if (i % 2 == 0) item.add("weight", 0.1f);
        for (int j = 1; j < words[i].length(); j++) item.add("price", j / 4.0);
      }
      context.write(null, order);
    }
  }

  static void show(String in, String out, long splitSize) throws Exception {
    Job job = Job.getInstance();
    job.setInputFormatClass(ExampleInputFormat.class);
    job.setMapperClass(Show.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(NullWritable.class);
    FileInputFormat.addInputPath(job, new Path(in));
    FileInputFormat.setMaxInputSplitSize(job, splitSize);
    FileOutputFormat.setOutputPath(job, new Path(out));
    job.waitForCompletion(false);
  }

  public static void main(String[] args) throws Exception {
    show(args[0] + "/orders.parquet", args[1] + "/given", 1000);
    CompressionCodecName[] codecs = {CompressionCodecName.UNCOMPRESSED, CompressionCodecName.SNAPPY, CompressionCodecName.GZIP};
    String[] suffixes = {"", ".snappy", ".gz"};
    for (int i = 0; i < codecs.length; i++) {
      Job job = Job.getInstance();
      job.setMapperClass(Make.class);
      job.setNumReduceTasks(0);
      job.setOutputFormatClass(ExampleOutputFormat.class);
      if (i == 0) ExampleOutputFormat.setSchema(job, MessageTypeParser.parseMessageType(SCHEMA));
      else GroupWriteSupport.setSchema(MessageTypeParser.parseMessageType(SCHEMA), job.getConfiguration());
      ExampleOutputFormat.setCompression(job, codecs[i]);
      FileInputFormat.addInputPath(job, new Path(args[0] + "/orders.txt"));
      FileOutputFormat.setOutputPath(job, new Path("made"));
      job.waitForCompletion(false);
      show("made/part-m-00000" + suffixes[i] + ".parquet", args[1] + "/made" + i, 1 << 20);
      org.apache.hadoop.fs.FileSystem.get(job.getConfiguration()).delete(new Path("made"), true); // its bytes differ
    }
  }
}
