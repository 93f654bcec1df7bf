import java.io.*;
import java.net.URI;
import java.util.*;
import org.apache.hadoop.conf.*;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.*;
import org.apache.hadoop.io.compress.*;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.map.RegexMapper;
import org.apache.hadoop.mapreduce.lib.output.*;
import org.apache.hadoop.util.*;

class Configurations extends Configured {
  Configurations(Configuration conf) { super(conf); }

  public static void main(String[] args) throws IOException {
    new FileWriter("more.xml").append("<configuration><property><name>x</name><value>1</value></property></configuration>").close();
    Configuration.addDefaultResource("mapred-site.xml");
    Configuration conf = new Configuration(true);
    conf.setQuietMode(true);
    conf.addResource("core-site.xml");
    conf.addResource(new Path("more.xml"));
    conf.set("padded", " ${x}.5 ");
    conf.setDouble("double", 1e10);
    conf.setIfUnset("x", "2");
    conf.setIfUnset("y", "3");
    conf.setClass("class", Text.class, Writable.class);
    Configurations settings = new Configurations(conf);
    Configurable configurable = settings;
    configurable.setConf(new Configuration(configurable.getConf()));
    settings.setConf(settings.getConf());
    conf.unset("y");
    for (String key : "x y padded double class missing".split(" ")) {
      String own = conf.get(key, null);
      System.out.println(own + "|" + conf.get("none", own) + "|" + conf.getRaw(key) + "|" + conf.getTrimmed(key) + "|"
          + conf.getTrimmed(key, " d ") + "|" + settings.getConf().get(key));
      try {
        System.out.println(conf.getFloat(key, -1));
      } catch (NumberFormatException e) {
        System.out.println("no number");
      }
    }
    GenericOptionsParser parser = new GenericOptionsParser(new String[] {"-D", "a=b=c", "rest"});
    GenericOptionsParser.printGenericCommandUsage(System.err);
    System.out.println(parser.getConfiguration().get("a") + conf.toString().startsWith("Configuration"));

    String[] keys = {MRJobConfig.JOB_NAME, MRJobConfig.MAPREDUCE_JOB_USER_CLASSPATH_FIRST, MRJobConfig.MAP_INPUT_FILE,
      MRJobConfig.MAP_MEMORY_MB, MRJobConfig.MAP_OUTPUT_COMPRESS, MRJobConfig.MAP_OUTPUT_COMPRESS_CODEC, MRJobConfig.NUM_MAPS,
      MRJobConfig.NUM_REDUCES, MRJobConfig.QUEUE_NAME, MRJobConfig.REDUCE_MEMORY_MB, MRJobConfig.TASK_PARTITION,
      FileInputFormat.INPUT_DIR_RECURSIVE, FileInputFormat.SPLIT_MAXSIZE, FileInputFormat.SPLIT_MINSIZE,
      KeyValueLineRecordReader.KEY_VALUE_SEPARATOR, NLineInputFormat.LINES_PER_MAP, FileOutputFormat.COMPRESS,
      FileOutputFormat.COMPRESS_CODEC, FileOutputFormat.COMPRESS_TYPE, FileOutputFormat.OUTDIR, TextOutputFormat.SEPARATOR,
      RegexMapper.GROUP, RegexMapper.PATTERN};
    System.out.println(StringUtils.arrayToString(keys));
    for (String text : new String[] {"", ",", "A,,\u0130,,"}) {
      String[] parts = StringUtils.split(text, ',');
      System.out.println(parts.length + StringUtils.join("+", parts) + StringUtils.join("-", Arrays.asList(parts))
          + StringUtils.toLowerCase(text) + StringUtils.byteToHexString(text.getBytes()));
    }
    System.err.println(StringUtils.stringifyException(new IOException("shown")));
  }
}

class FileSystems {
  static void show(FileStatus[] files) {
    Arrays.sort(files);
    for (Path path : FileUtil.stat2Paths(files)) System.out.print(path.getName() + " ");
    System.out.println();
  }

