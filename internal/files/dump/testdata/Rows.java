import java.nio.file.Path;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.*;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.*;

/** Writes Parquet rows with each kind of value, list and map. */
public class Rows {
  static final MessageType SCHEMA = MessageTypeParser.parseMessageType("""
      message m {
        optional group leaves {
          required boolean yes;
          required int32 unsigned (UINT_32);
          required float small;
          required double nan;
          required binary text (STRING);
          required binary bytes;
          required int64 cents (DECIMAL(10,2));
          required fixed_len_byte_array(2) debt (DECIMAL(4,3));
          required int32 day (DATE);
          required int32 clock (TIME(MILLIS,true));
          required int64 at (TIMESTAMP(MICROS,true));
          required int64 local (TIMESTAMP(MILLIS,false));
          required int96 hive;
        }
        optional group grid (LIST) { repeated group list { optional group element (LIST) { repeated group bag { optional int32 array_element; } } } }
        optional group old (LIST) { repeated int32 array; }
        repeated group bare { required int32 a; optional int32 b; }
        optional group tags (MAP) { repeated group key_value { required binary key (STRING); optional int32 value; } }
        optional group ids (MAP) { repeated group key_value { required int32 key; required int32 value; } }
      }""");

  public static void main(String[] args) throws Exception {
    Group g = new SimpleGroup(SCHEMA);
    g.addGroup("leaves").append("yes", true).append("unsigned", -1).append("small", 0.1f).append("nan", Double.NaN)
        .append("text", "\u00e9\"\n").append("bytes", Binary.fromConstantByteArray(new byte[] {0, -1})).append("cents", 12345L)
        .append("debt", Binary.fromConstantByteArray(new byte[] {-1, -5})).append("day", -1).append("clock", 61001)
        .append("at", 253402214400000001L).append("local", 1000L).append("hive", new NanoTime(2440589, 1500L));
    Group grid = g.addGroup("grid");
    Group first = grid.addGroup("list").addGroup("element");
    first.addGroup("bag").add("array_element", 1);
    first.addGroup("bag");
    grid.addGroup("list");
    grid.addGroup("list").addGroup("element");
    g.addGroup("old").append("array", 2).append("array", 3);
    g.addGroup("bare").append("a", 4);
    g.addGroup("bare").append("a", 5).append("b", 6);
    Group tags = g.addGroup("tags");
    tags.addGroup("key_value").append("key", "k").append("value", 7);
    tags.addGroup("key_value").append("key", "l");
    g.addGroup("ids").addGroup("key_value").append("key", 8).append("value", 9);
    try (var out = ExampleParquetWriter.builder(new LocalOutputFile(Path.of(args[0]))).withType(SCHEMA).withRowGroupSize(1L).build()) {
      for (int i = 0; i < 150; i++) {
        out.write(g);
        out.write(new SimpleGroup(SCHEMA));
      }
    }
  }
}
