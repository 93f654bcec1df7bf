import java.io.*;
import java.util.*;

class Dispatch {
  abstract static class Shape implements Comparable<Shape> {
    static int made;
    final int id = ++made;
    String label = describe();

    abstract double area();
    String describe() { return "shape"; }
    public int compareTo(Shape o) { return Double.compare(area(), o.area()); }
    public String toString() { return label + id + describe(); }
  }

  static class Square extends Shape {
    int side = 2;
    double area() { return side * side; }
    String describe() { return "square" + side; }
  }

  static class Dot extends Shape {
    double area() { return 0; }
  }

  static String show(Object o) { return "object"; }
  static String show(long n) { return "long"; }
  static String show(Integer n) { return "box"; }
  static String show(Shape s) { return "shape"; }

  public static void main(String[] args) {
    List<Shape> all = new ArrayList<>(List.of(new Square(), new Dot()));
    Collections.sort(all);
    Object first = all.get(0);
    System.out.println(all + show(1) + show('c') + show(first) + show(all.get(0)) + show(1.0) + show(Integer.valueOf(1)));
  }
}

class Throwing {
  static class Bad extends RuntimeException {
    Bad(String why) { super(why); }
  }

  enum Kind { A, B }

  static int steps;

  static int attempt(int n) throws IOException {
    try {
      steps++;
      switch (n) {
        case 0: return 1 / n;
        case 1: throw new Bad("one");
        case 2: throw new IOException("two");
        case 3: return "ab".charAt(n);
        case 4: return new ArrayList<Integer>().get(n);
        case 5: return Kind.valueOf("C").ordinal();
        case 6: return List.of(1).subList(0, n).size();
        case 7: return (Integer) new Object[] {"s", 1}[0];
        case 8: return new StringTokenizer("").nextToken().length();
        default: return steps;
      }
    } catch (Bad | ArithmeticException e) {
      return -1;
    } catch (ArrayIndexOutOfBoundsException e) {
      return -2;
    } catch (IllegalArgumentException e) {
      System.out.println(e.getMessage());
      return -3;
    } finally {
      steps += 10;
    }
  }

  public static void main(String[] args) {
    for (int n = 0; n < 10; n++) {
      try {
        System.out.println(attempt(n));
      } catch (IOException e) {
        System.out.println("io");
        continue;
      } catch (RuntimeException e) {
        System.out.println(e.getClass().getSimpleName());
      }
      steps++;
    }
  }
}

class Initializers {
  static class Late {
    static int seen = count;
    static { count += 100; }
  }

  static int count = 1;

  public static void main(String[] args) {
    count++; // marked: initializer
    System.out.println(count);
    System.out.println(Late.seen + " " + count);
  }
}

class OwnKeys {
  static class Pair {
    int a;
    String b;

    Pair(int a, String b) {
      this.a = a;
      this.b = b;
    }

    public int hashCode() { return Objects.hash(a, b); }

    public boolean equals(Object o) {
      if (this == o) return true;
      if (o == null || getClass() != o.getClass()) return false;
      Pair p = (Pair) o;
      return a == p.a && Objects.equals(b, p.b);
    }

    public String toString() { return a + b; }
  }

  static class Overloaded {
    int a;
    public boolean equals(Overloaded o) { return a == o.a; }
  }

  public static void main(String[] args) {
    Set<Pair> set = new HashSet<>();
    Pair reused = new Pair(0, "r");
    for (int i = 0; i < 6; i++) {
      set.add(new Pair(i % 3, "x"));
      reused.a = i % 2;
      set.add(reused);
    }
    Object other = "1x";
    System.out.println(set + " " + reused.equals(other) + " " + reused.equals(null));
    List<Overloaded> list = new ArrayList<>();
    list.add(new Overloaded());
    System.out.println(list.contains(new Overloaded()) + " " + list.get(0).equals(new Overloaded()));
  }
}

// A method that is called through an interface may be variadic, or return a function.
class Signatures {
  interface Rule {
    int total(int... values);
    Comparator<String> order();
  }

  static class Sum implements Rule {
    public int total(int... values) {
      int sum = 0;
      for (int v : values) sum += v;
      return sum;
    }
    public Comparator<String> order() { return (a, b) -> a.compareTo(b); }
  }

  static class Count implements Rule {
    public int total(int... values) { return values.length; }
    public Comparator<String> order() { return (a, b) -> b.compareTo(a); }
  }

  public static void main(String[] args) {
    for (Rule rule : new Rule[] {new Sum(), new Count()}) {
      List<String> words = new ArrayList<>(Arrays.asList("b", "c", "a"));
      words.sort(rule.order());
      System.out.println(rule.total(3, 4, 5) + " " + words);
    }
  }
}
