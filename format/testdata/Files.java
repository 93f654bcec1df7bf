import java.io.*;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.compress.*;

/** Checks each file in one folder with Hadoop's readers, and writes its like into another. */
public class Files {
  static final int N = 6000;
  static final Configuration CONF = new Configuration();
  static final SequenceFile.Metadata METADATA = new SequenceFile.Metadata();

  static String value(int i) {
    return ("\u00e9" + i % 97).repeat(i % 23);
  }

  static void expect(Object got, Object want, File file) {
    if (!Objects.equals(got, want)) throw new AssertionError(file + ": got " + got + ", want " + want);
  }

  public static void main(String[] args) throws Exception {
    CONF.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem"); // No .crc files.
    CONF.set("io.compression.codec.bzip2.library", "java-builtin");
    METADATA.set(new Text("a"), new Text(""));
    METADATA.set(new Text("b"), new Text("\u00e9"));
    var codecs = new CompressionCodecFactory(CONF);
    File[] files = new File(args[0]).listFiles();
    for (File ours : files) {
      File theirs = new File(args[1], ours.getName());
      String[] words = ours.getName().split("\\.");
      CompressionCodec codec = codecs.getCodecByName(words[0].replace("deflate", "default"));
      switch (words[1]) {
        case "txt" -> text(ours, theirs, codec, N);
        case "empty" -> text(ours, theirs, codec, 0);
        case "seq" -> sequence(ours, theirs, CompressionType.NONE, null, N);
        case "record" -> sequence(ours, theirs, CompressionType.RECORD, codec, 50);
        case "block" -> sequence(ours, theirs, CompressionType.BLOCK, codec, N);
        default -> map(ours, theirs, codec);
      }
    }
    try (var out = codecs.getCodecByName("bzip2").createOutputStream(new FileOutputStream(args[1] + "/bzip2.repeats.bz2"))) {
      out.write("the same old line\n".repeat(30000).getBytes());
    }
    System.out.println("read " + files.length);
  }

  static void text(File ours, File theirs, CompressionCodec codec, int n) throws IOException {
    try (var in = new BufferedReader(new InputStreamReader(codec.createInputStream(new FileInputStream(ours))));
        var out = codec.createOutputStream(new FileOutputStream(theirs))) {
      for (int i = 0; i < n; i++) {
        expect(in.readLine(), value(i), ours);
        out.write((value(i) + "\n").getBytes());
      }
      expect(in.readLine(), null, ours);
    }
  }

  static void sequence(File ours, File theirs, CompressionType type, CompressionCodec codec, int n) throws IOException {
    try (var in = new SequenceFile.Reader(CONF, SequenceFile.Reader.file(new Path(ours.toURI())));
        var out = SequenceFile.createWriter(CONF, SequenceFile.Writer.file(new Path(theirs.toURI())),
            SequenceFile.Writer.keyClass(LongWritable.class), SequenceFile.Writer.valueClass(Text.class),
            SequenceFile.Writer.compression(type, codec), SequenceFile.Writer.metadata(METADATA))) {
      expect(in.getCompressionType(), type, ours);
      expect(in.getMetadata(), METADATA, ours);
      var key = new LongWritable();
      var value = new Text();
      for (int i = 0; i < n; i++) {
        expect(in.next(key, value) + " " + key + " " + value, "true " + 2 * i + " " + value(i), ours);
        out.append(new LongWritable(2 * i), new Text(value(i)));
      }
      expect(in.next(key, value), false, ours);
    }
  }

  static void map(File ours, File theirs, CompressionCodec codec) throws IOException {
    var conf = new Configuration(CONF);
    conf.setInt("io.seqfile.compress.blocksize", 20000);
    try (var in = new MapFile.Reader(new Path(ours.toURI()), conf);
        var out = new MapFile.Writer(conf, new Path(theirs.toURI()), MapFile.Writer.keyClass(LongWritable.class),
            MapFile.Writer.valueClass(Text.class),
            MapFile.Writer.compression(codec == null ? CompressionType.NONE : CompressionType.BLOCK, codec))) {
      for (int i = 0; i < N; i++) out.append(new LongWritable(2 * i), new Text(value(i)));
      for (int i = N - 1; i >= 0; i -= 127) {
        expect(in.get(new LongWritable(2 * i), new Text()), new Text(value(i)), ours);
        expect(in.get(new LongWritable(2 * i + 1), new Text()), null, ours);
      }
    }
  }
}
