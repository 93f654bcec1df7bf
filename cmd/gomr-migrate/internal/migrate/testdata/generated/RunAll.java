import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Runs the jobs whose classes are named, each from the folder in to a folder of its own under java. */
public class RunAll {
    /** The local file system, less the chmod that Hadoop starts for each file, which is most of a small job's time. */
    public static class Files extends LocalFileSystem {
        public Files() {
            super(new RawLocalFileSystem() {
                @Override
                public void setPermission(Path path, FsPermission permission) {}
            });
        }
    }

    public static void main(String[] names) throws Exception {
        for (String name : names) {
            String[] args = {"in", "java/" + name};
            try {
                Class.forName(name).getMethod("main", String[].class).invoke(null, (Object) args);
            } catch (Exception e) {
                throw new Exception(name + " failed", e);
            }
        }
    }
}
