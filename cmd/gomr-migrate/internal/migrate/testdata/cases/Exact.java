import java.io.*;
import java.net.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
import org.apache.hadoop.io.*;

class OrderOfExceptions {
  static int calls;
  static int next() { return ++calls; }
  static int add(int a, int b) { return a + b; }

  public static void main(String[] args) {
    String[] f = {"x"};
    int[] none = new int[args.length];
    try {
      System.out.println(f[1] + Integer.parseInt(f[0]));
    } catch (NumberFormatException e) {
      System.out.println("number");
    } catch (ArrayIndexOutOfBoundsException e) {
      System.out.println("index");
    }
    try {
      add(none[0], next());
    } catch (RuntimeException e) {
      System.out.println(calls);
    }
    try {
      calls = Integer.parseInt(new HashMap<String, String>().get("k"));
    } catch (NumberFormatException e) {
      System.out.println("null is no number");
    }
  }
}

class WritablesHeldAsObjects {
  static class Counts extends ArrayWritable {
    Counts() { super(IntWritable.class); }
  }

  public static void main(String[] args) {
    IntWritable one = new IntWritable(1);
    Counts counts = new Counts();
    counts.set(new Writable[] {one, one, new IntWritable(5)});
    one.set(2);
    ((IntWritable) counts.get()[2]).set(6);
    System.out.println(Arrays.toString(counts.toStrings()));

    MapWritable stripe = new MapWritable();
    stripe.put(new Text("a"), one);
    for (Map.Entry<Writable, Writable> e : stripe.entrySet()) {
      IntWritable n = (IntWritable) e.getValue();
      n.set(n.get() * 10);
    }
    MapWritable copy = new MapWritable(stripe);
    ((IntWritable) copy.get(new Text("a"))).set(7);
    System.out.println(one + " " + stripe.get(new Text("a")) + " " + copy.get(new Text("a")));

    List<Object> mixed = new ArrayList<>(Arrays.asList("s", 1.5, one));
    ((IntWritable) mixed.get(2)).set(3);
    System.out.println(mixed + " " + one);
  }
}

class OverloadsByStaticType {
  interface Shape {}
  static class Base implements Shape {}
  static class Middle extends Base {}
  static class Leaf extends Middle implements Shape {}
  static class Box<T> {
    T item;
    Box(T item) { this.item = item; }
    String show() { return name(item); }
  }
  static String name(Object o) { return "object"; }
  static String name(String s) { return "string"; }
  static String name(Collection<?> c) { return "collection"; }
  static String name(List<?> c) { return "list"; }
  static String kind(Shape s) { return "shape"; }
  static String kind(Base b) { return "base"; }
  static Collection<String> all() { return new ArrayList<>(); }

  public static void main(String[] args) {
    List<Object> objects = new ArrayList<>();
    objects.add("s");
    Object[] array = {"s"};
    Box<String> box = new Box<>("s");
    System.out.println(name(objects.get(0)) + name(array[0]) + name(all()) + box.show() + name(box.item) + kind(new Leaf()));
    for (Object o : objects) System.out.println(name(o));
    objects.forEach(o -> System.out.println(name(o)));
  }
}

class ElementTypes {
  public static void main(String[] args) {
    int n = args.length + 3;
    List<Number> numbers = Arrays.asList(n, n / 2.0, 5L);
    System.out.println(numbers + " " + List.of('a', n) + Stream.of(1, 2.5f).map(String::valueOf).collect(Collectors.toList()));
    System.out.println(DoubleStream.of(1, 2).sum() + " " + LongStream.rangeClosed(1, n).map(v -> v << 31).sum());
    System.out.println(IntStream.of(Integer.MAX_VALUE, 1).average().getAsDouble() + " " + IntStream.range(0, n).sum());
    List<Integer> list = new ArrayList<>(List.of(2, 1, 0));
    IntStream.of(0).forEach(i -> list.remove(i));
    Stream.of(0).forEach(i -> list.remove(i));
    System.out.println(list);
    Map<Character, List<String>> byInitial =
        Stream.of("bb", "a", "b").collect(Collectors.groupingBy(s -> s.charAt(0), TreeMap::new, Collectors.toList()));
    Map<String, Long> counts = Stream.of("q", "a", "q").collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    System.out.println(byInitial + " " + counts);
    counts.entrySet().stream().sorted(Map.Entry.<String, Long>comparingByValue().reversed()).limit(1)
        .forEach(e -> System.out.println(e.getKey()));
  }
}

