import java.math.*;
import java.security.*;
import java.text.*;
import java.util.*;

class Arithmetic {
  static final int DAY = 24 * 60 * 60 * 1000;
  static final float RATE = 0.1f;
  static final double HALF = 1 / 2;
  static final long BIG = 1;
  static final char MARK = 'a';
  static final double FIVE = 5;

  public static void main(String[] args) {
    int n = args.length + 2147483000, m = args.length - 7;
    long wide = n * 3 + DAY * 30 + (BIG << 40) + 30L * DAY;
    System.out.println(wide + " " + m / 2 + " " + m % 3 + " " + (m >>> 28) + " " + (m >> 33) + " " + (1 << m) + " " + (1L << m) + " " + Math.abs(n + 648));
    float f = 0;
    double d = 0;
    for (int i = 0; i < 1000; i++) {
      f += RATE * i;
      d += RATE * i + HALF;
    }
    System.out.println(f + " " + d + " " + (double) f + " " + f / 3 + " " + m / FIVE + " " + FIVE / 2 + " " + (float) m / 3 + " " + m * RATE + " " + RATE * 3);
    int i = 10;
    i += 3.7;
    i *= 1.5;
    byte b = (byte) 200;
    b >>>= 1;
    short s = (short) 70000;
    char c = MARK;
    c += 2;
    System.out.println(i + " " + b + " " + s + " " + c + (c + 1) + (char) (c + 1) + MARK + (MARK + 1) + " " + (c - '0') + " " + 1 + 2 + " " + (true ? 1 : 2.0) + (m < 0 ? c : 0) + (m < 0 ? c : i));
    double zero = args.length;
    System.out.println(1 / zero + " " + zero / zero + " " + -zero + " " + (int) (1 / zero) + " " + (long) (zero / zero) + " " + (char) (65.7 + zero) + " " + m % 2.5 + " " + (byte) (300.0 + zero));
    System.out.println(Math.round(-2.5 + zero) + " " + Math.round(f * 100) / 100.0 + " " + Math.round(d * 100) / 100 + " " + Math.round(wide) + " " + Math.max(zero, -zero) + " " + Math.min(m, 2.5f) + " " + Math.ceil(m / 2) + " " + Math.pow(m, 2));
    i = i++ + ++i * i--;
    int[] a = {0, 0, 0};
    int k = 0;
    a[k++] = a[k++] + k;
    a[k] = k = 0;
    System.out.println(i + Arrays.toString(a) + "abc".length() * 1000000000 + " " + ("abc".length() + Integer.MAX_VALUE) + " " + (a.length - 4 >>> 1) + " " + Long.MIN_VALUE / (args.length - 1));
    Long boxed = 0L;
    Double sum = 0.0;
    boxed++;
    sum += m;
    System.out.println(boxed.equals(1) + " " + boxed.equals(1L) + " " + (boxed == 1) + " " + sum + " " + sum.intValue() + " " + Double.MIN_VALUE + " " + Float.MAX_VALUE + " " + (double) Float.MIN_VALUE + " " + (Double.MIN_VALUE > zero));
    System.out.println(n / args.length);
  }
}

class Formatting {
  public static void main(String[] args) throws Exception {
    double[] all = {0.125, 2.675, -0.004, 1e7, 1234567.891, 1e-5, 0.5, 100};
    for (double d : all) {
      System.out.println(String.format("%.2f|%8.1f|%-9.3e|%,.0f|%s|%5.1f%%", d, d, d, d, d, (float) d) + "|" + new DecimalFormat("#.##").format(d) + "|" + new DecimalFormat("0.00%").format(d)
          + "|" + new DecimalFormat("#,###.00").format((float) d) + "|" + new BigDecimal(d).setScale(2, BigDecimal.ROUND_HALF_UP).doubleValue() + "|" + (float) d);
    }
    byte[] digest = MessageDigest.getInstance("MD5").digest("é".getBytes("UTF-8"));
    System.out.println(String.format("%032x %02x %d", new BigInteger(1, digest), digest[0], BigInteger.TEN) + Integer.toHexString(digest[1]) + Integer.toHexString(digest[1] & 0xff) + Arrays.toString(digest));
    Object[] things = {1, "x", 2.5, 'c'};
    Object number = args.length > 1 ? (Object) "s" : (Object) 4.5;
    System.out.printf("%d %s %.1f %c%n", things);
    System.out.printf("%.2f %05d|%-5s|%5s|%x|%b|%3d|%s%n", number, -42, "日本", "😀", "a".indexOf("b"), true, 1234L, 'c');
    for (String s : new String[] {"+5", " 5", "5.0", "", "1e3", "0x10", "2147483648", "1d", "٣", "NaN", "-0"}) {
      try {
        System.out.print(Double.parseDouble(s) + " ");
        System.out.println(Integer.parseInt(s));
      } catch (NumberFormatException e) {
        String why = e.getMessage();
        System.out.println(why);
      }
    }
  }
}

class Dates {
  public static void main(String[] args) throws Exception {
    SimpleDateFormat in = new SimpleDateFormat("dd/MMM/yyyy:HH:mm:ss Z", Locale.ENGLISH), out = new SimpleDateFormat("yyyy-MM-dd hh:mm a EEE 'w'w D");
    for (String s : new String[] {"30/Feb/2021:25:61:00 +0530 junk", "31/dec/1999:23:59:59 -0800", "1/January/99:0:0:0 GMT", "x"}) {
      try {
        Date d = in.parse(s);
        Calendar c = Calendar.getInstance();
        c.setTime(d);
        c.add(Calendar.MONTH, 2);
        c.set(Calendar.DAY_OF_MONTH, 31);
        Date alias = d;
        alias.setTime(d.getTime() + 1000);
        System.out.println(out.format(d) + " " + d.getTime() + " " + c.get(Calendar.MONTH) + " " + c.get(Calendar.DAY_OF_WEEK) + " " + c.getTime());
      } catch (ParseException e) {
        System.out.println(e.getMessage());
      }
    }
  }
}
