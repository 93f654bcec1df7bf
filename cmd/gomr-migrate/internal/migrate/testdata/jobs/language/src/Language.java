import java.io.*;
import java.math.*;
import java.util.*;
import java.util.stream.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;

public class Language {
  interface Shape { double area(); }
  static abstract class Base implements Shape {
    String label;
    Base(String label) { this.label = label; }
    public String toString() { return label + "=" + area(); }
  }
  static class Square extends Base {
    final int side;
    Square(int side) { super("square"); this.side = side; }
    public double area() { return side * side; }
  }
  static class Disc extends Base {
    Disc() { super(null); }
    public double area() { return Math.PI / 3; }
    public String toString() { return "(" + super.toString() + ")"; }
  }
  enum Unit {
    ONE(1), TEN(10);
    final int size;
    Unit(int size) { this.size = size; }
    int of(int n) { return n * size; }
  }
  static class Odd extends RuntimeException { Odd(String why) { super(why); } }
  static class Box<T extends Comparable<T>> {
    private T best;
    void offer(T v) { if (best == null || v.compareTo(best) > 0) best = v; }
  }
  static class Point {
    int x; String tag;
    Point(int x, String tag) { this.x = x; this.tag = tag; }
    @Override public boolean equals(Object o) {
      if (this == o) return true;
      if (o == null || getClass() != o.getClass()) return false;
      Point p = (Point) o;
      return x == p.x && Objects.equals(tag, p.tag);
    }
    @Override public int hashCode() { return Objects.hash(x, tag); }
    @Override public String toString() { return x + tag; }
  }

  public static class Probe extends Mapper<LongWritable, Text, Text, Text> {
    private static final double THIRD = 1.0 / 3;
    private final Text out = new Text();
    private final Map<String, List<Integer>> seen = new TreeMap<>();
    private final Map<Point, Integer> points = new HashMap<>();
    private final Box<String> box = new Box<>();
    private int calls;
    private Context context;

    int bump() { return ++calls; }
    void say(String what, Object v) throws IOException, InterruptedException { context.write(new Text(what), new Text(String.valueOf(v))); }
    static void grow(List<Integer> list) { list.add(list.size()); }
    static int guarded(String s, StringBuilder log) {
      for (int i = 0; ; i++) {
        try {
          if (i == 0) continue;
          int n = Integer.parseInt(s);
          if (n % 2 != 0) throw new Odd("odd " + n);
          return 10 / (n + 2);
        } catch (Odd | ArithmeticException e) {
          log.append(e.getMessage());
          break;
        } catch (IllegalArgumentException e) {
          return -1;
        } finally {
          log.append('f').append(i);
        }
      }
      return 0;
    }

    @Override protected void map(LongWritable key, Text value, Context context) throws IOException, InterruptedException {
      this.context = context;
      String[] f = value.toString().split(" ", -1);
      StringBuilder log = new StringBuilder();
      say("try", guarded(f[1], log) + " " + log);
      int n;
      try { n = Integer.parseInt(f[1]); } catch (NumberFormatException e) { return; }
      int i = 0;
      int[] a = new int[4];
      a[i++] = i++ + calls + bump() + calls;
      a[i] += i-- > 1 && bump() > 2 ? 5 : -5;
      say("order", Arrays.toString(a) + i);
      byte b = (byte) (n + 200); char c = 'a'; c += n; short s = (short) n; s >>>= 1; long big = n * 3 + 1L;
      say("numbers", b + " " + (int) c + " " + s + " " + big + " " + (n >>> 28) + (1 << n) + " " + n / 0.0 + " " + (int) (n * 1e9) + " " + n % 2.5f
          + " " + (0.1 + 0.2) + " " + n * THIRD + " " + (Integer.MAX_VALUE + 1) + " " + Math.log10(Math.abs(n) * 1000.0) + " " + (0xFFFFFFFF & n));
      if (!f[2].isEmpty()) {
        String back = "";
        for (char ch : f[2].toCharArray()) back += ch;
        say("text", f[2].substring(0, 1).toUpperCase() + f[2].substring(1) + f[2].charAt(0) + back + f[2].length());
      }
      List<Integer> list = seen.get(f[0]);
      if (list == null) seen.put(f[0], list = new ArrayList<>());
      list.add(n);
      List<Integer> alias = list, copy = new ArrayList<>(list);
      grow(alias);
      copy.remove(0);
      say("lists", seen + " " + copy);
      for (Iterator<Integer> it = list.iterator(); it.hasNext(); ) if (it.next() == 1) it.remove();
      points.merge(new Point(n % 2, f[0]), 1, Integer::sum);
      box.offer(f[2]);
      Shape[] shapes = {new Square(n), new Disc()};
      for (Shape shape : shapes) if (shape instanceof Square) say("side", ((Square) shape).side + " " + shape); else say("shape", shape.toString());
      Unit unit = n > 0 ? Unit.valueOf("TEN") : Unit.values()[0];
      switch (unit) { case ONE: say("enum", unit.of(n)); case TEN: say("enum", unit + ":" + unit.ordinal()); }
      String[] slots = new String[2];
      slots[n & 1] = f[0];
      Integer missing = points.get(new Point(9, "z"));
      String unset = null;
      if (n > 5) unset = "set";
      say("null", slots[0] + slots[1] + missing + unset);
      Text held = out;
      out.set(f[0]);
      context.write(held, new Text(new BigDecimal(n / 8.0).setScale(2, RoundingMode.HALF_UP) + String.format("%5s|%03d", f[2], n)));
    }

    @Override protected void cleanup(Context context) throws IOException, InterruptedException {
      say("points", points + box.best);
      List<Map.Entry<String, List<Integer>>> entries = new ArrayList<>(seen.entrySet());
      Collections.sort(entries, (x, y) -> y.getValue().size() - x.getValue().size());
      say("stream", entries.stream().filter(e -> !e.getValue().isEmpty()).map(e -> e.getKey() + e.getValue().get(0)).collect(Collectors.joining("/")));
      PriorityQueue<Point> queue = new PriorityQueue<>(Comparator.comparingInt((Point p) -> p.x).reversed().thenComparing(p -> p.tag));
      queue.addAll(points.keySet());
      do { say("queue", queue.poll()); } while (!queue.isEmpty());
    }
  }

  public static void main(String... args) throws Exception {
    Job job = Job.getInstance(new Configuration());
    job.setMapperClass(Probe.class);
    job.setNumReduceTasks(0);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