  public static void main(String[] args) throws Exception {
    for (String name : new String[] {"a//b/", "/", "hdfs://nn:1/a b/../c", "./a"}) {
      Path path = new Path(name);
      System.out.println(path + " " + path.isAbsolute() + " " + Path.getPathWithoutSchemeAndAuthority(path) + " " + path.toUri()
          + " " + new Path(path.toUri()) + " " + (path.compareTo(new Path("b")) < 0) + Path.SEPARATOR + Path.SEPARATOR_CHAR);
    }
    for (Path here : new Path[] {new Path("."), new Path("a/.."), new Path("a").getParent()}) {
      System.out.println("<" + here + "|" + here.getName() + "|" + here.getParent() + "|" + here.toUri() + "> " + new Path(here, "x")
          + " " + new Path(new Path("y"), here) + " " + new Path(here.toUri()).getName());
    }
    Configuration conf = new Configuration();
    FileSystem fs = FileSystem.get(new URI("file:///"), conf), local = FileSystem.getLocal(conf);
    Path dir = new Path("d"), a = new Path(dir, "a"), b = new Path(dir, "b"), missing = new Path("missing");
    System.out.println(fs.getUri() + " " + fs.getConf().get("none") + " " + fs.mkdirs(new Path(dir, "e")) + fs.createNewFile(b)
        + fs.createNewFile(b) + fs.makeQualified(a).equals(a.makeQualified(fs))
        + fs.makeQualified(dir).getParent().equals(fs.getWorkingDirectory()));
    FSDataOutputStream out = fs.create(a, true, 4096);
    out.write("one\r\ntwo\n\u00e9".getBytes());
    out.hflush();
    IOUtils.closeStream(out);
    for (Path path : new Path[] {dir, a, missing}) {
      System.out.print(fs.isDirectory(path) + " " + fs.isFile(path) + " ");
      try {
        FileStatus status = fs.getFileStatus(path);
        System.out.println(status.isDirectory() + " " + status.isFile() + " " + status.getBlockSize() + " "
            + (status.getModificationTime() > 0) + status.toString().contains(path.getName()));
      } catch (FileNotFoundException e) {
        System.out.println("missing");
      }
    }

    FSDataInputStream in = fs.open(a, 4096);
    byte[] three = new byte[3];
    System.out.print(in.readLine() + in.getPos());
    in.seek(1);
    IOUtils.readFully(new FSDataInputStream(in), three, 1, 2);
    System.out.println(Arrays.toString(three) + fs.open(a).getWrappedStream().read());
    IOUtils.closeStream(in);
    for (LineReader lines : List.of(new LineReader(fs.open(a)), new LineReader(fs.open(a), conf), new LineReader(fs.open(b), 9))) {
      Text line = new Text("old");
      System.out.println(lines.readLine(line) + " " + line + lines.readLine(line) + lines.readLine(line) + line);
      lines.close();
    }

    PathFilter notA = path -> !path.getName().equals("a");
    fs.copyFromLocalFile(a, new Path(dir, "e"));
    fs.copyFromLocalFile(false, a, new Path("c1"));
    fs.copyFromLocalFile(false, true, a, new Path("c2"));
    fs.copyToLocalFile(a, new Path("c3"));
    fs.copyToLocalFile(false, dir, new Path("c4"));
    fs.copyFromLocalFile(true, new Path("c1"), new Path("c5"));
    fs.moveFromLocalFile(new Path("c2"), dir);
    IOUtils.copyBytes(fs.open(a), fs.create(new Path("c6")), conf);
    IOUtils.copyBytes(local.open(new Path("c6")), System.out, 16, false);
    System.out.println(notA.accept(a) + " " + (fs.globStatus(missing) == null));
    show(fs.listStatus(dir));
    show(fs.listStatus(new Path("c4"), notA));
    show(fs.globStatus(new Path("c[0-9]")));
    show(fs.globStatus(new Path("d/*"), notA));
    int files = 0;
    for (RemoteIterator<LocatedFileStatus> all = fs.listFiles(dir, true); all.hasNext(); all.next()) files++;
    FileUtil.fullyDelete(fs, new Path("c4"));
    System.out.println(files + " " + fs.delete(dir) + fs.delete(dir) + fs.deleteOnExit(new Path("c3")) + fs.deleteOnExit(missing)
        + FileUtil.fullyDelete(new File("c5")));
    IOUtils.closeStream(local);
    fs.close();
  }
}

class WireForms {
  enum Kind { FIRST, SECOND }

  static class Texts extends ArrayWritable {
    Texts() { super(Text.class); }
  }

  static class Everything implements Writable {
    IntWritable i = new IntWritable();
    LongWritable l = new LongWritable();
    ShortWritable s = new ShortWritable();
    ByteWritable b = new ByteWritable();
    VIntWritable vi = new VIntWritable();
    VLongWritable vl = new VLongWritable();
    BooleanWritable yes = new BooleanWritable();
    FloatWritable f = new FloatWritable();
    DoubleWritable d = new DoubleWritable();
    BytesWritable bytes = new BytesWritable();
    Texts texts = new Texts();
    MapWritable map = new MapWritable();
    String rest = "";

    public void write(DataOutput out) throws IOException {
      i.write(out); l.write(out); s.write(out); b.write(out); vi.write(out); vl.write(out); yes.write(out);
      f.write(out); d.write(out); bytes.write(out); texts.write(out); map.write(out); NullWritable.get().write(out);
      Text.writeString(out, rest);
      WritableUtils.writeString(out, rest);
      WritableUtils.writeVInt(out, i.get());
      WritableUtils.writeVLong(out, l.get());
      WritableUtils.writeEnum(out, Kind.SECOND);
      out.writeChar('\u00e9'); out.writeChar(i.get()); out.writeShort(s.get()); out.writeShort(i.get());
      out.writeLong(l.get()); out.writeDouble(d.get());
      out.write(new byte[] {-1, 2}); out.write(new byte[] {3, 4, 5}, 1, 2);
      out.writeChars("c"); out.writeBytes("\u01e9\r\n");
    }

