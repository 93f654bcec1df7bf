package java

import (
	"math"
)

// A Random is a java.util.Random: the same seed gives the same numbers.
type Random struct {
	state    int64
	gaussian *float64 // the second of a pair
}

const (
	randomFactor = 0x5DEECE66D
	randomMask   = 1<<48 - 1
)

// NewRandom returns a generator with the given seed.
func NewRandom(seed int64) *Random { return &Random{state: (seed ^ randomFactor) & randomMask} }

func (r *Random) next(bits int) int32 {
	r.state = (r.state*randomFactor + 0xB) & randomMask
	return int32(r.state >> (48 - bits))
}

// Int is nextInt().
func (r *Random) Int() int32 { return r.next(32) }

// IntN is nextInt(bound).
func (r *Random) IntN(bound int32) int32 {
	if bound <= 0 {
		panic(NewException("IllegalArgumentException", "bound must be positive"))
	}
	if bound&(bound-1) == 0 {
		return int32(int64(bound) * int64(r.next(31)) >> 31)
	}
	for {
		if n := r.next(31); n-n%bound+(bound-1) >= 0 {
			return n % bound
		}
	}
}

// Long is nextLong.
func (r *Random) Long() int64 { return int64(r.next(32))<<32 + int64(r.next(32)) }

// Bool is nextBoolean.
func (r *Random) Bool() bool { return r.next(1) != 0 }

// Float is nextFloat.
func (r *Random) Float() float32 { return float32(r.next(24)) / (1 << 24) }

// Double is nextDouble.
func (r *Random) Double() float64 {
	return float64(int64(r.next(26))<<27+int64(r.next(27))) / (1 << 53)
}

// Gaussian is nextGaussian. It may differ from Java's in the last bit.
func (r *Random) Gaussian() float64 {
	if saved := r.gaussian; saved != nil {
		r.gaussian = nil
		return *saved
	}
	for {
		x, y := 2*r.Double()-1, 2*r.Double()-1
		if s := float64(x*x) + float64(y*y); s > 0 && s < 1 {
			scale := math.Sqrt(-2 * math.Log(s) / s)
			r.gaussian = new(y * scale)
			return x * scale
		}
	}
}

// Shuffle is Collections.shuffle.
func Shuffle[T any](list []T, r *Random) {
	for i := int32(len(list)); i > 1; i-- {
		j := r.IntN(i)
		list[i-1], list[j] = list[j], list[i-1]
	}
}
