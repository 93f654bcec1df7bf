package streaming

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/writable"
)

var (
	partitionerKey = settings.Partitioner.Key
	comparatorKey  = settings.Comparator.Key
)

// Configure gives r the partitioner and the order whose Java classes are named by
// mapreduce.job.partitioner.class and mapreduce.job.output.key.comparator.class,
// with their own settings. It knows Hadoop's stock classes, and serves any job
// that is set up from the command line. Call it once r's KeyClass is set.
func Configure[K, V any](c *conf.Config, r *gomr.Reducer[K, V]) error {
	class := r.KeyClass
	if class == "" {
		class = writable.ClassOf(*new(K))
	}
	err := cmp.Or(setPartitioner(c, r, class), setOrder(c, r, class))
	c.Unset(partitionerKey) // These would draw a warning that they have no effect.
	c.Unset(comparatorKey)
	return err
}

func fieldSeparator(c *conf.Config) string {
	return settings.KeyFieldSeparator.Get(c)
}

// toString is Java's, for any Writable.
func toString[T any](v T) string {
	if s, ok := any(v).(string); ok {
		return s
	}
	return string(writable.AppendText(nil, v))
}

func setPartitioner[K, V any](c *conf.Config, r *gomr.Reducer[K, V], keyClass string) error {
	switch class := c.Get(partitionerKey, "HashPartitioner"); simpleName(class) {
	case "HashPartitioner":
		return nil
	case "TotalOrderPartitioner":
		r.TotalOrder = &gomr.Sampling{File: settings.PartitionFile.Get(c)}
		return nil
	case "KeyFieldBasedPartitioner":
		const legacyKey = "num.key.fields.for.partition"
		options := settings.PartitionFields.Get(c)
		if n, err := c.Int(legacyKey, -1); err != nil {
			return err
		} else if n > 0 {
			options = "-k1," + strconv.Itoa(n)
		} else if n == 0 {
			options = ""
		}
		partition, err := gomr.KeyFieldPartitioner[V](options, fieldSeparator(c))
		r.Partition = func(key K, value V, n int) int { return partition(toString(key), value, n) }
		return err
	case "BinaryPartitioner":
		if keyClass != writable.TextClass && keyClass != writable.BytesClass && keyClass != typedBytesClass {
			return fmt.Errorf("%s needs keys of Text or BytesWritable, not %s", class, keyClass)
		}
		left, errLeft := settings.LeftOffset.Read(c)
		right, errRight := settings.RightOffset.Read(c)
		partition := gomr.BinaryPartitioner[string, V](left, right)
		r.Partition = func(key K, value V, n int) int { return partition(content(key), value, n) }
		return cmp.Or(errLeft, errRight)
	default:
		return fmt.Errorf("unknown partitioner %q: gomr has HashPartitioner, KeyFieldBasedPartitioner, "+
			"BinaryPartitioner and TotalOrderPartitioner", class)
	}
}

func setOrder[K, V any](c *conf.Config, r *gomr.Reducer[K, V], keyClass string) error {
	class, needs := c.Get(comparatorKey, ""), writable.TextClass
	switch simpleName(class) {
	case "", simpleName(keyClass) + "$Comparator":
		return nil
	case "KeyFieldBasedComparator":
		sortKey, err := gomr.KeyFieldOrder(settings.OrderFields.Get(c), fieldSeparator(c))
		if err != nil {
			return err
		}
		r.SortKey = func(k *writable.Key, key K) { sortKey(k, toString(key)) }
	case "LongWritable$DecreasingComparator":
		needs = writable.LongClass
		r.SortKey = func(k *writable.Key, key K) { k.ValueDesc(key) }
	default:
		return fmt.Errorf("unknown comparator %q: gomr has KeyFieldBasedComparator and LongWritable$DecreasingComparator",
			class)
	}
	if keyClass != needs {
		return fmt.Errorf("%s needs keys of %s, not %s", class, needs, keyClass)
	}
	return nil
}
