import static java.nio.charset.StandardCharsets.*;

import java.io.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.*;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

class ByteStreams {
  public static void main(String[] args) throws IOException {
    ByteArrayOutputStream memory = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(new BufferedOutputStream(memory));
    int wide = 70000;
    out.write(-1);
    out.write(new byte[] {1, 2, 3, 4, 5}, 1, 4);
    out.writeBoolean(true);
    out.writeByte(wide);
    out.writeShort(wide);
    out.writeShort((short) -2);
    out.writeChar('\u00e9');
    out.writeChars("\ud83d");
    out.writeInt(Integer.MIN_VALUE);
    out.writeLong(-1L);
    out.writeFloat(-0.0f);
    out.writeDouble(Double.NaN);
    out.writeUTF("\0\u00e9\ud83d\ude00");
    out.flush();
    byte[] bytes = memory.toByteArray();
    System.out.println(Arrays.toString(bytes));

    for (int length : new int[] {0, 3, 12, bytes.length}) {
      DataInputStream in = new DataInputStream(new BufferedInputStream(new ByteArrayInputStream(Arrays.copyOf(bytes, length))));
      byte[] two = new byte[2];
      try {
        System.out.print(in.read() + " " + in.read(two, 1, 1) + " " + in.read(new byte[0]));
        in.readFully(two);
        in.readFully(two, 0, 1);
        System.out.print(Arrays.toString(two) + in.readBoolean() + " " + in.readByte() + " " + in.readInt());
        System.out.print(" " + in.readShort() + " " + in.readShort() + " " + in.readInt() + " " + in.readLong());
        System.out.println(" " + in.readFloat() + " " + in.readDouble() + " " + in.readUTF() + in.readAllBytes().length);
      } catch (EOFException e) {
        System.out.println(" ended");
      }
    }

    new FileOutputStream("a").close();
    new FileOutputStream(new File("b")).close();
    for (String name : new String[] {"a", "b"}) {
      OutputStream first = new BufferedOutputStream(new FileOutputStream(name, true), 16);
      IOUtils.write("1\r\n\u00e9\r", first, UTF_8);
      IOUtils.closeQuietly(first);
      try (OutputStream second = new FileOutputStream(new File(name), name.equals("a"))) { second.write('2'); }
      InputStream in = new BufferedInputStream(new FileInputStream(name), 16);
      System.out.println(IOUtils.readLines(in, UTF_8) + IOUtils.toString(new FileInputStream(new File(name)), UTF_8)
          + IOUtils.toByteArray(FileUtils.openInputStream(new File(name))).length);
      IOUtils.closeQuietly(in);
    }
    byte[] zipped = Base64.getDecoder().decode("H4sIAAAAAAAAA0sEAEO+t+gBAAAA");
    System.out.println(new java.util.zip.GZIPInputStream(new ByteArrayInputStream(zipped)).read() + " " + System.in.read());
  }
}

class TextStreams {
  static void show(Reader reader) throws IOException {
    BufferedReader lines = new BufferedReader(reader, 16);
    System.out.println(lines.ready() + " " + lines.readLine() + " " + lines.lines().count() + " " + lines.readLine());
  }

  public static void main(String[] args) throws IOException {
    ByteArrayOutputStream memory = new ByteArrayOutputStream();
    BufferedWriter out = new BufferedWriter(new OutputStreamWriter(memory, UTF_8));
    out.write('\u00e9');
    out.write("a\ud83d");
    out.append("b").append(null);
    out.newLine();
    out.flush();
    new BufferedWriter(new OutputStreamWriter(memory), 16).append("c").flush();
    PrintWriter print = new PrintWriter(memory, true);
    print.println(new char[] {'d'});
    print.printf(Locale.US, "%5.1f%n", 0.25);
    print.println();
    new PrintStream(memory, true, "UTF-8").println(1e10);
    System.out.println(memory.toString());

    new PrintWriter("a").append("1\n").close();
    new FileWriter("a", true).append("2\r\n").close();
    new FileWriter(new File("a"), true).append("3").close();
    new PrintWriter(new File("b")).append("\n").close();
    new PrintWriter("c", "UTF-8").append("\u00e9").close();
    new PrintWriter(new File("d"), "UTF-8").append("x\r").close();
    new FileWriter(new File("e")).append("y").close();
    show(new FileReader(new File("a")));
    show(new FileReader("b", UTF_8));
    show(new FileReader(new File("c"), UTF_8));
    show(new InputStreamReader(new FileInputStream("d")));
    show(new InputStreamReader(new FileInputStream("e"), "UTF-8"));
    show(new StringReader("p\nq"));

    new PrintWriter("a").append("word 1,000 1,000 2.5 -1e3 4d\nrest").close();
    for (Scanner in : List.of(new Scanner(new File("a")), new Scanner(new File("a"), "UTF-8"),
        new Scanner(new FileInputStream("b")), new Scanner(new FileInputStream("c"), "UTF-8"))) {
      try {
        System.out.print(in.hasNext() + " " + in.hasNextLine() + " ");
        System.out.print(in.next() + " " + in.next() + " " + in.nextLong() + " " + in.nextFloat() + " " + in.nextDouble());
        in.nextDouble();
      } catch (InputMismatchException e) {
        System.out.print(in.nextLine());
      } catch (NoSuchElementException e) {
        System.out.print("ended");
      }
      in.close();
      System.out.println();
    }

    Properties properties = new Properties();
    properties.load(new StringReader("a = 1\n# b=2\nc:\\u00e9\\\n  d\ne"));
    properties.load(new ByteArrayInputStream("f \u00e9".getBytes()));
    properties.setProperty("g", "");
    for (String key : "a b c e f g".split(" ")) {
      System.out.println(properties.getProperty(key, "none") + " " + properties.getProperty("z", properties.getProperty(key)));
    }
  }
}

class LocalFiles {
  public static void main(String[] args) throws IOException {
    File dir = new File("d" + File.separator + "e"), file = new File(dir, "f");
    System.out.println(dir.mkdir() + " " + dir.mkdirs() + " " + dir.mkdirs() + " " + dir.delete() + dir.mkdir() + File.separatorChar);
    file.createNewFile();
    for (File f : new File[] {dir, file, new File("missing"), new File(file.toURI())}) {
      System.out.println(f.getName() + " " + f.exists() + f.isDirectory() + f.isFile() + " " + (f.getParentFile() == null)
          + " " + (f.listFiles() == null) + " " + f.getAbsolutePath().equals(f.getAbsoluteFile().getPath()));
    }
    System.out.println(Arrays.toString(dir.list()) + dir.delete() + file.renameTo(new File("g")) + file.renameTo(dir));

    Path path = Paths.get("d", "e").resolve("h");
    Files.write(path, "1\r\n\u00e9\n".getBytes());
    System.out.println(path.toString() + " " + path.getFileName() + " " + Files.exists(path) + Files.exists(Path.of("no")));
    System.out.println(Files.readAllLines(path) + " " + Files.lines(path).count() + " " + Files.readAllBytes(path).length);
    Files.newBufferedWriter(file.toPath(), UTF_8).append("x").close();
    System.out.println(Files.readString(file.toPath()) + Files.newBufferedReader(path).readLine());
    System.out.println(FileUtils.readLines(path.toFile(), UTF_8) + FileUtils.readFileToString(file, UTF_8));
    FileUtils.deleteQuietly(file);
    FileUtils.deleteDirectory(dir);
    System.out.println(dir.exists());
  }
}
