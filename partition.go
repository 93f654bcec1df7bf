package gomr

import (
	"github.com/gomr-project/gomr/internal/base/javalang"
	"github.com/gomr-project/gomr/internal/engine/keyfield"
	"github.com/gomr-project/gomr/writable"
)

// HashPartition returns the reducer, of n, that Hadoop gives a key with that
// hash code. It is for a [Reducer.Partition] that hashes part of a key.
func HashPartition(hash int32, n int) int { return javalang.HashPartition(hash, n) }

// BinaryPartitioner returns a [Reducer.Partition] that hashes the bytes of a key
// from offset left to right, both included, as Hadoop's class of that name does.
// Offsets wrap around, so -1 is the last byte. An empty key goes to the reducer
// of an empty range, where Hadoop fails.
func BinaryPartitioner[K ~string | ~[]byte, V any](left, right int) func(K, V, int) int {
	return func(key K, _ V, n int) int {
		var part string
		if size := len(key); size > 0 {
			from, to := (left%size+size)%size, (right%size+size)%size
			part = string(key[from:max(from, to+1)])
		}
		return HashPartition(writable.HashBytes(part), n)
	}
}

// KeyFieldPartitioner returns a [Reducer.Partition] that hashes fields of a key,
// as Hadoop's KeyFieldBasedPartitioner does. The options are in the style of
// sort(1), such as "-k1,2".
func KeyFieldPartitioner[V any](options, separator string) (func(string, V, int) int, error) {
	spec, err := keyfield.Parse(options, separator)
	if err != nil {
		return nil, err
	}
	return func(key string, _ V, n int) int { return HashPartition(spec.Hash(key), n) }, nil
}

// KeyFieldOrder returns a [Reducer.SortKey] that sorts by fields of a key, as
// Hadoop's KeyFieldBasedComparator does, with options such as "-k2,2nr -k1,1".
func KeyFieldOrder(options, separator string) (func(*writable.Key, string), error) {
	spec, err := keyfield.Parse(options, separator)
	if err != nil {
		return nil, err
	}
	return spec.SortKey, nil
}
