import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.*;

/**
 * Runs Hadoop's command-line tools in one JVM. Each line of input is a class and its arguments, separated
 * by tabs. Each line of output is an exit code, then the standard output and error in base 64.
 */
public class Tools {
  public static void main(String[] unused) throws Exception {
    PrintStream results = System.out;
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = commands.readLine()) != null; ) {
      String[] words = line.split("\t", -1);
      ByteArrayOutputStream out = new ByteArrayOutputStream(), err = new ByteArrayOutputStream();
      System.setIn(new ByteArrayInputStream("from stdin\n".getBytes(StandardCharsets.UTF_8)));
      System.setOut(new PrintStream(out, true, "UTF-8"));
      System.setErr(new PrintStream(err, true, "UTF-8"));
      int code;
      try {
        code = ToolRunner.run(new Configuration(), tool(words[0]), Arrays.copyOfRange(words, 1, words.length));
      } catch (Exception e) {
        e.printStackTrace();
        code = 1;
      }
      org.apache.hadoop.fs.FileSystem.closeAll(); // so that the next command's settings count
      Base64.Encoder base64 = Base64.getEncoder();
      results.println((code & 255) + "\t" + base64.encodeToString(out.toByteArray()) + "\t" + base64.encodeToString(err.toByteArray()));
    }
    System.exit(0);
  }

  static Tool tool(String name) throws Exception {
    Class<? extends Tool> type = Class.forName("org.apache.hadoop." + name).asSubclass(Tool.class);
    try {
      return type.getConstructor(Configuration.class).newInstance(new Configuration());
    } catch (NoSuchMethodException e) {
      return type.getConstructor().newInstance();
    }
  }
}
