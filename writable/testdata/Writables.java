import java.io.*;
import java.util.*;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.lib.join.TupleWritable;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Describes Writables, one a line: kind, bytes, hash, text, and the sign of compareTo with the one
 * before. First come those on stdin, as "kind bytes", then seeded ones of its own.
 */
@SuppressWarnings({"rawtypes", "unchecked", "deprecation"})
public class Writables {
  public static class Ints extends ArrayWritable {
    public Ints() { super(IntWritable.class); }
  }

  public static class Grid extends TwoDArrayWritable {
    public Grid() { super(Text.class); }
  }

  public static class Either extends GenericWritable {
    @Override protected Class[] getTypes() { return new Class[] {Text.class, IntWritable.class}; }
  }

  /** Each of DataOutput's and WritableUtils' ways to write a string. */
  public static class Strings implements Writable {
    String s;
    @Override public void write(DataOutput out) throws IOException {
      out.writeUTF(s);
      WritableUtils.writeString(out, s);
      Text.writeString(out, s);
    }
    @Override public void readFields(DataInput in) throws IOException {
      s = in.readUTF();
      if (!s.equals(WritableUtils.readString(in)) || !s.equals(Text.readString(in))) throw new IOException("unequal");
    }
    @Override public String toString() { return s; }
  }

  static final Configuration CONF = new Configuration();
  static final HexFormat HEX = HexFormat.of();
  static final Random RANDOM = new Random(1);
  static final String[] SCALARS = ("Text BytesWritable BooleanWritable ByteWritable ShortWritable IntWritable LongWritable "
      + "VIntWritable VLongWritable FloatWritable DoubleWritable MD5Hash NullWritable UTF8").split(" ");
  static final String[] OTHERS = ("MapWritable SortedMapWritable ObjectWritable ArrayPrimitiveWritable EnumSetWritable "
      + "Ints Grid Either Strings Tuple").split(" ");
  static Writable previous;

  public static void main(String[] args) throws Exception {
    for (String line : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
      String[] words = line.split(" ", -1);
      Writable w = blank(words[0]);
      var in = new DataInputStream(new ByteArrayInputStream(HEX.parseHex(words[1])));
      w.readFields(in);
      if (in.available() > 0) throw new IOException("bytes left over in " + line);
      describe(words[0], w);
    }
    for (String[] kinds : List.of(SCALARS, OTHERS)) {
      for (String kind : kinds) {
        for (int i = 0; i < 300; i++) describe(kind, make(kind));
      }
    }
  }

  static void describe(String kind, Writable w) throws IOException {
    var out = new ByteArrayOutputStream();
    w.write(new DataOutputStream(out));
    boolean ordered = w instanceof Comparable && previous != null && previous.getClass() == w.getClass();
    System.out.println(String.join(" ", kind, HEX.formatHex(out.toByteArray()), "" + w.hashCode(),
        HEX.formatHex(w.toString().getBytes("UTF-8")), ordered ? "" + Integer.signum(((Comparable) w).compareTo(previous)) : "-"));
    previous = w;
  }

  static Writable blank(String kind) throws Exception {
    Class type = switch (kind) {
      case "Ints" -> Ints.class;
      case "Grid" -> Grid.class;
      case "Either" -> Either.class;
      case "Strings" -> Strings.class;
      case "Tuple" -> TupleWritable.class;
      default -> Class.forName("org.apache.hadoop.io." + kind);
    };
    return (Writable) ReflectionUtils.newInstance(type, CONF);
  }

  static String text() {
    int[] points = {0, 1, 'a', 'b', ' ', 0x7f, 0xe9, 0x7ff, 0x800, 0xff5e, 0x1f600};
    var s = new StringBuilder();
    for (int n = RANDOM.nextInt(20) == 0 ? 200 : RANDOM.nextInt(4); n > 0; n--) s.appendCodePoint(points[RANDOM.nextInt(points.length)]);
    return s.toString();
  }

  static Writable scalar() throws Exception {
    return make(SCALARS[RANDOM.nextInt(SCALARS.length)]);
  }