    public void readFields(DataInput in) throws IOException {
      i.readFields(in); l.readFields(in); s.readFields(in); b.readFields(in); vi.readFields(in); vl.readFields(in);
      yes.readFields(in); f.readFields(in); d.readFields(in); bytes.readFields(in); texts.readFields(in); map.readFields(in);
      NullWritable.get().readFields(in);
      rest = Text.readString(in) + WritableUtils.readString(in) + WritableUtils.readVInt(in) + WritableUtils.readVLong(in)
          + WritableUtils.readEnum(in, Kind.class) + in.readChar() + in.readUnsignedShort() + in.readShort() + in.readShort()
          + in.readLong() + in.readDouble() + in.readUnsignedByte();
      byte[] three = new byte[3];
      in.readFully(three);
      in.readFully(three, 1, 2);
      rest += Arrays.toString(three) + in.readLine();
    }

    public String toString() {
      return i + " " + l + " " + s + " " + b + " " + vi + " " + vl + " " + yes + " " + f + " " + d + " " + bytes + " "
          + texts.toString() + " " + map.toString() + " " + rest;
    }
  }

  public static void main(String[] args) throws IOException {
    Configuration conf = new Configuration();
    FileSystem fs = FileSystem.get(conf);
    Everything all = new Everything();
    all.i.set(Integer.MIN_VALUE + 70000); all.l.set(Long.MIN_VALUE); all.s.set((short) -2); all.b.set((byte) -128);
    all.vi.set(-113); all.vl.set(Long.MAX_VALUE); all.yes.set(true); all.f.set(-0.0f); all.d.set(Double.NaN);
    all.bytes.set(new byte[] {-1, 0}, 0, 2);
    all.texts.set(new Text[] {new Text(""), new Text("t")});
    all.map.put(new Text("k"), new IntWritable(1));
    all.rest = "\u00e9";
    Path path = new Path("records");
    SequenceFile.Writer writer = SequenceFile.createWriter(conf, SequenceFile.Writer.file(path),
        SequenceFile.Writer.keyClass(Text.class), SequenceFile.Writer.valueClass(Everything.class));
    writer.append(new Text("key"), all);
    writer.close();
    IOUtils.closeStream(SequenceFile.createWriter(fs, conf, new Path("none"), Text.class, Everything.class));
    new SequenceFile.Writer(fs, conf, new Path("empty"), Text.class, Everything.class).close();
    Text key = new Text();
    Everything read = new Everything();
    for (String name : new String[] {"records", "none", "empty"}) {
      SequenceFile.Reader reader = new SequenceFile.Reader(conf, SequenceFile.Reader.file(new Path(name)));
      System.out.println(reader.next(key, read) + " " + key + " " + read);
      reader.close();
      IOUtils.closeStream(new SequenceFile.Reader(fs, path, conf));
    }
    System.out.println(ReflectionUtils.copy(conf, new Text("copied"), key) + " " + key);

    MapWritable map = new MapWritable();
    map.putAll(all.map);
    for (Writable k : map.keySet()) System.out.print(k + " " + map.getOrDefault(k, key) + map.getOrDefault(key, key));
    for (Writable v : map.values()) System.out.print(v);
    map.remove(new Text("k"));
    all.map.clear();
    NullWritable nothing = NullWritable.get();
    System.out.println(map.size() + " " + all.map.isEmpty() + nothing.toString() + nothing.hashCode() + nothing.compareTo(nothing)
        + new ArrayWritable(Text.class, new Text[] {key}).toString());

    byte[] bytes = {-113, -56, 3, 4, 5, 6, 7, -8, 9};
    System.out.println(WritableComparator.readInt(bytes, 1) + " " + WritableComparator.readLong(bytes, 1) + " "
        + WritableComparator.readFloat(bytes, 0) + " " + WritableComparator.readDouble(bytes, 0) + " "
        + WritableComparator.readUnsignedShort(bytes, 0) + " " + WritableComparator.readVInt(bytes, 0) + " "
        + WritableComparator.readVLong(bytes, 1) + " " + WritableComparator.hashBytes(bytes, 3) + " "
        + WritableComparator.compareBytes(bytes, 0, 2, bytes, 2, 3));
    byte[] raw = {1, 9, 0, 0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 0, 0};
    System.out.println(Integer.signum(new Text.Comparator().compare(raw, 0, 2, raw, 8, 2)) + " "
        + new IntWritable.Comparator().compare(raw, 0, 4, raw, 8, 4) + new LongWritable.Comparator().compare(raw, 8, 8, raw, 0, 8)
        + new FloatWritable.Comparator().compare(raw, 0, 4, raw, 9, 4) + new DoubleWritable.Comparator().compare(raw, 0, 8, raw, 0, 8)
        + new BytesWritable.Comparator().compare(raw, 2, 4, raw, 10, 4));

    CompressionCodecFactory codecs = new CompressionCodecFactory(conf);
    byte[] zipped = Base64.getDecoder().decode("H4sIAAAAAAAAA0sEAEO+t+gBAAAA");
    System.out.println(codecs.getCodec(new Path("a.gz")).createInputStream(new ByteArrayInputStream(zipped)).read() + " "
        + (codecs.getCodec(path) == null) + SequenceFile.CompressionType.NONE + SequenceFile.CompressionType.RECORD.name());
  }
}
