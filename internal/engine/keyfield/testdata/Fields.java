import java.io.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.lib.partition.*;

/** Reads lines of options|separator|a|b. Prints a's hash, and how a compares to b and b to a. */
public class Fields {
  public static void main(String[] args) throws Exception {
    for (String line : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
      String[] f = line.split("\\|", -1);
      var conf = new Configuration(false);
      conf.set("mapreduce.partition.keypartitioner.options", f[0]);
      conf.set("mapreduce.partition.keycomparator.options", f[0]);
      conf.set("mapreduce.map.output.key.field.separator", f[1]);
      var partitioner = new KeyFieldBasedPartitioner<Text, Text>();
      var comparator = new KeyFieldBasedComparator<Text, Text>();
      partitioner.setConf(conf);
      comparator.setConf(conf);
      System.out.println(partitioner.getPartition(new Text(f[2]), null, 1000003) + " " + compare(comparator, f[2], f[3]) + " " + compare(comparator, f[3], f[2]));
    }
  }

  static byte[] bytes(String s) {
    var text = new Text(s);
    return java.util.Arrays.copyOf(WritableUtils.toByteArray(text), 1 + text.getLength()); // It has room to spare.
  }

  static int compare(RawComparator<?> comparator, String a, String b) {
    byte[] x = bytes(a), y = bytes(b);
    return Integer.signum(comparator.compare(x, 0, x.length, y, 0, y.length));
  }
}