  static Writable make(String kind) throws Exception {
    long n = RANDOM.nextLong() >> RANDOM.nextInt(64);
    int size = RANDOM.nextInt(5);
    switch (kind) {
      case "Text": return new Text(text());
      case "BytesWritable": return new BytesWritable(text().getBytes("UTF-16LE"));
      case "BooleanWritable": return new BooleanWritable(n < 0);
      case "ByteWritable": return new ByteWritable((byte) n);
      case "ShortWritable": return new ShortWritable((short) n);
      case "IntWritable": return new IntWritable((int) n);
      case "LongWritable": return new LongWritable(n);
      case "VIntWritable": return new VIntWritable((int) n);
      case "VLongWritable": return new VLongWritable(n);
      case "FloatWritable": return new FloatWritable(Float.intBitsToFloat(RANDOM.nextInt()));
      case "DoubleWritable": return new DoubleWritable(Double.longBitsToDouble(RANDOM.nextLong()));
      case "MD5Hash": return MD5Hash.digest(text());
      case "NullWritable": return NullWritable.get();
      case "UTF8": return new UTF8(text());
      case "MapWritable": {
        var map = new MapWritable();
        for (int i = RANDOM.nextInt(30); i > 0; i--) map.put(scalar(), RANDOM.nextInt(60) == 0 ? make(kind) : scalar());
        return map;
      }
      case "SortedMapWritable": {
        var map = new SortedMapWritable();
        for (int i = 0; i < size; i++) map.put((WritableComparable) make("Text"), scalar());
        return map;
      }
      case "ObjectWritable": {
        Writable w = scalar();
        ObjectWritable[] all = {
          new ObjectWritable(text()), new ObjectWritable(int.class, (int) n), new ObjectWritable(char.class, 'x'),
          new ObjectWritable(double.class, n / 8.0), new ObjectWritable(boolean.class, n < 0), new ObjectWritable(long.class, n),
          new ObjectWritable(String.class, null), new ObjectWritable(TimeUnit.class, TimeUnit.DAYS), new ObjectWritable(w),
          new ObjectWritable(Writable.class, w), new ObjectWritable(new int[size]), new ObjectWritable(new String[] {text(), null})};
        return all[RANDOM.nextInt(all.length)];
      }
      case "ArrayPrimitiveWritable": {
        Object[] all = {RANDOM.ints(size).toArray(), RANDOM.longs(size).toArray(), RANDOM.doubles(size).toArray(),
          text().toCharArray(), text().getBytes("UTF-8"), new boolean[] {true, false}, new short[] {(short) n}, new float[] {n}};
        return new ArrayPrimitiveWritable(all[RANDOM.nextInt(all.length)]);
      }
      case "EnumSetWritable": {
        var set = EnumSet.noneOf(TimeUnit.class);
        for (int i = 0; i < size; i++) set.add(TimeUnit.values()[RANDOM.nextInt(7)]);
        return new EnumSetWritable(set, TimeUnit.class);
      }
      case "Ints": {
        var ints = new Ints();
        ints.set(RANDOM.ints(size).mapToObj(IntWritable::new).toArray(Writable[]::new));
        return ints;
      }
      case "Grid": {
        var grid = new Grid();
        grid.set(RANDOM.ints(size, 0, 3).mapToObj(m -> RANDOM.ints(m).mapToObj(i -> new Text(text())).toArray(Writable[]::new)).toArray(Writable[][]::new));
        return grid;
      }
      case "Either": {
        var either = new Either();
        either.set(make(n < 0 ? "Text" : "IntWritable"));
        return either;
      }
      case "Strings": {
        var strings = new Strings();
        strings.s = text();
        return strings;
      }
      default: {
        Writable[] values = new Writable[size];
        for (int i = 0; i < size; i++) values[i] = scalar();
        var tuple = new TupleWritable(values);
        var fill = TupleWritable.class.getDeclaredMethod("setWritten", int.class);
        fill.setAccessible(true);
        for (int i = 0; i < size; i++) if (RANDOM.nextBoolean()) fill.invoke(tuple, i);
        return tuple;
      }
    }
  }
}
