import java.io.*;
import java.util.*;
import org.apache.hadoop.conf.Configuration;

/** What cannot keep its meaning. */
class Unknown {
  public static void main(String[] args) throws Exception {
    if (args[0] == "x") return; // marked: equals is probably meant
    args[0].split("\\p{InGreek}"); // marked: InGreek
    new java.text.DecimalFormat("0.0E0"); // marked: exponent
    Class.forName(args[0]); // marked: Class.forName(String) has no translation
    System.out.println(String.format("%tY", 1L)); // marked: %t
    System.out.println(new String(args[0].getBytes("EUC-KR"))); // marked: getBytes
    Set.of("a", "b").forEach(s -> System.out.println(s)); // marked: order
    new Configuration().addResource("mine.xml"); // marked: not in the tree
    Map<String, Integer> counts = new TreeMap<>();
    counts.put("a", null);
    counts.putIfAbsent("a", 3); // marked: may be null
    Integer a = args.length, b = args.length;
    System.out.println(a == b); // marked: same
    System.out.println(Arrays.asList(new int[] {5}).contains(5)); // marked: one element
  }
}

class ChangedViews {
  static TreeMap<Integer, String> ranks = new TreeMap<>();
  static SortedMap<Integer, String> low;

  static void fill() { ranks.put(1, "a"); }
  static void drop(Map<Integer, String> map) { map.clear(); }
  static List<String> head(List<String> list) {
    return list.subList(0, 1); // marked: view
  }

  public static void main(String[] args) {
    List<String> list = new ArrayList<>(List.of("a", "b"));
    list.subList(0, 1).clear(); // marked: view
    low = ranks.headMap(5); // marked: view
    drop(ranks.tailMap(3)); // marked: view
    Map<Integer, String> backwards = ranks.descendingMap(); // marked: view
    fill();
    head(list).add("c");
    ranks.headMap(2).keySet().remove(1); // marked: view
    System.out.println(backwards + " " + low);
  }
}

class Generated {
  @interface Data {}

  @Data
  static class Point { int x; }

  public static void main(String[] args) {
    System.out.println(new Point()); // marked: delombok
  }
}

class MessagesOfTheJvm {
  public static void main(String[] args) {
    Map<String, Integer> errors = new TreeMap<>();
    try {
      System.out.println(args[args.length].length());
    } catch (RuntimeException e) {
      errors.put(e.getMessage(), 1); // marked: message
      errors.put("bad: " + e, 1); // marked: message
    }
  }
}

// A mark here hides its own cause from the next pass.
class Seesaw {
  public static void main(String[] args) {
    org.apache.hadoop.io.MapWritable map = new org.apache.hadoop.io.MapWritable();
    map.put(new org.apache.hadoop.io.Text("a"), new org.apache.hadoop.io.IntWritable(1));
    int total = map.values().stream().map(w -> ((org.apache.hadoop.io.IntWritable) w).get()).reduce(0, (x, y) -> x + y); // marked: cannot tell
    System.out.println(total);
  }
}

class ComparatorWithoutCompare {
  abstract static class Order implements Comparator<String> {}

  static class ByLength extends Order {
    public int compare(String a, String b) { return a.length() - b.length(); }
  }

  public static void main(String[] args) {
    Order order = new ByLength();
    Arrays.sort(args, order); // marked: no compare of its own
  }
}

// What split gives is no list, and equals none.
class SplitIsNoList {
  public static void main(String[] args) {
    Iterable<String> parts = com.google.common.base.Splitter.on(",").split("a,b");
    System.out.println(parts.equals(Arrays.asList("a", "b"))); // marked: equals of a Iterable
  }
}
