import java.io.*;
import java.net.*;
import java.util.*;
import com.google.common.collect.*;
import com.google.common.io.*;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.*;
import org.apache.hadoop.io.compress.*;
import org.apache.hadoop.mapred.*;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.Progressable;
import org.apache.hadoop.util.ReflectionUtils;

class Resources {
  static String text(InputStream in) throws IOException {
    return in == null ? null : new String(com.google.common.io.ByteStreams.toByteArray(in), "UTF-8");
  }

  public static void main(String[] args) throws IOException {
    System.out.println(text(Resources.class.getResourceAsStream("/stop.txt")));
    Configuration conf = new Configuration();
    for (String name : new String[] {"stop.txt", "/stop.txt", "deep/_a.properties", "none", "deep/../stop.txt", "../x"}) {
      System.out.println(text(Resources.class.getResourceAsStream(name)) + " "
          + text(Thread.currentThread().getContextClassLoader().getResourceAsStream(name)) + " "
          + text(Resources.class.getClassLoader().getResourceAsStream(name)) + " " + text(conf.getConfResourceAsInputStream(name)));
    }
    System.out.println(CharStreams.readLines(conf.getConfResourceAsReader("stop.txt")));
    conf.set("mine.rule.c", "set", "here");
    conf.addResource("own-default.xml");
    conf.addResource("own-site.xml");
    conf.setBooleanIfUnset("mine.rule.c", true);
    conf.setBooleanIfUnset("mine.rule.d", false);
    System.out.println(conf.getValByRegex("mine\\.rule\\." + ".+") + " " + Arrays.toString(conf.getInts("mine.rule.b")));
    Configuration other = new Configuration(false);
    other.addResource(conf.getClassLoader().getResourceAsStream("own-default.xml"));
    System.out.println(other.get("mine.rule.a") + Arrays.toString(other.getInts("none")));
    Properties own = new Properties();
    own.load(Resources.class.getResourceAsStream("deep/_a.properties"));
    own.setProperty("b", "2");
    Configuration[] copies = {new Configuration(false), new Configuration(false), new Configuration(false)};
    for (String name : own.stringPropertyNames()) copies[0].set(name, own.getProperty(name));
    for (Object name : own.keySet()) copies[1].set(name.toString(), own.getProperty(name.toString()));
    for (Map.Entry<Object, Object> e : own.entrySet()) {
      copies[2].set((String) e.getKey(), (String) e.getValue());
    }
    for (Configuration copy : copies) System.out.println(copy.get("b") + copy.get("\u00c3\u00a9"));
  }
}

class Urls {
  static String show(URL u) {
    return u + " " + u.getProtocol() + " " + u.getAuthority() + " " + u.getHost() + " " + u.getPort() + " " + u.getPath() + " "
        + u.getQuery() + " " + u.getRef();
  }

  public static void main(String[] args) throws IOException {
    String[] parts = "http:|HTTPS://|url:ftp://|file:|mailto:|x:|//|/|/|a.b|é|..|../|./|.|:|:80|:-2|@|?|?q=/|#|#f| |[::1]|[|\t".split("\\|");
    URL[] bases = {null, new URL("http://u@h:8/a/b/c?q#r"), new URL("http://h"), new URL("file:a/b")};
    for (char c = 0; c < 0xA1; c++) {
      for (String text : new String[] {"http://a" + c + "b/", "http://a" + c + "b@h/"}) {
        try {
          new URL(text).getHost();
        } catch (MalformedURLException e) {
          System.out.print((int) c + ":" + text.length() + " ");
        }
      }
    }
    System.out.println();
    Random random = new Random(1);
    for (int i = 0; i < 600; i++) {
      String text = i % 8 == 0 ? "http://" : "";
      for (int j = random.nextInt(5); j > 0; j--) text += parts[random.nextInt(parts.length)];
      try {
        System.out.println(text + " -> " + show(i % 4 == 0 ? new URL(text) : new URL(bases[i % 4], text)));
      } catch (MalformedURLException e) {
        System.out.println(text + " is malformed");
      }
    }
  }
}

