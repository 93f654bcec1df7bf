import java.util.*;

class NullLocal {
  public static void main(String[] args) {
    String kind = null;
    if (args.length > 5) kind = "many";
    System.out.println("before");
    System.out.println(kind.length());
  }
}

class NullField {
  static class Row {
    private String name;
    private Integer size;
    void setName(String name) { this.name = name; }
    int weight() { return name.length(); }
  }

  static int weigh(Row row) {
    try {
      return row.weight();
    } catch (NullPointerException e) {
      return -1;
    }
  }

  public static void main(String[] args) {
    Row named = new Row(), blank = new Row();
    named.setName("abc");
    System.out.println(weigh(named) + " " + weigh(blank) + " " + blank.name + " " + blank.size);
    int size = blank.size;
    System.out.println(size);
  }
}

class NullContainers {
  static Map<String, Integer> table;
  static List<String> list;
  static String[] parts;
  static Set<String> set;

  public static void main(String[] args) {
    if (args.length > 5) {
      table = new HashMap<>();
      list = new ArrayList<>();
      parts = args;
      set = new HashSet<>();
    }
    for (int i = 0; i < 7; i++) {
      try {
        System.out.println(probe(i));
      } catch (NullPointerException e) {
        System.out.println("null " + i);
      }
    }
  }

  static String probe(int i) {
    switch (i) {
      case 0: return "" + table.containsKey("a");
      case 1: return "" + list.size();
      case 2: return "" + parts.length;
      case 3: for (String p : parts) return p; return "none";
      case 4: list.add("x"); return "added";
      case 5: return "" + set.contains("a");
      default: return parts[0];
    }
  }
}

class NullElements {
  public static void main(String[] args) {
    String[] slots = new String[3];
    slots[0] = "a";
    System.out.println(String.join("|", slots) + Arrays.toString(slots) + Arrays.toString(Arrays.copyOf("x,y".split(","), 3)));
    Integer[] boxes = new Integer[2];
    boxes[0] = 1;
    int sum = 0;
    for (Integer box : boxes) sum += box;
    System.out.println(sum);
  }
}

class EmptyIsNotNull {
  static String[] pick(int n) {
    if (n == 0) return null;
    if (n == 1) return new String[] {};
    if (n == 2) return new ArrayList<String>().toArray(new String[0]);
    if (n == 3) return ",".split(",");
    String[] none = {};
    return none;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 5; i++) System.out.println(pick(i) == null);
    int[] empty = {};
    List<String> list = new ArrayList<>();
    System.out.println((empty == null) + " " + (list == null));
    System.out.println(Arrays.toString(List.of("a").toArray(new String[2])));
  }
}

class NullInMaps {
  public static void main(String[] args) {
    Map<String, String> map = new HashMap<>();
    map.put("a", null);
    map.put(null, "b");
    System.out.println(map.containsKey("a") + " " + map.get("a") + " " + map.get(null) + " " + map.getOrDefault("a", "d") + " " + map);
    Map<String, List<Integer>> lists = new HashMap<>();
    List<Integer> found = lists.get("x");
    System.out.println(found + " " + "x".equals(map.get("zz")) + " " + String.valueOf(map.get("zz")));
    Map<String, Integer> counts = new TreeMap<>();
    counts.put("b", counts.get("b") + 1);
  }
}
