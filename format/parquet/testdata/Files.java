import java.io.File;
import java.util.*;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.*;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.example.*;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.*;

/** Checks each file in one folder with Parquet's reader, and writes its like into another. */
public class Files {
  static final int N = 3000;
  static final MessageType SCHEMA = MessageTypeParser.parseMessageType("""
      message tree {
        required int64 id;
        required binary name (STRING);
        optional double height;
        required group rings (LIST) { repeated group list { required int32 element; } }
        required int64 planted (TIMESTAMP(MILLIS, true));
      }""");

  /** The habits of Hive and Spark: everything is optional, and times are 96 bits. */
  static final MessageType HIVE = MessageTypeParser.parseMessageType("""
      message hive_schema {
        optional int32 id;
        optional group spark (LIST) { repeated group list { optional binary element (STRING); } }
        optional group hive (LIST) { repeated group bag { optional int32 array_element; } }
        optional group tags (MAP) { repeated group key_value { required binary key (STRING); optional int32 value; } }
        optional int96 planted;
        optional int32 day (DATE);
      }""");

  static Group tree(int i) {
    Group g = new SimpleGroup(SCHEMA).append("id", (long) i << 33).append("name", "\u00e9" + i % 50);
    if (i % 3 != 0) g.add("height", i / 4.0);
    Group rings = g.addGroup("rings");
    for (int n = 0; n <= i % 3; n++) rings.addGroup("list").add("element", i - n);
    return g.append("planted", 1000L * i);
  }

  static ExampleParquetWriter.Builder writer(String dir, String name, MessageType schema) {
    return ExampleParquetWriter.builder(new LocalOutputFile(new File(dir, name).toPath())).withType(schema);
  }

  public static void main(String[] args) throws Exception {
    File[] files = new File(args[0]).listFiles();
    for (File ours : files) {
      try (var in = ParquetReader.builder(new GroupReadSupport(), new Path(ours.toURI())).build()) {
        for (int i = 0; i < N; i++) {
          String got = in.read().toString();
          if (!got.equals(tree(i).toString())) throw new AssertionError(ours + ": got " + got + ", want " + tree(i));
        }
        if (in.read() != null) throw new AssertionError(ours);
      }
      var codec = CompressionCodecName.fromConf(ours.getName().replace(".parquet", ""));
      for (WriterVersion version : WriterVersion.values()) {
        try (var out = writer(args[1], version + "-" + ours.getName(), SCHEMA).withCompressionCodec(codec)
            .withWriterVersion(version).withRowGroupSize(20000L).withPageSize(2000).build()) {
          for (int i = 0; i < N; i++) out.write(tree(i));
        }
      }
    }
    try (var out = writer(args[2], "hive.parquet", HIVE).build()) {
      Group g = new SimpleGroup(HIVE).append("id", 7).append("planted", new NanoTime(2440589, 1500L)).append("day", 2);
      g.addGroup("spark").addGroup("list").add("element", "a");
      Group hive = g.addGroup("hive");
      hive.addGroup("bag").add("array_element", 1);
      hive.addGroup("bag").add("array_element", 2);
      g.addGroup("tags").addGroup("key_value").append("key", "k").append("value", 3);
      out.write(g);
      out.write(new SimpleGroup(HIVE));
    }
    System.out.println("read " + files.length);
  }
}
