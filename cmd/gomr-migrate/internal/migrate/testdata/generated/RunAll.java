/** Runs the jobs whose classes are named, each from the folder in to a folder of its own under java. */
public class RunAll {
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
