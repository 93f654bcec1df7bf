import java.net.*;
import java.nio.charset.*;
import java.security.MessageDigest;
import java.text.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.stream.*;
import java.util.zip.CRC32;

class Pipelines {
  static Stream<String> of(String text) { return Arrays.stream(text.split(",")).filter(w -> !w.isEmpty()); }

  public static void main(String[] args) {
    for (String text : new String[] {"", "b,a,ccc,b,dd"}) {
      List<String> seen = new ArrayList<>();
      System.out.println(of(text).allMatch(w -> w.length() < 3) + " " + of(text).noneMatch(w -> w.equals("a"))
          + of(text).sequential().distinct().skip(1).count() + of(text).peek(seen::add).findFirst().orElse(null) + seen);
      System.out.println(of(text).takeWhile(w -> w.length() < 2).reduce("", String::concat)
          + of(text).reduce((a, b) -> b + a).orElseGet(() -> "none") + of(text).iterator().hasNext());
      of(text).forEach(System.out::print);
      of(text).findAny().ifPresent(w -> System.out.print("!" + w));
      System.out.println(of(text).collect(Collectors.counting()) + of(text).collect(Collectors.joining())
          + of(text).collect(Collectors.joining(",", "[", "]")) + of(text).collect(Collectors.summingInt(String::length))
          + of(text).collect(Collectors.summingLong(w -> Long.MAX_VALUE)) + of(text).collect(Collectors.toSet()));
      System.out.println("" + of(text).collect(Collectors.toCollection(LinkedHashSet::new))
          + of(text).collect(Collectors.toCollection(TreeSet::new)) + of(text).collect(Collectors.groupingBy(String::length)));
      System.out.println("" + of(text).collect(Collectors.groupingBy(w -> w, TreeMap::new, Collectors.counting()))
          + of(text).collect(Collectors.groupingBy(w -> w, Collectors.summingInt(String::length)))
          + of(text).collect(Collectors.groupingBy(w -> w, Collectors.summingLong(w -> 1L << 40))));
      System.out.println("" + of(text).distinct().collect(Collectors.toMap(w -> w, String::length))
          + of(text).collect(Collectors.toMap(w -> w, w -> 1, Integer::sum))
          + of(text).collect(Collectors.toMap(w -> w, w -> w, String::concat, LinkedHashMap::new))
          + of(text).collect(Collectors.toMap(w -> w, w -> w, String::concat, TreeMap::new)));
      System.out.println(text.chars().max().orElse(-1) + " " + text.codePoints().min().orElse(-1) + " "
          + text.chars().findFirst().orElse(-1) + Arrays.toString(text.chars().toArray()) + text.chars().boxed().toList());
      System.out.println(of(text).mapToLong(String::length).max().orElse(-1) + " "
          + text.chars().asLongStream().min().orElse(-1) + " " + LongStream.range(0, text.length()).findFirst().orElse(-1)
          + LongStream.of(1, -1).boxed().toList() + IntStream.rangeClosed(1, text.length()).mapToObj(i -> "#" + i).toList());
      System.out.println(of(text).mapToDouble(String::length).max().orElse(-1) + " "
          + text.chars().asDoubleStream().min().orElse(-1) + " " + text.chars().asDoubleStream().findFirst().orElse(-1)
          + DoubleStream.of(-0.0).boxed().toList() + StreamSupport.stream(seen.spliterator(), false).count());
    }
  }
}

class Containers {
  enum Size { SMALL, LARGE }

  static String drain(Iterator<String> items) {
    String text = "";
    while (items.hasNext()) text += items.next();
    return text + " ";
  }