class AnonymousClasses {
  interface Visitor { void visit(String word); int total(); }

  abstract static class Shape {
    final int sides;
    Shape(int sides) { this.sides = sides; }
    abstract String name();
    public String toString() { return name() + sides; }
  }

  static class Range implements Iterable<Integer> {
    int end = 3;

    public Iterator<Integer> iterator() {
      return new Iterator<Integer>() {
        int next;
        public boolean hasNext() { return next < end; }
        public Integer next() { return next++; }
        public void remove() { throw new UnsupportedOperationException(); }
      };
    }
  }

  static class Letters implements Iterable<String>, Iterator<String> {
    String left = "xyz";
    public Iterator<String> iterator() { return this; }
    public boolean hasNext() { return !left.isEmpty(); }
    public String next() { String first = left.substring(0, 1); left = left.substring(1); return first; }
  }

  static Visitor counter(final int step, List<String> seen) {
    return new Visitor() {
      private int total = 1;
      public void visit(String word) { total += step; seen.add(word); }
      public int total() { return total; }
    };
  }

  public static void main(String[] args) {
    List<String> seen = new ArrayList<>();
    Visitor visitor = counter(5, seen);
    for (String letter : new Letters()) visitor.visit(letter);
    System.out.println(visitor.total() + " " + seen);
    List<Shape> shapes = new ArrayList<>();
    Range range = new Range();
    for (int i : range) {
      range.end = 4;
      String label = i == 1 ? null : "s" + i;
      shapes.add(new Shape(i * 2) { String name() { return label + ":"; } });
    }
    shapes.add(new Shape(9) { String name() { return "last"; } });
    System.out.println(shapes);
    class Order implements Comparator<Shape> {
      public int compare(Shape a, Shape b) { int range = b.sides - a.sides; return range; }
    }
    shapes.sort(new Order());
    System.out.println(shapes + " " + new AnonymousClasses().chain());
  }

  int base = 10;

  int chain() {
    class Order {
      Order next;
      int depth() { return next == null ? base : 1 + next.depth(); }
    }
    Order first = new Order();
    first.next = new Order();
    return first.depth();
  }
}

class LocalThatCaptures {
  public static void main(String[] args) {
    class Size { int get() { return args.length; } } // marked: move it out
    System.out.println(new Size().get());
  }
}

