import java.io.*;
import java.util.*;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.*;
import com.fasterxml.jackson.databind.node.*;
import com.google.common.base.Preconditions;
import com.google.common.collect.*;
import com.google.gson.*;
import org.apache.commons.cli.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.util.bloom.*;
import org.apache.hadoop.util.hash.Hash;

class CommandLines {
  @SuppressWarnings("static-access")
  static Options options() {
    Options options = new Options();
    options.addOption("v", "verbose").addOption("n", true, null).addOption(null, "output", true, "where");
    options.addOption(OptionBuilder.withArgName("path").hasArg().withDescription("what").withLongOpt("in").create("i"));
    options.addOption(OptionBuilder.withLongOpt("outer").hasOptionalArg().isRequired(false).create());
    options.addOption(OptionBuilder.withDescription("all").withArgName("x").hasArg(false).hasArgs().create('m'));
    OptionBuilder.hasArg().hasArgs(2);
    options.addOption(OptionBuilder.create("D"));
    options.addOption(Option.builder().longOpt("Xmx").hasArg().desc("heap").argName("size").required(false).build());
    options.addOption(Option.builder("pair").hasArg(true).hasArgs().numberOfArgs(2).build());
    Option rest = new Option("r", "rest");
    rest.setArgs(Option.UNLIMITED_VALUES);
    rest.setArgName("file");
    return options.addOption(rest);
  }

  static String parse(CommandLineParser parser, Options options, String[] args) {
    try {
      CommandLine line = args.length % 2 == 0 ? parser.parse(options, args) : parser.parse(options, args, false);
      String text = Arrays.toString(line.getArgs()) + line.getOptionValue("n", line.getOptionValue("--in"));
      for (String name : "v n output i outer m D Xmx pair r".split(" ")) {
        if (line.hasOption(name)) text += " " + name + Arrays.toString(line.getOptionValues(name));
      }
      return text + " " + line.getOptionValue('n', "1");
    } catch (UnrecognizedOptionException e) {
      System.out.print(e.getMessage());
    } catch (ParseException e) {
      System.out.print(e);
    }
    return "";
  }

  public static void main(String[] unused) {
    String[] words = ("-v -n 3 -4 a \"q\" - -- --output --out --outp --output=o=p --outer -i --in -in -in=j -n=5 -n6 -vn7 "
        + "-vx -x --x -m -D -Dk=v -Dk -Xmx9m -Xmx -pair -r -v=1 --n -outp b c d").split(" ");
    CommandLineParser[] parsers = {new BasicParser(), new GnuParser(), new PosixParser(), new DefaultParser()};
    Random random = new Random(1);
    for (int i = 0; i < 160; i++) {
      String[] args = new String[1 + random.nextInt(3)];
      for (int j = 0; j < args.length; j++) args[j] = words[j == 0 ? i % words.length : random.nextInt(words.length)];
      System.out.print(String.join(" ", args));
      for (CommandLineParser parser : parsers) {
        System.out.print(" | ");
        System.out.print(parse(parser, options(), args));
      }
      System.out.println();
    }

    Option a = new Option("a", true, "first");
    a.setRequired(true);
    Options needed = new Options().addOption(a).addRequiredOption("b", "bee", false, "second");
    needed.addOption(OptionBuilder.isRequired().isRequired().create("c")).addOption(Option.builder("d").required().build());
    needed.addOption(new Option(null, "e", true, "fifth"));
    for (String line : new String[] {"-c", "-a 1 -b -c", "-a 1 --bee -c -d"}) {
      System.out.println(parse(new DefaultParser(), needed, line.split(" ")));
    }
    HelpFormatter help = new HelpFormatter();
    help.setWidth(120);
    help.printHelp("job", options());
    help.printHelp("job", needed, false);
    help.printHelp("job", "Head", needed, null);
    help.printHelp("job", "", needed, "Foot", false);
  }
}

