import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.util.ConfigUtil;
import org.apache.hadoop.util.IndexedSortable;
import org.apache.hadoop.util.IndexedSorter;
import org.apache.hadoop.util.Progressable;
import org.apache.hadoop.util.RunJar;

/** Runs a jar with each map's records of one key kept in the order in which they were written, as gomr keeps them. */
public class StableSort implements IndexedSorter {
    public static void main(String[] args) throws Throwable {
        ConfigUtil.loadResources(); // first, for a later resource overrides an earlier one
        Configuration.addDefaultResource("stable-sort.xml");
        RunJar.main(args);
    }

    public void sort(IndexedSortable records, int from, int to, Progressable progress) {
        sort(records, from, to);
    }

    public void sort(IndexedSortable records, int from, int to) {
        // A map's buffer fills downwards, so the last index is the first record.
        Integer[] source = new Integer[to - from];
        Arrays.setAll(source, i -> to - 1 - i);
        Arrays.sort(source, records::compare);
        // Each cycle of the permutation is put in place by swaps.
        for (int start = from; start < to; start++) {
            int at = start;
            while (source[at - from] != start) {
                int next = source[at - from];
                records.swap(at, next);
                source[at - from] = at;
                at = next;
            }
            source[at - from] = at;
        }
    }
}
