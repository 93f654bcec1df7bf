import java.io.*;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.db.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;

class CombinedFiles {
  /** Gives each piece as one record. */
  public static class PieceReader extends RecordReader<Text, Text> {
    final String piece;
    boolean ready;

    public PieceReader(CombineFileSplit split, TaskAttemptContext context, Integer i) {
      piece = split.getPath(i).getName() + ":" + split.getOffset(i) + "+" + split.getLength(i) + " " + i + "/" + split.getNumPaths()
          + " " + split.getPaths().length + " of " + split.getLength() + " " + context.getConfiguration().get("mapreduce.map.input.start");
    }

    public void initialize(InputSplit split, TaskAttemptContext context) { ready = true; }
    public boolean nextKeyValue() { boolean more = ready; ready = false; return more; }
    public Text getCurrentKey() { return new Text(piece); }
    public Text getCurrentValue() { return new Text(); }
    public float getProgress() { return 0; }
    public void close() {}
  }

  public static class Pieces extends CombineFileInputFormat<Text, Text> {
    public Pieces() { setMaxSplitSize(10); }

    protected boolean isSplitable(JobContext context, Path file) {
      return !file.getName().equals("whole") && FileOutputFormat.getOutputCompressorClass(context, GzipCodec.class) != null;
    }

    public RecordReader<Text, Text> createRecordReader(InputSplit split, TaskAttemptContext context) throws IOException {
      return new CombineFileRecordReader<>((CombineFileSplit) split, context, PieceReader.class);
    }
  }

  public static class Wrapped extends CombineFileRecordReaderWrapper<LongWritable, Text> {
    public Wrapped(CombineFileSplit split, TaskAttemptContext context, Integer i) throws IOException, InterruptedException {
      super(new TextInputFormat(), split, context, i);
    }
  }

  public static class Lines extends CombineFileInputFormat<LongWritable, Text> {
    public RecordReader<LongWritable, Text> createRecordReader(InputSplit split, TaskAttemptContext context) throws IOException {
      return new CombineFileRecordReader<LongWritable, Text>((CombineFileSplit) split, context, Wrapped.class);
    }
  }

  public static class Small extends CombineTextInputFormat {
    public Small() { super(); setMaxSplitSize(12); }
  }

  /** Shows which lines shared a task. */
  public static class Together extends Mapper<LongWritable, Text, Text, Text> {
    String all = "";
    protected void map(LongWritable at, Text line, Context context) { all += at + ":" + line + " "; }
    protected void cleanup(Context context) throws IOException, InterruptedException { context.write(new Text(all), new Text()); }
  }

  static Job job(String out) throws IOException {
    Job job = Job.getInstance();
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.setInputPaths(job, "a,empty,b,whole");
    FileOutputFormat.setOutputPath(job, new Path(out));
    return job;
  }

  public static void main(String[] args) throws Exception {
    Jobs.write("a", "one\ntwo\nthree\nfour\nfive\nsix\n");
    Jobs.write("empty", "");
    Jobs.write("b", "b\n");
    Jobs.write("whole", "seven\neight\nnine\n");
    Job pieces = job("out1");
    pieces.setPriority(JobPriority.LOW);
    pieces.setInputFormatClass(Pieces.class);
    pieces.setOutputFormatClass(SequenceFileOutputFormat.class);
    pieces.waitForCompletion(false);
    Job again = job("out2");
    FileInputFormat.setInputPaths(again, "out1");
    again.setInputFormatClass(CombineSequenceFileInputFormat.class);
    again.waitForCompletion(false);
    Job lines = job("out3");
    lines.setInputFormatClass(Lines.class);
    lines.setMapperClass(Together.class);
    lines.waitForCompletion(false);
    Job small = job("out4");
    small.setInputFormatClass(Small.class);
    small.setMapperClass(Together.class);
    small.waitForCompletion(false);
    Jobs.show("out[234]/part*");
  }
}

class AnonymousReader {
  public static class Names extends FileInputFormat<Text, Text> {
    public RecordReader<Text, Text> createRecordReader(InputSplit given, TaskAttemptContext context) {
      final String name = ((FileSplit) given).getPath().getName();
      return new RecordReader<Text, Text>() {
        int read;
        public void initialize(InputSplit split, TaskAttemptContext context) {}
        public boolean nextKeyValue() { return read++ < 2; }
        public Text getCurrentKey() { return new Text(name + read); }
        public Text getCurrentValue() { return new Text(); }
        public float getProgress() { return 0; }
        public void close() {}
      };
    }
  }

  public static void main(String[] args) throws Exception {
    for (String name : "a empty b whole".split(" ")) Jobs.write(name, name);
    Job job = CombinedFiles.job("out");
    job.setInputFormatClass(Names.class);
    job.waitForCompletion(false);
    Jobs.show("out/part*");
  }
}

class OtherFormats {
  public static void main(String[] args) throws Exception {
    Configuration conf = new Configuration();
    DBConfiguration.configureDB(conf, "com.mysql.jdbc.Driver", args[0]); // marked: format/sqldb
    for (String name : new Properties().stringPropertyNames()) System.out.println(name); // marked: order
    conf.getValByRegex("^dfs"); // marked: default settings
    org.apache.parquet.schema.MessageTypeParser.parseMessageType("message m { required int32 d (DATE); }"); // marked: annotation
    new org.apache.avro.mapred.AvroKey<>(new Date()); // marked: Avro datum
  }
}