class Json {
  static final String[] TEXTS = {
    "", " ", "0", "-0", "01", "1.", "-", "1e999", "-2.50", "1 2", "1,", "4294967297", "18446744073709551617", "true", "truex",
    "false]", "TRUE", "null", "null x", "NaN", "\"\"", "\" +12 \"", "\"1e2\"", "\"-7\"", "\"3000000000\"", "\" true\"",
    "\"false\"", "\"a\\u00e9\\n\\/\\u001f\\u2028\\ud83d\\ude00\\ud83d\"", "\"\\x\"", "\"\\u12\"", "\"a\tb\"", "\"open", "'a\\''",
    "[]", "[7]", "[1,]", "[,1;2]", "[1 2]", "[[\"x\"]]", "[1,{\"a\":null}]", "{}", "{\"a\":1,}", "{\"a\"}", "{a:b}",
    "{'a'=>1;b=2}", "{\"a\":{\"b/c\":[5,6]},\"z\":1.0,\"a\":{\"b/c\":[7,8]}}", "{\"a\":[1]} // end", "/* c */ {\"a\":\"s\"}",
    "{\"a\":null} x", "\ufeff1",
  };

  static String jackson(String text) {
    ObjectMapper mapper = new ObjectMapper();
    JsonNode n;
    try {
      n = mapper.readTree(text);
      text = mapper.writeValueAsString(n.path(0).isMissingNode() ? mapper.readTree("0") : n.get(0));
    } catch (JsonProcessingException e) {
      return "refused";
    }
    text += " " + n + " " + n.asText() + " " + n.asText("none") + " " + n.asText(null) + " " + n.textValue();
    text += " " + n.asInt() + " " + n.asInt(9) + " " + n.intValue() + " " + n.asLong() + " " + n.asLong(9) + " " + n.longValue();
    text += " " + n.asDouble() + " " + n.asDouble(9) + " " + n.doubleValue() + " " + n.size() + " " + n.get("a") + " ";
    boolean[] tests = {n.asBoolean(), n.asBoolean(true), n.booleanValue(), n.has("a"), n.hasNonNull("a"), n.isEmpty(), n.isNull(),
      n.isBoolean(), n.isNumber(), n.isIntegralNumber(), n.isTextual(), n.isArray(), n.isObject()};
    for (boolean test : tests) text += test ? "y" : "n";
    text += " " + n.at("/a/b~1c/1") + n.path("z").path("y");
    for (JsonNode item : n) text += " " + item;
    for (Iterator<String> names = n.fieldNames(); names.hasNext(); ) text += " " + names.next();
    if (n.fields().hasNext()) text += " " + n.fields().next().getValue() + n.elements().next();
    try {
      text += " " + (ObjectNode) n.get("a") + ((ArrayNode) n).size();
    } catch (ClassCastException e) {
      text += " cast";
    }
    return text;
  }

  static String ask(JsonElement e, int question) {
    switch (question) {
      case 0: return e + " " + e.isJsonNull() + e.isJsonPrimitive() + e.isJsonArray() + e.isJsonObject();
      case 1: return e.getAsString() + " " + e.getAsBoolean();
      case 2: return "" + e.getAsInt();
      case 3: return "" + e.getAsLong();
      case 4: return "" + e.getAsDouble();
      case 5: return "" + e.getAsJsonPrimitive().isNumber() + ((JsonPrimitive) e).isString();
      case 6: return e.getAsJsonArray().size() + " " + ((JsonArray) e).get(0);
      case 7: return ((JsonObject) e).size() + " " + e.getAsJsonObject().has("a") + e.getAsJsonObject().get("a").getAsInt();
      case 8: return "" + e.getAsJsonObject().getAsJsonObject("a");
      case 9: return "" + e.getAsJsonObject().getAsJsonPrimitive("a");
    }
    String text = "";
    for (String name : e.getAsJsonObject().keySet()) text += name;
    for (Map.Entry<String, JsonElement> member : e.getAsJsonObject().entrySet()) text += member.getValue();
    for (JsonElement item : e.getAsJsonObject().getAsJsonArray("a")) text += item;
    return text;
  }

  static String gson(String text) {
    JsonElement e;
    try {
      e = text.length() % 2 == 0 ? JsonParser.parseString(text) : new JsonParser().parse(text);
    } catch (JsonParseException refusal) {
      return "refused";
    }
    String answers = "";
    for (int question = 0; question <= 10; question++) {
      try {
        answers += ask(e, question) + "; ";
      } catch (RuntimeException failure) {
        answers += failure.getClass().getSimpleName().substring(0, 8) + "; ";
      }
    }
    return answers;
  }

