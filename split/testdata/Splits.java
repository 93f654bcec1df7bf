import java.io.*;
import java.util.*;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;

/** Reads lines of key=value settings, and prints the sorted splits of a folder for each. */
public class Splits {
  public static void main(String[] args) throws Exception {
    for (String line : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
      var conf = new JobConf();
      conf.setBoolean("fs.file.impl.disable.cache", true);
      for (String setting : line.split(" ")) conf.set(setting.split("=")[0], setting.split("=")[1]);
      conf.set("mapreduce.input.fileinputformat.inputdir", args[0]);
      var old = new org.apache.hadoop.mapred.TextInputFormat();
      old.configure(conf);
      List<?> splits = conf.getUseNewMapper()
          ? new TextInputFormat().getSplits(Job.getInstance(conf))
          : List.of(old.getSplits(conf, conf.getNumMapTasks()));
      System.out.println(splits.stream().map(Object::toString).sorted().toList().toString().replace(",", ""));
    }
  }
}