class MoreHelpers {
  public static void main(String[] args) throws Exception {
    for (String s : new String[] {null, "", "12", "ab", "&lt;&amp;lt;&apos;&euro;&lang;&#65;&#x41;&#X1F600;&#-2;&#;&#x;&&gt;& b;&;&", "a b\r\n"}) {
      System.out.println(StringEscapeUtils.unescapeHtml(s) + StringUtils.isNumeric(s) + StringUtils.isAlpha(s)
          + StringUtils.isAlphanumeric(s) + StringUtils.chop(s) + StringUtils.chomp(s) + StringUtils.defaultIfBlank(s, "-")
          + Arrays.toString(StringUtils.splitByWholeSeparator(s, "")) + Arrays.toString(StringUtils.splitByWholeSeparator(s, "b")));
      try {
        Validate.isTrue(s != null, "is null");
        System.out.println(Arrays.toString(org.apache.commons.codec.binary.Base64.decodeBase64(s + "-_=a")));
        System.out.println(Arrays.toString(org.apache.commons.codec.binary.Hex.decodeHex(s)));
      } catch (IllegalArgumentException | org.apache.commons.codec.DecoderException e) {
        System.out.println(e.getClass().getSimpleName());
      }
    }
    FileUtils.forceMkdir(new File("a/b"));
    FileUtils.writeStringToFile(new File("c/d"), "é\n", "UTF-8");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(FileUtils.readFileToByteArray(new File("c/d")));
    InputStream in = org.apache.commons.io.IOUtils.toInputStream("one", "UTF-8");
    org.apache.commons.io.IOUtils.copy(in, out);
    Closeables.closeQuietly(in);
    System.out.println(com.google.common.io.ByteStreams.copy(new FileInputStream("c/d"), out) + " " + out.size() + out + new File("a/b").isDirectory());
    org.apache.commons.io.LineIterator lines = FileUtils.lineIterator(new File("c/d"), "UTF-8");
    while (lines.hasNext()) System.out.println(lines.nextLine());
    lines.close();
    try (org.apache.commons.io.LineIterator two = org.apache.commons.io.IOUtils.lineIterator(new ByteArrayInputStream("a\r\rb".getBytes()), "UTF-8")) {
      for (int i = 0; i < 4; i++) System.out.println(two.next());
    } catch (NoSuchElementException e) {
      System.out.println("no more");
    }
    int[] none = args.length > 5 ? new int[0] : null;
    System.out.println(ArrayUtils.contains(new int[] {1, -2}, -2) + " " + ArrayUtils.contains(none, 0));
    ImmutableMap.Builder<String, Integer> builder = ImmutableMap.builder();
    Map<String, Integer> built = builder.put("z", 1).put("a", 2).build();
    try {
      System.out.println(built + " " + new ImmutableMap.Builder<String, Long>().build() + builder.put("q", 3).build() + built.get("q"));
      builder.put("a", 3).build();
    } catch (IllegalArgumentException e) {
      System.out.println("twice");
    }
    out.reset();
    System.out.println(out.size() + CharStreams.toString(new StringReader("é")));
    System.out.println(com.google.common.base.Joiner.on("-").join("a", 1, 2.5, 'c') + Sets.newHashSet(List.of("a")).contains("a"));
    System.out.println(com.google.common.base.Objects.equal(args.length, 1) + " " + com.google.common.base.Objects.hashCode("a", 1));
    DataOutputBuffer buffer = new DataOutputBuffer();
    Text text = new Text();
    for (String word : List.of("long one", "", "é")) {
      buffer.reset();
      buffer.write(word.getBytes("UTF-8"));
      buffer.write('!');
      text.set(buffer.getData(), 0, buffer.getLength());
      System.out.println(text);
    }
  }
}

class MoreFileSystem {
  static void tree(FileSystem fs, String name) throws IOException {
    ContentSummary sum = fs.getContentSummary(new Path(name));
    System.out.println(name + " " + sum.getLength() + " " + sum.getFileCount() + " " + sum.getDirectoryCount());
  }

