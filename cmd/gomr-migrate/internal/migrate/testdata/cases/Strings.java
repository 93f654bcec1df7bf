import java.util.*;
import java.util.regex.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;

class Splitting {
  public static void main(String[] args) {
    for (String s : new String[] {"", ",", "a,,b,,", " a  b ", "é|日.x", "a\u00a0b\u000bc", "\tA1b22"}) {
      for (String by : new String[] {",", "\\s+", "|", "\\|", ".", "", "\\W+", "(?=[A-Z])", "[,\\s]", "\\d*", "\\."}) {
        System.out.print(Arrays.toString(s.split(by)) + s.split(by, -1).length + Arrays.toString(s.split(by, 2)));
      }
      System.out.println(s.trim().length() + " " + new StringTokenizer(s, " ,").countTokens() + " " + s.compareTo("é|\uFFFD") + " " + s.hashCode() + s.toUpperCase()
          + s.replaceAll("[^a-z]", "_") + s.replace("", "-") + s.replace('a', '$') + s.indexOf('x') + new StringBuilder(s).reverse());
    }
    System.out.println(Arrays.toString("a😀b".split("")) + "a😀b".substring(0, 2) + "😀".compareTo("\uFFFD") + "a😀b".indexOf('b'));
    Matcher m = Pattern.compile("(\\w+)(?:=(\\d+))?").matcher("a=1 b");
    while (m.find()) System.out.println(m.group(1) + " " + m.group(2) + " " + m.start());
    StringBuilder b = new StringBuilder(), same = b;
    b.append(1).append('x').append(2.0f).append('a' + 1).append(new char[] {'y'}).append((String) null);
    same.setLength(b.length() - 1);
    System.out.println(b.insert(0, b.length()) + "" + new StringBuilder('a').append("z"));
  }
}

class Keys {
  static final int SHIFT = 7;

  public static void main(String[] args) {
    Text key = new Text();
    List<String> kept = new ArrayList<>();
    long n = -1;
    for (String s : new String[] {"", "/", "é/日/😀", "none", "a/b/"}) {
      String last = s.substring(s.lastIndexOf('/') + 1), rest = s.substring(s.indexOf("/") + 1);
      key.set(last + ":" + (n *= -997) / 3 + (byte) n + SHIFT + ('<' + rest) + n / 8.0 + Long.toString(n, 2));
      String joined = s.length() + rest;
      kept.add(key + " " + new Text(joined));
    }
    System.out.println(kept);
  }
}

class Writables {
  static void bump(IntWritable n) { n.set(n.get() + 1); }

  public static void main(String[] args) {
    Text word = new Text();
    List<Text> kept = new ArrayList<>();
    Map<Text, IntWritable> counts = new HashMap<>();
    for (String s : "b a b é".split(" ")) {
      word.set(s);
      kept.add(word);
      if (!counts.containsKey(word)) counts.put(new Text(word), new IntWritable());
      bump(counts.get(word));
    }
    System.out.println(kept + " " + counts + " " + word.equals("é") + " " + "é".equals(word) + " " + word.getLength() + " " + word.hashCode() + " " + word.compareTo(new Text("z")));
    for (String s : new String[] {"a", "a/b/", "/a", "/", "hdfs://n:1/a//b", "./x/../y"}) {
      Path p = new Path(s);
      System.out.println(p + " " + p.getName() + " [" + p.getParent() + "] " + new Path(p, "c") + " " + p.suffix("_t"));
    }
  }
}
