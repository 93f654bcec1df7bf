import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs each class that is named on each line of the input, and keeps what it prints in a file under java. */
public class RunPrograms {
    public static void main(String[] names) throws Exception {
        Files.createDirectory(Path.of("java"));
        for (String name : names) {
            try (PrintStream out = new PrintStream("java/" + name, "UTF-8")) {
                System.setOut(out);
                for (String line : Files.readAllLines(Path.of("in/lines.txt"))) {
                    try {
                        Class.forName(name).getMethod("main", String[].class).invoke(null, (Object) new String[] {line});
                    } catch (InvocationTargetException e) {
                        out.println("failed");
                    }
                }
            }
        }
    }
}
