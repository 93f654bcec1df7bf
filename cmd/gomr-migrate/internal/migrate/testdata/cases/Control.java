import java.io.*;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.*;

class Evaluation {
  static int count;
  static int[] cells = {0, 0, 0};
  static StringBuilder trace = new StringBuilder();

  static int next() { return ++count; }
  static String mark(String s) {
    trace.append(s);
    return s;
  }
  static void bump(int[] a) { a[0]++; }
  static int bumped(int[] a) { return ++a[0]; }
  static int shrink(List<Integer> list) { return list.remove(0); }

  public static void main(String[] args) {
    count += next();
    System.out.println(count + next() * count + " " + count + next());
    cells[count % 3] = next();
    int[] local = {1};
    System.out.println(local[0] + bumped(local) + local[0] + Arrays.toString(cells));
    List<Integer> list = new ArrayList<>(List.of(5, 6, 7));
    System.out.println(list.size() + " " + shrink(list) + " " + list.size() + list.get(0) + list.remove(0) + list.get(0));
    System.out.println(trace + mark("a") + trace + (count > 0 ? mark("b") : mark("c")) + trace.length());
    Map<String, Integer> map = new HashMap<>();
    map.put("k", map.size());
    System.out.println(map.get("k") + " " + map.put("k", 4) + " " + map.get("k") + " " + map.remove("k") + map.size());
    String seen = "";
    outer:
    for (int i = 0; i < 4; i++) {
      int j = 0;
      do {
        switch (i + j) {
          case 1: seen += "one";
          default: seen += "-";
          case 2: continue;
          case 4: continue outer;
          case 5: break outer;
        }
      } while (++j < 3);
      seen += i;
    }
    for (int i = 0, n = 0; i < list.size(); i++, n += 2) if (n < 4) list.add(n);
    System.out.println(seen + list);
    int unused = 1 / list.size();
    Integer.parseInt("x" + unused);
  }
}

class SharedObjects {
  static class Box {
    Text label = new Text("a");
    List<String> items = new ArrayList<>();
    Text getLabel() { return label; }
    List<String> getItems() { return items; }
  }

  static void fill(Map<String, List<String>> index, String key) {
    List<String> list = index.get(key);
    if (list == null) index.put(key, list = new ArrayList<>());
    list.add(key + list.size());
  }

  public static void main(String[] args) {
    Box box = new Box();
    Text before = box.getLabel();
    box.getLabel().set("b");
    box.getItems().add("x");
    List<String> items = box.getItems();
    box.items = new ArrayList<>(items);
    items.add("y");
    System.out.println(before + " " + items + box.items);
    Map<String, List<String>> index = new TreeMap<>();
    fill(index, "a");
    fill(index, "a");
    IntWritable one = new IntWritable(1);
    IntWritable[] pair = {one, one};
    pair[0].set(5);
    int[][] grid = new int[2][];
    grid[0] = grid[1] = new int[1];
    grid[0][0] = 3;
    System.out.println(index + " " + pair[1] + one + grid[1][0]);
    MapWritable stripe = new MapWritable();
    stripe.put(new Text("n"), new IntWritable(1));
    System.out.println(stripe.get(new Text("n")) + " " + stripe.get(new Text("m")));
  }
}

class Settings {
  public static void main(String[] args) {
    Configuration c = new Configuration();
    c.set("n", " 0x10 ");
    c.set("list", "a, b,,c");
    c.set("yes", " TRUE");
    c.setFloat("f", 0.1f);
    c.setStrings("none");
    System.out.println(c.getInt("n", 1) + " " + Arrays.toString(c.getStrings("list")) + Arrays.toString(c.getTrimmedStrings("list")) + c.getBoolean("yes", false)
        + c.getDouble("f", 0) + " " + c.get("missing") + (c.getStrings("missing") == null) + c.get("missing", "d") + c.get("none"));
    System.out.println(c.getTrimmedStrings("missing") == null);
    System.out.println(Arrays.toString(c.getStrings("missing")) + c.getStringCollection("missing"));
    c.set("copy", c.get("missing"));
  }
}

class Files {
  public static void main(String[] args) throws IOException {
    try (PrintWriter out = new PrintWriter(new FileWriter("t.txt"))) {
      out.print("a\r\nb\rc\n\n");
      out.print(1.0f);
    }
    BufferedReader in = new BufferedReader(new FileReader("t.txt"));
    String line = null;
    while ((line = in.readLine()) != null) System.out.println("[" + line + "]");
    System.out.println(line + " " + new File("none").length() + " " + new File("t.txt").getParent() + " " + new File("a//b/").getPath());
    try {
      new FileReader("none");
    } catch (FileNotFoundException e) {
      System.out.println("missing");
    }
  }
}