  public static void main(String[] args) {
    ArrayList<String> list = new ArrayList<>(List.of("c", "a", "d", "b"));
    List<String> copy = (List<String>) list.clone();
    copy.sort(null);
    Collections.shuffle(list, new Random(3));
    System.out.println(list + " " + copy);
    Collections.shuffle(copy);
    for (String item : new PriorityQueue<>(list)) System.out.print(item);
    list.forEach(System.out::print);

    Map<Size, Integer> sizes = new EnumMap<>(Size.class);
    sizes.put(Size.LARGE, 1);
    sizes.put(Size.SMALL, 2);
    Hashtable<String, String> table = new Hashtable<>();
    Map<String, String> map = new HashMap<>(), concurrent = new ConcurrentHashMap<>();
    for (String item : list) {
      table.put(item, item + "!");
      map.put(item, item + "?");
      concurrent.put(item, item);
    }
    Set<String> keys = map.keySet();
    System.out.println(sizes + table.keys().nextElement() + table.elements().nextElement() + concurrent.get("a") + copy.size());
    System.out.println(drain(map.keySet().iterator()) + drain(map.values().iterator()) + drain(keys.iterator())
        + drain(new TreeSet<>(list).descendingIterator()) + map.entrySet().iterator().next() + new ArrayList<>(map.keySet()));

    int[] numbers = {1, 2, 3, 4}, others = numbers.clone();
    System.arraycopy(numbers, 0, numbers, 1, 3);
    System.out.println(Arrays.toString(numbers) + Arrays.toString(others) + numbers.toString().startsWith("["));
    BinaryOperator<String> join = (a, b) -> a + b;
    Supplier<String> supplier = () -> "s";
    Consumer<String> print = text -> System.out.println(text);
    print.accept(join.apply(supplier.get(), "t"));
  }
}

class Encodings {
  public static void main(String[] args) throws Exception {
    Locale.setDefault(Locale.US);
    Charset utf8 = Charset.forName("UTF-8");
    System.out.println(utf8.name() + Charset.defaultCharset() + Charset.forName("ISO-8859-1") + StandardCharsets.ISO_8859_1);
    for (String text : new String[] {"", "a +*~/\u00df\ud83d\ude00", "%4", "%41+%e9", "\ud83d???"}) {
      byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
      int half = bytes.length / 2;
      System.out.println(new String(bytes, "UTF-8") + new String(bytes, "ISO-8859-1") + new String(bytes, half, half, "UTF-8")
          + new String(bytes, 0, half, "ISO-8859-1") + text.toUpperCase(Locale.ROOT) + text.toLowerCase(Locale.getDefault()));
      String encoded = Base64.getEncoder().encodeToString(bytes);
      byte[] bare = Base64.getUrlEncoder().withoutPadding().encode(bytes);
      System.out.println(encoded + " " + new String(bare) + " " + new String(Base64.getUrlDecoder().decode(bare)));
      try {
        System.out.println(URLEncoder.encode(text, "UTF-8") + " " + URLDecoder.decode(text, "UTF-8"));
        System.out.println(Base64.getDecoder().decode(text).length);
      } catch (IllegalArgumentException e) {
        System.out.println("refused");
      }
      CRC32 crc = new CRC32();
      crc.update(bytes);
      crc.reset();
      crc.update(bytes, half, half);
      System.out.print(crc.getValue());
      for (MessageDigest digest : List.of(MessageDigest.getInstance("SHA"), MessageDigest.getInstance("SHA1"),
          MessageDigest.getInstance("SHA-1"), MessageDigest.getInstance("SHA-256"), MessageDigest.getInstance("SHA-512"))) {
        digest.update(bytes);
        digest.reset();
        digest.update(bytes, half, half);
        digest.update((byte) -1);
        System.out.print(" " + Arrays.hashCode(digest.digest()) + " " + Arrays.hashCode(digest.digest()));
      }
      java.util.regex.Matcher word = java.util.regex.Pattern.compile("\\w+").matcher(text);
      System.out.println(word.find() ? word.group(0) : "");
    }
    for (NumberFormat format : List.of(NumberFormat.getInstance(), NumberFormat.getIntegerInstance(),
        NumberFormat.getPercentInstance(), NumberFormat.getCurrencyInstance(Locale.US),
        new DecimalFormat("0.0", new DecimalFormatSymbols(Locale.US)),
        new DecimalFormat("#", DecimalFormatSymbols.getInstance(Locale.US)))) {
      System.out.println(format.format(-1234.5) + " " + format.format(0.0055) + " " + format.format(Long.MIN_VALUE));
    }
    StringBuilder builder = new StringBuilder("old");
    builder.setLength(0);
    System.out.println(builder + String.format(Locale.US, "%,.2f", 1e6));
  }
}