  public static void main(String[] args) throws Exception {
    Configuration conf = new Configuration();
    FileSystem fs = FileSystem.get(conf);
    System.out.println(fs.getScheme() + " " + FileSystem.getDefaultUri(conf) + " " + FileSystem.FS_DEFAULT_NAME_KEY + Path.CUR_DIR);
    for (String name : new String[] {"/", "/a", "a", "a/b/", "hdfs://h/a/b", "hdfs://h/"}) {
      System.out.println(new Path(name).depth() + " " + new Path(name).isRoot());
    }
    fs.mkdirs(new Path("in/empty"));
    Jobs.write("in/a", "abc");
    for (String to : new String[] {"copy", "copy", "copy", "in/empty/deep"}) {
      try {
        System.out.println(FileUtil.copy(fs, new Path("in"), fs, new Path(to), false, conf));
      } catch (IOException e) {
        System.out.println("refused");
      }
    }
    for (boolean overwrite : new boolean[] {false, true}) {
      try {
        System.out.println(FileUtil.copy(fs, new Path("copy/a"), fs, new Path("in"), true, overwrite, conf));
        fs.copyFromLocalFile(false, overwrite, new Path("in/a"), new Path("b"));
      } catch (IOException e) {
        System.out.println("exists");
      }
    }
    fs.copyToLocalFile(false, new Path("b"), new Path("c"), true);
    fs.copyToLocalFile(true, new Path("b"), new Path("d"));
    fs.moveToLocalFile(new Path("c"), new Path("e"));
    tree(fs, "copy");
    tree(fs, "e");
    System.out.println(fs.listStatus(new Path[] {new Path("in"), new Path("d")}).length + " " + fs.getLength(new Path("d")));
    int entries = 0;
    for (RemoteIterator<LocatedFileStatus> it = fs.listLocatedStatus(new Path("copy")); it.hasNext(); it.next()) entries++;
    System.out.println(entries + " " + fs.exists(new Path("b")) + fs.exists(new Path("c")));

    CompressionCodec codec = ReflectionUtils.newInstance(GzipCodec.class, conf);
    Path packed = new Path("packed" + codec.getDefaultExtension());
    try (Writer w = new OutputStreamWriter(codec.createOutputStream(fs.create(packed)), "UTF-8")) {
      w.write("é");
    }
    System.out.println(CompressionCodecFactory.removeSuffix(packed.getName(), ".gz") + Resources.text(codec.createInputStream(fs.open(packed))));

    SequenceFile.Writer writer = SequenceFile.createWriter(fs, conf, new Path("seq"), Text.class, IntWritable.class);
    writer.append(new Text("k"), new IntWritable(-1));
    writer.close();
    SequenceFile.Reader reader = new SequenceFile.Reader(fs, new Path("seq"), conf);
    Text key = (Text) ReflectionUtils.newInstance(reader.getKeyClass(), conf);
    IntWritable value = (IntWritable) ReflectionUtils.newInstance(reader.getValueClass(), conf);
    while (reader.next(key)) reader.getCurrentValue(value);
    System.out.println(key + " " + value + " " + reader.getKeyClassName() + " " + reader.getValueClassName());
    try {
      System.out.println((Text) ReflectionUtils.newInstance(reader.getValueClass(), conf));
    } catch (ClassCastException e) {
      System.out.println("another class");
    }
    try {
      throw new VersionMismatchException((byte) 1, (byte) 2);
    } catch (IOException e) {
      System.out.println("another version");
    }
    FileSystem.closeAll();
  }
}

class OldOutputs {
  static class Lines implements RecordWriter<Text, Text> {
    final OutputStream out;
    Lines(OutputStream out) { this.out = out; }
    public void write(Text key, Text value) throws IOException { out.write((value + "=" + key + ";\n").getBytes("UTF-8")); }
    public void close(Reporter reporter) throws IOException { out.close(); }
  }

  public static class Backwards extends FileOutputFormat<Text, Text> {
    public RecordWriter<Text, Text> getRecordWriter(FileSystem ignored, JobConf job, String name, Progressable progress)
        throws IOException {
      progress.progress();
      Path file = FileOutputFormat.getTaskOutputPath(job, name + ".txt");
      FileSystem fs = file.getFileSystem(job);
      if (!getCompressOutput(job)) return new Lines(fs.create(file, progress));
      Class<? extends CompressionCodec> kind = getOutputCompressorClass(job, GzipCodec.class);
      CompressionCodec codec = ReflectionUtils.newInstance(kind, job);
      return new Lines(codec.createOutputStream(fs.create(file.suffix(codec.getDefaultExtension()), false, 4096, progress)));
    }
  }

