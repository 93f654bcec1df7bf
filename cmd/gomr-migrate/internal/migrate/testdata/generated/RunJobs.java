import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Runs jobs on the folder in. The arguments are pairs: a job's class, and the folder for its output. */
public class RunJobs {
    /** The local file system, less the chmod and ls that Hadoop starts for files, which take most of a job's time. */
    public static class Files extends LocalFileSystem {
        public Files() {
            super(new RawLocalFileSystem() {
                @Override
                public void setPermission(Path path, FsPermission permission) {}

                @Override
                public FileStatus getFileStatus(Path path) throws IOException {
                    FileStatus s = super.getFileStatus(path);
                    return new FileStatus(
                        s.getLen(), s.isDirectory(), 1, s.getBlockSize(), s.getModificationTime(), s.getPath());
                }
            });
        }
    }

    public static void main(String[] pairs) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4); // a small job mostly waits
        List<Future<?>> runs = new ArrayList<>();
        for (int i = 0; i < pairs.length; i += 2) {
            Class<?> job = Class.forName(pairs[i]);
            String[] args = {"in", pairs[i + 1]};
            runs.add(pool.submit(() -> job.getMethod("main", String[].class).invoke(null, (Object) args)));
        }
        pool.shutdown();
        for (Future<?> run : runs) {
            run.get();
        }
    }
}
