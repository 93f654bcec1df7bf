import java.io.*;
import java.math.*;
import java.nio.charset.StandardCharsets;
import java.text.*;
import java.util.*;
import java.util.regex.*;

/** Answers questions about the JDK, one a line: an operation, then arguments in hex. */
public class Oracle {
  static double real(String bits) { return Double.longBitsToDouble(Long.parseLong(bits)); }
  static int n(String s) { return Integer.parseInt(s); }

  static Object answer(String op, String[] a) throws Exception {
    switch (op) {
      case "double": return real(a[0]);
      case "float": return Float.intBitsToFloat(n(a[0]));
      case "cast": { double d = real(a[0]); return (int) d + " " + (long) d + " " + Math.round(d) + " " + Math.round((float) d) + " " + Double.hashCode(d); }
      case "math": { double x = real(a[1]), y = real(a[2]);
        return Map.of("log", Math.log(x), "log10", Math.log10(x), "exp", Math.exp(y), "pow", Math.pow(x, y), "sin", Math.sin(y), "cos", Math.cos(y), "tan", Math.tan(y)).get(a[0]); }
      case "strict": { double x = real(a[0]), y = real(a[1]);
        return List.of(Math.asin(x), Math.acos(x), Math.atan(x), Math.atan2(x, y), Math.hypot(x, y), Math.cbrt(x)); }
      case "unfused": { double x = real(a[0]); return List.of(Math.tanh(x), Math.log1p(x)); }
      case "parseDouble": return Double.parseDouble(a[0]) + " " + Float.parseFloat(a[0]);
      case "parseInt": return Integer.parseInt(a[0]) + " " + Long.parseLong(a[0], 16);
      case "decode": return a[0];
      case "string": return List.of(a[0].length(), a[0].hashCode(), a[0].compareTo(a[1]), a[0].equalsIgnoreCase(a[1]), a[0].indexOf(a[1], n(a[2])),
          a[0].lastIndexOf(a[1], n(a[2])), a[0].trim(), a[0].toUpperCase(), a[0].toLowerCase(), new StringBuilder(a[0]).reverse());
      case "substring": return a[0].substring(n(a[1]), n(a[2])) + a[0].substring(n(a[2])) + a[0].charAt(n(a[1]));
      case "tokens": return Collections.list(new StringTokenizer(a[0], a[1], a[2].equals("true")));
      case "regex": {
        Matcher m = Pattern.compile(a[0]).matcher(a[1]);
        List<Object> r = new ArrayList<>();
        while (m.find()) for (int g = 0; g <= m.groupCount(); g++) r.add(m.start(g) + ":" + m.group(g));
        return r + " " + m.matches() + " " + m.replaceAll("<$0\\$>") + m.replaceAll("-")
          + (m.find(Math.min(a[1].length(), n(a[2]) + 1)) && m.end() % 2 == 0) + Arrays.toString(a[1].split(a[0], n(a[2])));
      }
      case "formatDouble": return String.format(a[0], real(a[1]));
      case "formatInt": return String.format(a[0], n(a[1]), Long.parseLong(a[1]), a[2], null);
      case "decimal": { DecimalFormat f = new DecimalFormat(a[0]); f.setRoundingMode(RoundingMode.values()[n(a[2])]); return f.format(real(a[1])) + " " + f.format((long) real(a[1])); }
      case "big": { BigDecimal x = new BigDecimal(a[0]), y = new BigDecimal(real(a[1]));
        return List.of(x.add(y), x.multiply(x).stripTrailingZeros(), y.divide(x, n(a[2]), RoundingMode.values()[n(a[3])]), x.movePointRight(n(a[2])), x.doubleValue()); }
      case "date": case "parseDate": {
        SimpleDateFormat f = new SimpleDateFormat(a[0]);
        f.setTimeZone(TimeZone.getTimeZone(a[1]));
        if (op.equals("date")) return f.format(new Date(Long.parseLong(a[2])));
        f.setLenient(a[3].equals("true"));
        return f.parse(a[2]).getTime();
      }
      case "calendar": {
        Calendar c = Calendar.getInstance(TimeZone.getTimeZone(a[0]));
        c.setTimeInMillis(Long.parseLong(a[1]));
        c.add(n(a[2]), n(a[3]));
        String added = c.getTimeInMillis() + " " + c.get(n(a[2])) + " " + c.getActualMaximum(Calendar.DAY_OF_MONTH);
        c.set(n(a[2]), n(a[4]));
        return added + " " + c.getTimeInMillis();
      }
      case "random": { Random r = new Random(n(a[0])); return List.of(r.nextInt(), r.nextInt(64), r.nextInt(1500000000), r.nextLong(), r.nextDouble(), r.nextFloat(), r.nextBoolean()); }
      case "map": {
        Random r = new Random(n(a[1]));
        Map<Integer, Integer> m = a[0].equals("hash") ? new HashMap<>() : a[0].equals("small") ? new HashMap<>(3) : a[0].equals("table") ? new Hashtable<>() : a[0].equals("linked") ? new LinkedHashMap<>() : new TreeMap<>();
        int trace = 0;
        for (int i = 0; i < 600; i++) {
          int key = r.nextInt(150) * n(a[2]), choice = r.nextInt(100);
          if (choice < 50) m.put(key, i); else if (choice < 65) m.merge(key, 1, Integer::sum); else if (choice < 98) m.remove(key);
          else if (choice == 98) m.keySet().removeIf(k -> k % 7 == key % 7);
          else if (m instanceof TreeMap) trace += Objects.hash(((TreeMap<Integer, Integer>) m).floorKey(key), ((TreeMap<Integer, Integer>) m).higherKey(key));
          trace = 31 * trace + new ArrayList<>(m.keySet()).hashCode();
        }
        return trace + " " + new HashMap<>(m) + new HashSet<>(m.values());
      }
      case "sort": {
        Random r = new Random(n(a[0]));
        List<Integer> list = new ArrayList<>();
        for (int i = 0, v = 0; i < n(a[1]); i++) list.add((v = r.nextInt(40) == 0 ? r.nextInt(300) : v + r.nextInt(3)) * 10000 + i);
        int[] trace = {0};
        Comparator<Integer> order = (x, y) -> { trace[0] = 31 * trace[0] + x - y; return x / 10000 == y / 10000 ? n(a[2]) : x - y; };
        PriorityQueue<Integer> q = new PriorityQueue<>(order);
        for (int v : list) { q.add(v); if (v % 3 == 0) q.poll(); }
        list.sort(order);
        return trace[0] + " " + list.hashCode() + " " + new ArrayList<>(q).hashCode();
      }
      default: throw new Error(op);
    }
  }

  public static void main(String[] args) throws IOException {
    Locale.setDefault(Locale.US);
    HexFormat hex = HexFormat.of();
    PrintWriter out = new PrintWriter(System.out);
    new BufferedReader(new InputStreamReader(System.in)).lines().forEach(line -> {
      String[] f = line.split(" ", -1), a = new String[f.length - 1];
      for (int i = 0; i < a.length; i++) a[i] = new String(hex.parseHex(f[i + 1]), StandardCharsets.UTF_8);
      String result;
      try {
        result = String.valueOf(answer(f[0], a));
      } catch (Exception e) {
        result = "!" + (e instanceof IllegalFormatException ? "IllegalFormatException" : e.getClass().getSimpleName());
      }
      out.println(hex.formatHex(result.getBytes(StandardCharsets.UTF_8)));
    });
    out.flush();
  }
}