class Calendars {
  public static void main(String[] args) {
    TimeZone paris = TimeZone.getTimeZone("Europe/Paris"), utc = TimeZone.getTimeZone("UTC");
    SimpleDateFormat format = new SimpleDateFormat("yyyy-MM-dd HH:mm Z");
    format.setTimeZone(paris);
    Calendar leap = new GregorianCalendar(2024, Calendar.FEBRUARY, 29, 23, 59);
    for (Calendar c : List.of(new GregorianCalendar(), new GregorianCalendar(paris), Calendar.getInstance(Locale.US),
        Calendar.getInstance(paris), Calendar.getInstance(utc, Locale.US))) {
      c.setLenient(true);
      c.clear();
      c.set(2024, Calendar.JANUARY, 60, 23, 59);
      Calendar copy = (Calendar) c.clone();
      System.out.print(c.getTimeInMillis() + " " + c.getActualMaximum(Calendar.DAY_OF_MONTH) + " " + c.before(leap)
          + c.after(leap) + c.equals(leap) + c.compareTo(leap));
      c.setTimeInMillis(-1);
      c.setTimeZone(paris);
      System.out.println(" " + c.get(Calendar.HOUR_OF_DAY) + " " + format.format((Date) copy.getTime().clone()));
    }
    System.out.println(paris.getID() + " " + new GregorianCalendar(TimeZone.getDefault()).before(leap));
  }
}

class Surroundings {
  static String near(double x) { return String.format("%.9g ", x); }

  public static void main(String[] args) throws Exception {
    for (double x : new double[] {0, -1, 0.5, 700, Double.NaN, Double.NEGATIVE_INFINITY}) {
      System.out.println(near(Math.exp(x)) + near(Math.log(x)) + near(Math.log10(x)) + near(Math.log1p(x)) + near(Math.sin(x))
          + near(Math.cos(x)) + near(Math.tan(x)) + near(Math.asin(x)) + near(Math.acos(x)) + near(Math.atan(x))
          + near(Math.atan2(x, -1)) + near(Math.tanh(x)) + near(Math.cbrt(x)) + near(Math.hypot(x, 2)) + near(Math.pow(-1, x)));
    }
    System.out.println(near(new Random(1).nextGaussian()) + (Math.random() < 1) + UUID.randomUUID().toString().length());

    long millis = System.currentTimeMillis(), nanos = System.nanoTime();
    TimeUnit.MILLISECONDS.sleep(3);
    System.gc();
    System.setProperty("HADOOP_USER_NAME", "ann");
    System.setProperty("hadoop.home.dir", "/");
    System.out.println((System.currentTimeMillis() - millis >= 2) + " " + (System.nanoTime() - nanos >= 2_000_000));
    System.out.print(System.getenv("TZ") + System.getenv("no such") + System.getProperty("file.separator") + System.lineSeparator());
    System.out.print(System.getProperty("user.dir").equals(new java.io.File("a").getAbsoluteFile().getParent())
        + " " + System.getProperty("user.home").startsWith("/") + System.getProperty("java.io.tmpdir").startsWith("/")
        + System.getProperty("line.separator"));
    System.out.println(Thread.currentThread().getName() + Thread.currentThread().getId() + " " + Map.Entry.class.getName()
        + " " + Map.Entry.class.getCanonicalName() + " " + Surroundings.class);
    try {
      throw new IllegalStateException("outer", new java.io.IOException("inner"));
    } catch (IllegalStateException e) {
      e.printStackTrace();
      e.printStackTrace(System.err);
      System.err.println(e.getStackTrace()[0]);
      System.out.println(e.toString() + " " + e.getCause());
    }
    Thread.currentThread().interrupt();
  }
}
