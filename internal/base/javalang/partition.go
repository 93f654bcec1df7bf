package javalang

import "math"

// HashPartition is Hadoop's HashPartitioner: the reducer, of n, that gets a key with that hashCode.
func HashPartition(hash int32, n int) int { return int(uint32(hash&math.MaxInt32) % uint32(n)) }