class ListsChangedInLoops {
  public static void main(String[] args) {
    for (String unwanted : new String[] {"a", "b", "c"}) {
      List<String> list = new ArrayList<>(List.of("a", "b", "c"));
      try {
        for (String s : list) {
          if (s.equals(unwanted)) list.remove(s);
        }
      } catch (ConcurrentModificationException e) {
        System.out.print("threw ");
      }
      System.out.println(list);
    }
  }
}

class NullsAtTheLibrary {
  static class Row {
    String name;
    Integer size;
    String label() { return "row"; }
  }

  public static void main(String[] args) {
    String[] f = "a,b".split(",");
    f[1] = args.length > 0 ? "x" : null;
    System.out.println((f[1] == null) + " " + String.join("+", f) + Arrays.asList(f).contains(""));
    Row row = new Row(), none = args.length > 0 ? row : null;
    for (int i = 0; i < 4; i++) {
      try {
        switch (i) {
          case 0 -> System.out.println(new Text(row.name));
          case 1 -> System.out.println("a".startsWith(row.name));
          case 2 -> System.out.println(none.label());
          default -> System.out.println(row.size + 1);
        }
      } catch (NullPointerException e) {
        System.out.println("null " + i);
      }
    }
  }
}

class HalvesOfPairs {
  public static void main(String[] args) {
    String s = "a\ud83d\ude00b", joined = "";
    for (int i = 0; i < s.length(); i++) joined += s.charAt(i);
    String head = s.substring(0, 2), tail = s.substring(2);
    System.out.println(joined.equals(s) + " " + (head + tail).equals(s) + s.startsWith(head) + s.endsWith(tail) + head);
    System.out.println(String.join("", s.split("")).equals(s) + " " + s.replace("", "-") + String.format("%.2s", s));
    System.out.println(s.substring(0, s.indexOf("b") - 1) + new Text(new StringBuilder(s).deleteCharAt(1).toString()));
  }
}

class Records {
  record Pair<A, B>(A first, B second) {}
  record Range(int from, double to, String name) implements Comparable<Range> {
    Range {
      if (from < 0) from = 0;
    }
    public int compareTo(Range o) { return Integer.compare(from, o.from); }
  }

  public static void main(String[] args) {
    Range r = new Range(-1, 2, null);
    Set<Range> set = new HashSet<>(List.of(r, new Range(0, 2, null), new Range(7, 0, "x")));
    System.out.println(r + " " + r.hashCode() + set + Collections.max(set).name() + new Pair<>("a", 1).second());
    Object o = args.length == 0 ? r : "s";
    if (!(o instanceof Range range)) return;
    long size = switch (range.from()) {
      case 0 -> 1;
      case 1 -> {
        yield 5000000000L;
      }
      default -> throw new IllegalStateException();
    };
    System.out.println(size);
  }
}

class Uris {
  public static void main(String[] args) {
    String[] all = {"", "a b", "http://", "http:", ":a", "//h", "http://h:1/p?q#f", "http://h_x/p", "a:b", "1a:b", "a/b:c",
        "http://[::1]:2/", "http://[x]/", "/%zz", "/%41\u00e9", "http://u:p@1.2.3.4", "http://1.2.3.400/", "?q=[1]", "/[1]",
        "#a#b", "file:///a", "file:/a|b", "http://a.b.1c/", "http://h:x/", "http://?q", "a://b@c@d/", "/\u00a0"};
    for (String s : all) {
      try {
        URI u = new URI(s);
        System.out.println(s + " " + u.getScheme() + " " + u.getHost() + " " + u.getPort() + " " + u.getPath() + " " + u.getQuery());
      } catch (URISyntaxException e) {
        System.out.println(s + " is bad");
      }
    }
  }
}

