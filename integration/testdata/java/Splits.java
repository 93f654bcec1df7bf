import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.util.GenericOptionsParser;

/** Prints the splits of TextInputFormat, each with its hosts. Usage: Splits [generic options] PATHS */
public class Splits {
  public static void main(String[] args) throws Exception {
    Configuration conf = new Configuration();
    String paths = new GenericOptionsParser(conf, args).getRemainingArgs()[0];
    Job job = Job.getInstance(conf);
    FileInputFormat.setInputPaths(job, paths);
    for (InputSplit s : new TextInputFormat().getSplits(job)) {
      System.out.println(s + " " + String.join(",", new TreeSet<>(java.util.Arrays.asList(s.getLocations()))));
    }
  }
}