  public static void main(String[] args) {
    for (String text : TEXTS) System.out.println(text + "\n  " + jackson(text) + "\n  " + gson(text));
  }
}

class Blooms {
  static class Holder implements Writable {
    BloomFilter filter = new BloomFilter();
    public void write(DataOutput out) throws IOException { filter.write(out); }
    public void readFields(DataInput in) throws IOException { filter.readFields(in); }
  }

  public static void main(String[] args) throws IOException {
    String text = "\u00e9t\u00e9 and a long tail of l\u00e8tters";
    for (int hash : new int[] {Hash.JENKINS_HASH, Hash.MURMUR_HASH}) {
      BloomFilter all = new BloomFilter(301, 3, hash);
      for (int n = 1; n < text.length(); n += 2) {
        BloomFilter one = new BloomFilter(301, 3, hash);
        one.add(new Key(text.substring(0, n).getBytes()));
        all.or(one);
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      all.write(new DataOutputStream(bytes));
      Holder holder = new Holder();
      holder.filter.readFields(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())));
      Holder copy = WritableUtils.clone(holder, new org.apache.hadoop.conf.Configuration());
      System.out.println(Arrays.toString(bytes.toByteArray()));
      for (int n = text.length(); n >= 0; n--) {
        try {
          System.out.print(copy.filter.membershipTest(new Key(text.substring(0, n).getBytes())) ? "y" : "n");
        } catch (IllegalArgumentException e) {
          System.out.println(" empty");
        }
      }
    }
  }
}

class Helpers {
  static final org.apache.log4j.Logger LOG = org.apache.log4j.Logger.getLogger(Helpers.class);

  public static void main(String[] args) {
    LOG.setLevel(org.apache.log4j.Level.INFO);
    LOG.debug("unseen");
    LOG.error("not on standard output");
    LOG.log(org.apache.log4j.Level.WARN, "nor this");
    System.out.println(LOG.isDebugEnabled() + " " + LOG.isInfoEnabled());

    List<String> list = ImmutableList.of("b", "a");
    Set<String> set = ImmutableSet.of("z", "a", "z", "m");
    Map<String, Integer> map = ImmutableMap.of("z", 1, "a", 2, "m", 3);
    System.out.println(list + " " + ImmutableList.copyOf(set) + " " + map + ImmutableMap.of(1, "a") + ImmutableMap.of(2, 1, 1, 2));
    for (String text : new String[] {null, "", "a", "ab"}) {
      try {
        Preconditions.checkArgument(!Preconditions.checkNotNull(text).isEmpty(), "empty");
        Preconditions.checkState(text.length() > 1);
        System.out.println(text);
      } catch (RuntimeException e) {
        System.out.println(e.getClass().getName());
      }
    }
  }
}

class MoreContainers {
  static int size(Set<String> set) { return set.size(); }