  public static void main(String[] args) throws Exception {
    Jobs.write("in", "a.9\tx\nb.10\ty\na.10\tz\nc.1\tw\n");
    JobConf job = new JobConf();
    job.setJobName("fields");
    job.setInputFormat(KeyValueTextInputFormat.class);
    job.setOutputFormat(Backwards.class);
    job.setOutputKeyClass(Text.class);
    job.set("mapreduce.map.output.key.field.separator", ".");
    job.setKeyFieldComparatorOptions("-k2,2nr -k1,1");
    job.setKeyFieldPartitionerOptions("-k1,1");
    job.setNumReduceTasks(2);
    job.setJobPriority(JobPriority.HIGH);
    job.setMaxMapTaskFailuresPercent(5);
    job.setMaxReduceTaskFailuresPercent(6);
    job.setMaxTaskFailuresPerTracker(7);
    job.setNumTasksToExecutePerJvm(-1);
    job.setMemoryForMapTask(1500);
    job.setMemoryForReduceTask(1600);
    job.setKeepFailedTaskFiles(false);
    Jobs.show(job, "job.priority map.failures.maxpercent reduce.failures.maxpercent job.maxtaskfailures.per.tracker "
        + "job.jvm.numtasks map.memory.mb reduce.memory.mb task.files.preserve.failedtasks");
    System.out.println(job.getMaxMapAttempts() + " " + job.getMaxReduceAttempts() + job.getQueueName() + job.getCompressMapOutput());
    System.out.println(String.join(" ", JobConf.MAPRED_TASK_JAVA_OPTS, JobConf.MAPRED_MAP_TASK_JAVA_OPTS,
        JobConf.MAPRED_REDUCE_TASK_JAVA_OPTS, MRJobConfig.MAP_JAVA_OPTS, MRJobConfig.REDUCE_JAVA_OPTS, MRJobConfig.MAP_SPECULATIVE,
        MRJobConfig.REDUCE_SPECULATIVE, MRJobConfig.MAP_MAX_ATTEMPTS, MRJobConfig.REDUCE_MAX_ATTEMPTS, MRJobConfig.TASK_TIMEOUT,
        MRJobConfig.TASK_ATTEMPT_ID, MRJobConfig.IO_SORT_MB, MRJobConfig.PRIORITY,
        org.apache.hadoop.mapreduce.lib.input.FileInputFormat.INPUT_DIR));
    System.out.println(JobPriority.VERY_HIGH + " " + JobPriority.NORMAL + JobPriority.LOW + JobPriority.VERY_LOW.name());
    System.out.println(TaskAttemptID.forName("attempt_1_0002_r_000003_4").getTaskID().getId());
    System.out.println(TaskAttemptID.forName(job.get("none")) == null);
    FileInputFormat.setInputPaths(job, "in");
    for (String out : List.of("plain", "packed")) {
      FileOutputFormat.setOutputPath(job, new Path(out));
      FileOutputFormat.setCompressOutput(job, out.equals("packed"));
      RunningJob run = JobClient.runJob(job);
      System.out.println(run.getJobName() + run.getJobID().startsWith("job_"));
    }
    Jobs.show("plain/part*");
    for (FileStatus file : FileSystem.get(job).globStatus(new Path("packed/part-00001*"))) {
      CompressionCodec codec = new CompressionCodecFactory(job).getCodec(file.getPath());
      System.out.println(file.getPath().getName() + Resources.text(codec.createInputStream(FileSystem.get(job).open(file.getPath()))));
    }
  }
}

class Instants {
  public static void main(String[] args) {
    for (String day : new String[] {"2024-02-29T", "2023-02-29T", "1969-12-31t", "+10000-01-01T", ""}) {
      for (String time : "10:00|23:59:60|12:00:60|24:00:00|24:00:00.1|01:02:03.|01:02:03.25|01:02:03.1234567891".split("\\|")) {
        for (String zone : new String[] {"", "Z", "z", "+01:30", "-18:00", "+18:01", "+0100", "-00:00:30"}) {
          try {
            System.out.print(java.time.Instant.parse(day + time + zone).toEpochMilli() + " ");
          } catch (java.time.format.DateTimeParseException e) {
            System.out.print("! ");
          }
        }
        System.out.println();
      }
    }
  }
}

class ObjectsAsKeys {
  public static void main(String[] args) {
    Object[] all = {"a", "", 1, 1L, (short) 1, (byte) -1, 'a', true, 0.0, -0.0, Double.NaN, Double.NaN, 1.5f, Float.NaN, Long.MIN_VALUE, 1};
    Map<Object, Integer> counts = new HashMap<>();
    for (Object a : all) {
      counts.merge(a, 1, Integer::sum);
      for (Object b : all) System.out.print(a.equals(b) ? 1 : 0);
      System.out.println(" " + a.hashCode());
    }
    System.out.println(counts);
  }
}