class ReadOnlyCaught {
  public static void main(String[] args) {
    List<String> list = Arrays.asList(args);
    try {
      list.add("x"); // marked: cannot change
    } catch (RuntimeException e) {
      System.out.println("fixed");
    }
  }
}

class RefusedUncaught {
  public static void main(String[] args) {
    List.of(args).add("x"); // marked: cannot change
    System.out.println(StrictMath.log(args.length)); // marked: last bit
    try {
      System.out.println(new Text(args[0]).charAt(0)); // marked: earlier records
      new Text().set(args[0].getBytes(), 1, args.length); // marked: half set
    } catch (RuntimeException e) {
      System.out.println("range");
    }
  }
}

class CallOnNull {
  String kind() { return "kind"; }

  public static void main(String[] args) {
    CallOnNull none = args.length > 5 ? new CallOnNull() : null;
    System.out.println(none.kind());
  }
}

class NullInQueue {
  public static void main(String[] args) {
    Deque<String> queue = new ArrayDeque<>();
    queue.add(new HashMap<String, String>().get("a"));
    System.out.println(queue);
  }
}

class NegativeRoom {
  public static void main(String[] args) {
    System.out.println(new ArrayList<String>(args.length - 5));
  }
}

class PartsOfArrays {
  public static void main(String[] args) {
    byte[] bytes = "a\u00e9bc".getBytes();
    Text text = new Text("before"), unread = new Text();
    String unused = new StringBuilder("ab").reverse().toString();
    unread.set("a".substring(args.length));
    text.set(bytes, 1, 3);
    for (int i = -1; i < text.getLength(); i++) System.out.print(text.charAt(i) + " ");
    BytesWritable part = new BytesWritable(bytes, 2), copy = new BytesWritable();
    copy.set(bytes, 3, 2);
    System.out.println(text.charAt(9) + " " + text + " " + part + " " + copy);
  }
}

class FailsHalfWay {
  public static void main(String[] args) {
    List<String> array = new ArrayList<>(Arrays.asList("c", "bb", "d", "a", null)), linked = new LinkedList<>(array);
    for (int step = 0; step < 4; step++) {
      try {
        if (step == 0) array.removeIf(s -> s.length() > 1);
        if (step == 1) linked.removeIf(s -> s.length() > 1);
        if (step == 2) Collections.sort(array);
        if (step == 3) linked.sort(Comparator.naturalOrder());
      } catch (NullPointerException e) {
        System.out.println(array + " " + linked);
      }
    }
    try {
      System.out.println(new TreeMap<String, String>().headMap("b").tailMap("c"));
    } catch (IllegalArgumentException e) {
      System.out.println("outside");
    }
  }
}

class OperandsFirst {
  int count;
  List<String> names = new ArrayList<>();

  public static void main(String[] args) {
    String none = args.length > 5 ? "" : null;
    String[] slots = new String[1];
    List<String> empty = new ArrayList<>();
    Integer box = args.length > 5 ? Integer.valueOf(1) : null;
    OperandsFirst nobody = args.length > 5 ? new OperandsFirst() : null;
    IntWritable[] cells = {new IntWritable()};
    int n = 0;
    for (int step = 0; step < 10; step++) {
      try {
        if (step == 9) System.out.println("".substring(step).replace(slots[step], "a".trim()));
        if (step == 8) slots[step] = slots[step];
        if (step == 4) cells[step].set(nobody.count);
        if (step == 5) System.out.println(box + n++);
        if (step == 6) System.out.println(Math.max(box, n++));
        if (step == 7) nobody.names.add(slots[step]);
        if (step == 3) System.out.println(none + slots[step] + "".charAt(step));
        if (step == 0) System.out.println("a".replace(none, "b".substring(2)));
        if (step == 1) System.out.println(empty.indexOf(slots[step]));
        if (step == 2) System.out.println(none.equals(slots[step]));
      } catch (RuntimeException e) {
        System.out.println(e.getClass().getSimpleName() + " " + n);
      }
    }
  }
}

class UnknownExceptionCaught {
  public static void main(String[] args) {
    try { // marked: when Java throws
      System.out.println(String.format(args[0]));
    } catch (MissingFormatArgumentException e) {
      System.out.println("missing");
    }
  }
}
