import java.io.*;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;

/** Common habits, and common mistakes, with objects that are reused. */
public class Habits {
  public static class Row implements WritableComparable<Row> {
    private int id;
    private String kind;
    private String note; // not always set, and never written
    private List<String> parts = new ArrayList<>(); // never cleared when it is read

    public void setId(int id) { this.id = id; }
    public void setKind(String kind) { this.kind = kind; }

    public void write(DataOutput out) throws IOException {
      out.writeInt(id);
      out.writeUTF(kind);
      out.writeUTF(parts.get(parts.size() - 1));
    }

    public void readFields(DataInput in) throws IOException {
      id = in.readInt();
      kind = in.readUTF();
      parts.add(in.readUTF());
    }

    public int compareTo(Row o) { return id != o.id ? o.id - id : last().compareTo(o.last()); }
    String last() { return parts.get(parts.size() - 1); }
    public String toString() { return id + kind + note + parts; }
  }

  public static class ById extends WritableComparator {
    public ById() { super(Row.class, true); }

    @Override
    public int compare(WritableComparable a, WritableComparable b) { return ((Row) a).id - ((Row) b).id; }
  }

  public static class Read extends Mapper<LongWritable, Text, Row, DoubleWritable> {
    private final Row row = new Row();
    private final DoubleWritable amount = new DoubleWritable(); // a customer keeps the last order's

    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      String[] f = line.toString().split(",");
      row.setId(Integer.parseInt(f[1]));
      row.setKind(f[0]);
      row.parts.add(f[2]);
      if (f[0].equals("O")) amount.set(Double.parseDouble(f[2]));
      context.write(row, amount);
    }
  }

  public static class Join extends Reducer<Row, DoubleWritable, Text, Text> {
    private final TreeMap<Double, Row> top = new TreeMap<>();
    private DoubleWritable previous;

    @Override
    protected void reduce(Row key, Iterable<DoubleWritable> amounts, Context context) throws IOException, InterruptedException {
      String first = key.last();
      DoubleWritable most = null;
      for (DoubleWritable amount : amounts) {
        if (most == null || amount.get() > most.get()) most = amount;
        top.put(amount.get(), key);
      }
      int again = 0;
      for (DoubleWritable amount : amounts) again++;
      context.write(new Text(first + ">" + key), new Text(most + " " + previous + " " + again));
      previous = most;
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      for (Map.Entry<Double, Row> e : top.descendingMap().entrySet()) context.write(null, new Text(e.getKey() + " " + e.getValue().id));
      Configuration c = context.getConfiguration();
      context.write(new Text(c.get("late") + c.get("early") + c.get("mapreduce.task.partition") + c.getInt("mapred.reduce.tasks", 9)), null);
    }
  }

  public static class Lengths extends Mapper<Object, Text, IntWritable, Text> {
    @Override
    public void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
      line.set(line + "@" + offset);
      context.write(new IntWritable(-line.getLength()), line);
    }
  }

  public static class Count extends Reducer<IntWritable, Text, Text, LongWritable> {
    @Override
    public void reduce(IntWritable length, Iterable<Text> lines, Context context) throws IOException, InterruptedException {
      context.write(new Text("n" + length), new LongWritable(1));
    }
  }

  public static void main(String[] args) throws Exception {
    Configuration conf = new Configuration();
    conf.set("early", "${other}!");
    conf.set("other", "x");
    conf.set("mapred.textoutputformat.separator", ";");
    Job join = Job.getInstance(conf);
    conf.set("late", "y");
    join.setMapperClass(Read.class);
    join.setReducerClass(Join.class);
    join.setGroupingComparatorClass(ById.class);
    join.setMapOutputKeyClass(Row.class);
    join.setMapOutputValueClass(DoubleWritable.class);
    FileInputFormat.addInputPath(join, new Path(args[0]));
    FileOutputFormat.setOutputPath(join, new Path(args[1], "join"));
    if (!join.waitForCompletion(false)) System.exit(1);

    Job lengths = Job.getInstance(conf);
    lengths.setMapperClass(Lengths.class);
    lengths.setReducerClass(Count.class);
    lengths.setNumReduceTasks(Integer.parseInt(args[2])); // none, so the reducer's types do not apply
    lengths.setMapOutputKeyClass(IntWritable.class);
    lengths.setMapOutputValueClass(Text.class);
    FileInputFormat.addInputPath(lengths, new Path(args[0]));
    FileOutputFormat.setOutputPath(lengths, new Path(args[1], "lengths" + join.getCounters().findCounter(TaskCounter.REDUCE_INPUT_GROUPS).getValue()));
    System.exit(lengths.waitForCompletion(false) ? 0 : 1);
  }
}
