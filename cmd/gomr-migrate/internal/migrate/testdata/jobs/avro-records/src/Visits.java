import java.io.*;
import org.apache.avro.*;
import org.apache.avro.generic.*;
import org.apache.avro.mapred.AvroKey;
import org.apache.avro.mapreduce.*;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

public class Visits {
  static final String TOTAL = "{'type':'record','name':'Total','fields':[{'name':'user','type':'string'},"
      + "{'name':'sum','type':'long'},{'name':'mean','type':['null','double']},"
      + "{'name':'last','type':{'type':'record','name':'Last','fields':[{'name':'n','type':'float'}]}}]}";
  static final Schema SCHEMA = new Schema.Parser().parse(TOTAL.replace('\'', '"'));

  public static class Show extends Mapper<AvroKey<GenericRecord>, NullWritable, Text, NullWritable> {
    GenericRecord first;

    protected void map(AvroKey<GenericRecord> key, NullWritable none, Context context) throws IOException, InterruptedException {
      GenericRecord visit = key.datum();
      if (first == null) first = visit;
      String text = visit + " " + visit.getSchema().getFullName() + " " + visit.hasField("user") + " " + first.get(0);
      for (Schema.Field field : visit.getSchema().getFields()) {
        Object value = visit.get(field.pos());
        text += " " + field.name() + ":" + field.schema().getName() + "=" + value + (value instanceof String ? "$" : "");
      }
      try {
        visit.get("none");
      } catch (AvroRuntimeException e) {
        context.write(new Text(text), none);
      }
    }
  }

  public static class Count extends Mapper<AvroKey<GenericRecord>, NullWritable, Text, IntWritable> {
    protected void map(AvroKey<GenericRecord> key, NullWritable none, Context context) throws IOException, InterruptedException {
      CharSequence user = (CharSequence) key.datum().get("user");
      context.write(new Text(user == null ? "nobody" : user.toString()), new IntWritable((Integer) key.datum().get("count")));
    }
  }

  public static class Sum extends Reducer<Text, IntWritable, AvroKey<GenericRecord>, NullWritable> {
    final AvroKey<GenericRecord> out = new AvroKey<>();

    protected void reduce(Text user, Iterable<IntWritable> counts, Context context) throws IOException, InterruptedException {
      int sum = 0, n = 0;
      for (IntWritable count : counts) { sum += count.get(); n++; }
      GenericRecord total = new GenericData.Record(SCHEMA), last = new GenericData.Record(SCHEMA.getField("last").schema());
      last.put(0, n);
      total.put("user", user.toString());
      total.put("sum", sum);
      total.put("mean", n > 1 ? Double.valueOf((double) sum / n) : null);
      total.put("last", last);
      out.datum(total);
      context.write(out, NullWritable.get());
    }
  }

  public static class Copy extends Mapper<AvroKey<GenericRecord>, NullWritable, AvroKey<GenericRecord>, NullWritable> {
    protected void map(AvroKey<GenericRecord> key, NullWritable none, Context context) throws IOException, InterruptedException {
      context.write(new AvroKey<GenericRecord>(key.datum()), none);
    }
  }

  static Job job(String in, String out) throws IOException {
    Job job = Job.getInstance();
    job.setInputFormatClass(AvroKeyInputFormat.class);
    FileInputFormat.addInputPath(job, new Path(in));
    FileOutputFormat.setOutputPath(job, new Path(out));
    return job;
  }

  static void show(String in, Schema wanted, String out) throws Exception {
    Job job = job(in, out);
    if (wanted != null) AvroJob.setInputKeySchema(job, wanted);
    job.setMapperClass(Show.class);
    job.setNumReduceTasks(0);
    job.waitForCompletion(false);
  }

  public static void main(String[] args) throws Exception {
    String visits = args[0] + "/visits.avro";
    show(visits, null, args[1] + "/plain");
    show(visits, new Schema.Parser().parse(new File(args[0] + "/wanted.avsc")), args[1] + "/resolved");

    Job sum = job(visits, "totals");
    FileInputFormat.setMaxInputSplitSize(sum, 100);
    sum.setMapperClass(Count.class);
    sum.setReducerClass(Sum.class);
    sum.setMapOutputKeyClass(Text.class);
    sum.setMapOutputValueClass(IntWritable.class);
    sum.setOutputFormatClass(AvroKeyOutputFormat.class);
    AvroJob.setOutputKeySchema(sum, SCHEMA);
    FileOutputFormat.setCompressOutput(sum, true);
    sum.waitForCompletion(false);
    show("totals/part-r-00000.avro", Schema.parse(TOTAL.replace('\'', '"')), args[1] + "/totals");

    Job copy = job(visits, "copy");
    copy.setMapperClass(Copy.class);
    copy.setNumReduceTasks(0);
    copy.setOutputFormatClass(AvroKeyOutputFormat.class);
    Schema.Parser parser = new Schema.Parser();
    AvroJob.setOutputKeySchema(copy, parser.parse(new FileInputStream(args[0] + "/visit.avsc")));
    copy.waitForCompletion(false);
    show("copy", null, args[1] + "/copy");

    try (PrintWriter names = new PrintWriter(args[1] + "/names")) {
      for (Schema.Type type : new Schema.Type[] {Schema.Type.STRING, Schema.Type.INT, Schema.Type.LONG, Schema.Type.DOUBLE}) {
        names.println(Schema.create(type).getName());
      }
    }
    for (String folder : new String[] {"totals", "copy"}) { // their sync marks are random
      org.apache.hadoop.fs.FileSystem.get(copy.getConfiguration()).delete(new Path(folder), true);
    }
  }
}
