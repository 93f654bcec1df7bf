import java.io.*;
import java.sql.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.db.*;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Copies one table into another, and then writes each column of both in every way. */
public class Accounts {
  public static class Account implements DBWritable, Writable {
    int id;
    String name;
    long cents;
    double rate;
    boolean open;

    public void readFields(ResultSet row) throws SQLException {
      id = row.getInt("ID");
      name = row.getString("name");
      cents = row.getLong("cents");
      rate = row.getDouble("rate");
      open = row.getBoolean("open");
    }

    public void write(PreparedStatement row) throws SQLException {
      try {
        row.setInt(9, id);
      } catch (SQLException e) {
        cents++;
      }
      row.setInt(1, id);
      row.setString(2, name);
      row.setLong(3, cents);
      row.setDouble(4, rate);
      row.setBoolean(5, open);
    }

    public void readFields(DataInput in) throws IOException { id = in.readInt(); }
    public void write(DataOutput out) throws IOException { out.writeInt(id); }
  }

  public static class Cells implements DBWritable {
    String text;

    public void readFields(ResultSet row) {
      text = "";
      for (int i = 0; i < 9; i++) {
        for (int way = 0; way < 5; way++) {
          try {
            if (way == 0) text += row.getString(i) + "," + row.wasNull();
            if (way == 1) text += "," + row.getInt(i);
            if (way == 2) text += "," + row.getLong(i);
            if (way == 3) text += "," + row.getDouble(i);
            if (way == 4) text += "," + row.getBoolean(i);
          } catch (SQLException e) {
            text += "!";
          }
        }
        text += " ";
      }
    }

    public void write(PreparedStatement row) {}
  }

  public static class Copy extends Mapper<LongWritable, Account, Account, NullWritable> {
    protected void map(LongWritable n, Account account, Context context) throws IOException, InterruptedException {
      context.write(account, NullWritable.get());
    }
  }

  public static class Show extends Mapper<LongWritable, Cells, LongWritable, Text> {
    protected void map(LongWritable n, Cells cells, Context context) throws IOException, InterruptedException {
      context.write(n, new Text(cells.text));
    }
  }

  public static void main(String[] args) throws Exception {
    Configuration conf = new Configuration();
    DBConfiguration.configureDB(conf, "org.postgresql.Driver", args[0], "test", null);
    Job copy = Job.getInstance(conf);
    DBInputFormat.setInput(copy, Account.class, "account", "id > 0", "id", "id", "name", "cents", "rate", "open");
    DBOutputFormat.setOutput(copy, args[1], "id", "name", "cents", "rate", "open");
    copy.setMapperClass(Copy.class);
    copy.setNumReduceTasks(0);
    if (!copy.waitForCompletion(false)) System.exit(1);

    Job show = Job.getInstance();
    DBConfiguration.configureDB(show.getConfiguration(), "org.postgresql.Driver", args[0] + "?user=test");
    String both = "(SELECT * FROM account UNION ALL SELECT * FROM " + args[1] + ") AS a";
    DBInputFormat.setInput(show, Cells.class, "SELECT * FROM " + both + " ORDER BY id, at", "SELECT COUNT(*) FROM " + both);
    show.setMapperClass(Show.class);
    FileOutputFormat.setOutputPath(show, new Path("out"));
    System.exit(show.waitForCompletion(false) ? 0 : 1);
  }
}
