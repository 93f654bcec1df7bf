import java.io.File;
import java.nio.ByteBuffer;
import java.util.*;
import org.apache.avro.Schema;
import org.apache.avro.file.*;
import org.apache.avro.generic.*;

/** Checks each file in one folder with Avro's reader, and writes its like into another. */
public class Files {
  static final int N = 3000;
  static final Schema SCHEMA = new Schema.Parser().parse("""
      {"type": "record", "name": "tree", "fields": [
        {"name": "id", "type": "long"},
        {"name": "name", "type": "string"},
        {"name": "height", "type": ["null", "double"], "default": null},
        {"name": "rings", "type": {"type": "array", "items": "int"}},
        {"name": "tags", "type": {"type": "map", "values": "boolean"}},
        {"name": "seed", "type": "bytes"},
        {"name": "planted", "type": {"type": "long", "logicalType": "timestamp-millis"}}]}""");

  static GenericRecord tree(int i) {
    return new GenericRecordBuilder(SCHEMA).set("id", (long) i << 33).set("name", "\u00e9" + i)
        .set("height", i % 3 == 0 ? null : i / 4.0).set("rings", List.of(i, -i)).set("tags", Map.of("old", i % 2 == 0))
        .set("seed", ByteBuffer.wrap(new byte[] {(byte) i})).set("planted", 1000L * i).build();
  }

  public static void main(String[] args) throws Exception {
    File[] files = new File(args[0]).listFiles();
    for (File ours : files) {
      String codec = ours.getName().replace(".avro", "");
      try (var in = new DataFileReader<GenericRecord>(ours, new GenericDatumReader<>());
          var out = new DataFileWriter<GenericRecord>(new GenericDatumWriter<>())) {
        out.setCodec(CodecFactory.fromString(codec)).setSyncInterval(4000).create(SCHEMA, new File(args[1], ours.getName()));
        for (int i = 0; i < N; i++) {
          String got = in.next().toString();
          if (!got.equals(tree(i).toString())) throw new AssertionError(ours + ": got " + got + ", want " + tree(i));
          out.append(tree(i));
        }
        if (in.hasNext() || !codec.equals(Objects.requireNonNullElse(in.getMetaString("avro.codec"), "null"))) throw new AssertionError(ours);
      }
    }
    System.out.println("read " + files.length);
  }
}
