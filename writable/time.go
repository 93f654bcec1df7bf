package writable

import (
	"fmt"
	"reflect"
	"time"
)

var timeType = reflect.TypeFor[time.Time]()

// timeOps keeps a time's instant and drops its zone, so that equal instants are one key.
func timeOps() ops {
	seconds, nanos := integer[int64]("", 8), integer[int32]("", 4)
	join := func(d *Decoder, s int64, n int32) time.Time {
		if n < 0 || n >= 1e9 {
			d.Fail(fmt.Errorf("a time has %d nanoseconds", n))
		}
		return time.Unix(s, int64(n)).UTC()
	}
	return scalar[time.Time]{
		encode:  func(e *Encoder, t time.Time) { e.Int64(t.Unix()); e.Int32(int32(t.Nanosecond())) },
		decode:  func(d *Decoder) time.Time { return join(d, d.Int64(), d.Int32()) },
		hash:    func(t time.Time) int32 { return 31*int32(t.Unix()) + int32(t.Nanosecond()) },
		text:    func(dst []byte, t time.Time) []byte { return t.UTC().AppendFormat(dst, time.RFC3339Nano) },
		compare: func(a, b time.Time) int { return a.Round(0).Compare(b) }, // not by the monotonic clock
		key:     func(k *Key, t time.Time) { k.Int64(t.Unix()); k.Int32(int32(t.Nanosecond())) },
		unkey:   func(d *Decoder) time.Time { return join(d, seconds.unkey(d), nanos.unkey(d)) },
	}.ops()
}
