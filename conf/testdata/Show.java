import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.util.ConfigUtil;
import org.apache.hadoop.util.GenericOptionsParser;

/** Applies the generic options, and shows each remaining argument as a key read in several ways. */
public class Show {
  static Object show(Callable<Object> get) {
    try {
      return get.call();
    } catch (Exception e) {
      return "!";
    }
  }

  public static void main(String[] args) throws Exception {
    ConfigUtil.loadResources();
    Configuration c = new Configuration(false);
    for (String k : new GenericOptionsParser(c, args).getRemainingArgs()) {
      System.out.println(k + " " + show(() -> c.get(k)) + " " + show(() -> c.getInt(k, 0)) + " " + show(() -> c.getLongBytes(k, 0))
          + " " + show(() -> c.getTimeDuration(k, 0, TimeUnit.SECONDS, TimeUnit.MILLISECONDS))
          + " " + Boolean.TRUE.equals(show(() -> c.getBoolean(k, false))));
    }
  }
}