  public static void main(String[] args) {
    org.apache.log4j.BasicConfigurator.configure();
    Map<String, Integer> hashed = Maps.newHashMap(), linked = Maps.newLinkedHashMap(), sorted = Maps.newTreeMap();
    Set<String> set = Sets.newHashSet(), inOrder = Sets.newLinkedHashSet(), tree = Sets.newTreeSet();
    ArrayList<String> words = new ArrayList<>();
    words.ensureCapacity(9);
    Collections.addAll(words, "q", "bb", "a", "", "q", "ccc", "d");
    words.trimToSize();
    for (String word : words) {
      hashed.compute(word, (k, n) -> n == null ? 1 : n + 1);
      linked.put(word, word.length());
      sorted.put(word, 0);
      set.add(word);
      inOrder.add(word);
      tree.add(word);
    }
    System.out.println("" + hashed + linked + sorted + set + inOrder + tree + set.iterator().next());
    Set<String> few = Sets.newHashSet("a", "b"), fixed = Set.of("a"), none = Collections.emptySet();
    Map<String, String> nothing = Collections.emptyMap();
    Deque<String> deque = new ArrayDeque<>(words);
    System.out.println(few.contains("b") + " " + fixed.contains("b") + none.size() + nothing.size() + deque.getLast()
        + Collections.unmodifiableList(words) + words.stream().flatMap(w -> Arrays.stream(w.split(""))).toList());

    List<Map.Entry<String, Integer>> entries = new ArrayList<>(linked.entrySet());
    entries.sort(Map.Entry.comparingByKey());
    System.out.print(entries);
    entries.sort(Map.Entry.comparingByKey(Comparator.reverseOrder()));
    entries.sort(Map.Entry.comparingByValue(Comparator.naturalOrder()));
    System.out.println(entries);
    words.sort(Comparator.comparingDouble((String w) -> w.length() / 2).thenComparingInt(w -> -w.hashCode()));
    System.out.print(words);
    words.sort(Comparator.comparingLong((String w) -> w.length()).thenComparingLong(w -> 0).thenComparingDouble(w -> w.hashCode()));
    System.out.println(words);

    System.out.println(linked.keySet().isEmpty() + " " + linked.keySet().contains("q") + size(linked.keySet())
        + linked.values().size() + linked.entrySet().size() + linked.entrySet().isEmpty());
    linked.keySet().removeIf(String::isEmpty);
    linked.values().removeIf(n -> n == 3);
    linked.entrySet().removeIf(e -> e.getKey().equals("d"));
    hashed.keySet().removeAll(List.of("q"));
    hashed.keySet().retainAll(List.of("q", "a"));
    sorted.keySet().clear();
    System.out.println("" + linked + hashed + sorted);

    Text text = new Text("\u00e9");
    BytesWritable bytes = new BytesWritable(new byte[] {-1});
    WritableComparator.define(Text.class, new Text.Comparator());
    System.out.println(new String(text.getBytes(), 0, text.getLength()) + bytes.getBytes()[bytes.getLength() - 1]
        + java.util.regex.Pattern.compile("b").matcher(new StringBuilder("ab")).find()
        + java.time.LocalDate.of(2024, 2, 29).format(java.time.format.DateTimeFormatter.ofPattern("d MMM", Locale.US)));
  }
}

class FoundAtRandom {
  public static void main(String[] args) {
    List<String> linked = new LinkedList<>(List.of("a", "b")), indexed = new ArrayList<>(List.of("a", "b"));
    for (String item : linked) if (item.equals("b")) linked.remove(item);
    try {
      for (String item : indexed) if (item.equals("b")) indexed.remove(item);
    } catch (ConcurrentModificationException e) {
      System.out.print("changed ");
    }
    Integer box = args.length > 0 ? 1 : null;
    try {
      try {
        System.out.print(box + Double.parseDouble("x"));
      } catch (NumberFormatException e) {
        System.out.print("no number ");
      }
    } catch (NullPointerException e) {
      System.out.print("null ");
    }
    Object half = 0 < args.length ? (Object) 1 : (Object) "\ud83d\ude00".charAt(0);
    System.out.println(linked + " " + half);
  }
}

class EnumBodies {
  interface Named { String label(); }

  enum Op implements Named {
    PLUS("+") {
      @Override int apply(int a, int b) { return a + b; }
      @Override public String toString() { return "add"; }
      public String label() { return "sum " + sign; }
    },
    MINUS("-") {
      int apply(int x, int y) { return x - y; }
      void log(List<String> to) { to.add("own"); }
      public String label() { return "difference"; }
    },
    ;
    final String sign;
    Op(String sign) { this.sign = sign; }
    abstract int apply(int a, int b);
    void log(List<String> to) { to.add("usual " + this); }
  }

  static int calls;
  static EnumBodies counted() { calls++; return null; }
  static int twice(int n) { return 2 * n; }

  public static void main(String[] args) {
    List<String> log = new ArrayList<>();
    for (Op op : Op.values()) {
      op.log(log);
      System.out.println(op + " " + op.name() + " " + op.apply(7, 2) + " " + op.label() + " " + op.compareTo(Op.MINUS));
    }
    System.out.println(log + " " + counted().twice(4) + " " + calls);
    for (int i = 0, j = 9; i < j; i++, j--) System.out.print(i + "" + j + " ");
    for (int i = 0, j = 9; i < j; i++, j -= 2) {
      if (i == 1) continue;
      System.out.print(i + "" + j + " ");
    }
    int n = 0;
    do {
      if (n == 1) continue;
      System.out.print(n);
    } while (n++ < (calls > 0 ? 3 : 5));
    System.out.println();
  }
}
