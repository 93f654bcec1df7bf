import com.google.common.base.Preconditions;
import java.io.*;
import java.util.*;
import java.util.function.Supplier;

// A method that runs while its object is built sees the later fields as null, but the captured locals as set.
class HalfBuilt {
  abstract static class Base {
    final String tag;
    Base() { tag = describe(); }
    abstract String describe();
  }

  static class Sub extends Base {
    int size = 5;
    List<String> words = new ArrayList<>();
    String describe() { return size + " " + (words == null); }
  }

  static class Forward {
    String first = show();
    List<String> words = new ArrayList<>();
    String last = "z";
    String show() { return words + " " + last; }
  }

  static class Late {
    final String first, last;
    Late() {
      first = show();
      last = "z";
    }
    String show() { return "<" + last + ">"; }
  }

  public static void main(String[] args) {
    String[] parts = "a,b".split(",");
    Base captures = new Base() {
      String describe() { return parts[1]; }
    };
    System.out.println(captures.tag + " " + new Sub().tag + " " + new Forward().first + " " + new Late().first);
    System.out.println(new Sub().describe() + " " + new Forward().show() + " " + new Late().show());
  }
}

// A private member is not inherited, so its name means the outer class's.
class PrivateMembers {
  abstract static class Shape {
    private int height = 1000;
    private int width() { return 1; }
    int own() { return height + width(); }
    abstract int area();
  }

  int height = 20;
  int width() { return 3; }

  class Box extends Shape {
    int area() { return height * width(); }
  }

  void run() { System.out.println(new Box().area() + " " + new Box().own()); }

  public static void main(String[] args) { new PrivateMembers().run(); }
}

// The parts of a check's message are evaluated even if it passes.
class CheckMessages {
  static int calls;
  static int next() { return ++calls; }

  public static void main(String[] args) {
    for (String line : new String[] {"a,1,x", "a,1", "a,b,c"}) {
      String[] fields = line.split(",");
      try {
        Preconditions.checkArgument(fields.length > 0, "bad %s", fields[2]);
        System.out.print("one ");
        Preconditions.checkState(fields.length > 0, "bad " + Integer.parseInt(fields[1]));
        System.out.print("two ");
        Preconditions.checkNotNull(line, "no line %s", next());
        Objects.requireNonNull(line, "no line " + next());
        Preconditions.checkArgument(calls == 2, "call %s", next());
        System.out.println(calls);
      } catch (RuntimeException e) {
        System.out.println("failed");
      }
    }
  }
}

class ListOfLambdas {
  public static void main(String[] args) {
    List<Supplier<String>> makers = new ArrayList<>();
    for (String word : "a b".split(" ")) makers.add(() -> word + "!");
    for (Supplier<String> maker : makers) System.out.println(maker.get());
  }
}

class OddProperties {
  public static void main(String[] args) throws IOException {
    for (String text : new String[] {"a=C:\\" + "users", "\\\n#b=1", "\\\n\na=1", " \\\n \\\na", "\\\n", "a=\\\n#1"}) {
      Properties p = new Properties();
      try {
        p.load(new StringReader(text));
        System.out.println(p.size() + " " + p.getProperty("a") + " " + p.getProperty(""));
      } catch (IllegalArgumentException e) {
        System.out.println("malformed");
      }
    }
  }
}
