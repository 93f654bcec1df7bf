import java.util.*;
import java.util.stream.*;

class ReadViews {
  public static void main(String[] args) {
    TreeMap<Integer, String> top = new TreeMap<>();
    for (int i = 0; i < 9; i++) {
      top.put(i * 7 % 10, "v" + i);
      if (top.size() > 4) top.remove(top.firstKey());
    }
    for (String s : top.descendingMap().values()) System.out.println(s);
    NavigableMap<Integer, String> down = top.descendingMap();
    for (Map.Entry<Integer, String> e : down.entrySet()) System.out.println(e + " " + e.getKey());
    List<Integer> keys = new ArrayList<>(top.headMap(9).keySet());
    Collections.reverse(keys.subList(0, 2));
    keys = keys.subList(0, 2);
    keys.add(4);
    System.out.println(keys + " " + top.tailMap(7).size() + String.join("+", List.of("a", "b", "c").subList(1, 3)));
    Map.Entry<Integer, String> first = top.firstEntry();
    top.put(first.getKey(), "changed");
    System.out.println(first.getValue());
  }
}

class SharedLists {
  static void prune(Iterator<Integer> it) {
    while (it.hasNext()) if (it.next() % 2 == 0) it.remove();
  }

  static void grow(List<Integer> list) { list.add(list.size()); }

  public static void main(String[] args) {
    List<Integer> a = new ArrayList<>(Arrays.asList(1, 2, 3, 4)), b = a;
    prune(a.iterator());
    grow(b);
    a.remove(0);
    b.remove(Integer.valueOf(2));
    System.out.println(a + " " + b);
    for (Integer n : a) {
      if (n == 3) {
        a.remove(n);
        break;
      }
    }
    Map<String, List<Integer>> groups = new HashMap<>();
    List<Integer> row = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      row.add(i);
      groups.put("k" + i, row);
      groups.computeIfAbsent("own", k -> new ArrayList<>()).add(i);
    }
    groups.get("own").add(9);
    for (List<Integer> list : groups.values()) list.add(-1);
    System.out.println(groups);
    List<List<String>> rows = new ArrayList<>();
    rows.add(new ArrayList<>());
    rows.get(0).add("x");
    for (List<String> r : rows) r.add("y");
    List<List<String>> copy = new ArrayList<>(rows);
    copy.get(0).clear();
    System.out.println(rows + " " + a);
    String[] array = {"b", "a"};
    List<String> backed = Arrays.asList(array);
    Collections.sort(backed);
    System.out.println(array[0]);
  }
}

class LiveKeys {
  static int drop(Collection<String> keys) {
    keys.remove("a");
    return keys.size();
  }

  public static void main(String[] args) {
    Map<String, Integer> map = new HashMap<>();
    Set<String> keys = map.keySet();
    Collection<Integer> values = map.values();
    map.put("a", 1);
    map.put("b", 2);
    System.out.println(keys + " " + values + " " + drop(keys) + map);
    for (Map.Entry<String, Integer> e : map.entrySet()) e.setValue(e.getValue() * 10);
    System.out.println(map);
  }
}

class LostChanges {
  static void drop(Collection<String> keys) { keys.remove("a"); }

  public static void main(String[] args) {
    Map<String, Integer> map = new HashMap<>();
    map.put("a", 1);
    map.values().remove(1); // marked: copy it first
    drop(new ArrayList<>(List.of("a")));
    drop(map.keySet()); // marked: copy it first
  }
}

class Orders {
  enum Level { LOW, HIGH }

  public static void main(String[] args) {
    Set<String> words = new HashSet<>(Arrays.asList("zebra straße ÉCOLE 日本 😀 Aa BB a b c d e f g h i j".split(" ")));
    Map<Double, Character> doubles = new HashMap<>();
    Map<Long, Boolean> longs = new HashMap<>(3);
    Map<Character, Integer> letters = new HashMap<>();
    for (int i = 0; i < 20; i++) {
      doubles.put(i * 0.3, (char) ('a' + i));
      longs.put(i * 0x123456789L, i % 2 == 0);
      letters.merge("mississippi river".charAt(i % 17), 1, Integer::sum);
    }
    System.out.println(words + "\n" + doubles + "\n" + longs + "\n" + letters + "\n" + new TreeSet<>(words));
    List<Map.Entry<Character, Integer>> entries = new ArrayList<>(letters.entrySet());
    entries.sort((x, y) -> y.getValue() - x.getValue());
    PriorityQueue<Integer> heap = new PriorityQueue<>(Collections.reverseOrder());
    for (int i = 0; i < 9; i++) heap.add(i * 5 % 7);
    heap.poll();
    System.out.println(entries + " " + heap);
    Set<List<Integer>> pairs = new HashSet<>();
    for (int i = 0; i < 6; i++) pairs.add(Arrays.asList(i % 3, 7));
    Hashtable<String, Integer> old = new Hashtable<>();
    for (String w : words) old.put(w, w.length());
    System.out.println(pairs + " " + old);
    Stack<Integer> stack = new Stack<>();
    Deque<Integer> deque = new ArrayDeque<>();
    LinkedList<Integer> linked = new LinkedList<>();
    for (int i = 0; i < 3; i++) {
      stack.push(i);
      deque.push(i);
      linked.push(i);
    }
    System.out.println(stack + " " + deque + " " + linked + stack.pop() + deque.pop() + linked.pop() + stack.peek() + linked.peek());
    System.out.println(words.stream().filter(w -> w.length() > 1).map(String::toUpperCase).sorted().collect(Collectors.joining(",")));
    System.out.println(Stream.of(2000000000, 2000000000).mapToInt(x -> x).sum() + " " + IntStream.of(3, 4).average().getAsDouble());
  }
}
