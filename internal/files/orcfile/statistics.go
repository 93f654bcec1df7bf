package orcfile

import (
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/internal/files/row"
)

// The versions of Java's writer from which statistics are right.
const (
	rightStrings  = 1 // HIVE-8732
	rightTimes    = 6 // ORC-135
	rightDecimals = 7 // ORC-517
)

// bounds reads what a stripe's statistics say of a column. It says nothing of damaged ones.
func (f *File) bounds(statistics []byte, path []int) row.Bounds {
	n := f.root
	for _, i := range path {
		n = n.children[i]
	}
	stripe, _ := parseMessage(statistics)
	columns := stripe.all(stripeColumns)
	if n.id >= len(columns) {
		return row.Bounds{}
	}
	m, _ := parseMessage(columns[n.id])
	return row.Bounds{
		NoNulls: m.has(statsHasNull) && m.size(statsHasNull) == 0,
		AllNull: m.has(statsValues) && m.size(statsValues) == 0 && m.size(statsHasNull) != 0,
		Range:   f.valueRange(n, m),
	}
}

// pair returns the two bounds in a part of a column's statistics, or nil.
func pair(m message, part, least, most protowire.Number) []field {
	stored, _ := m.find(part)
	inner, _ := parseMessage(stored.bytes)
	low, hasLow := inner.find(least)
	high, hasHigh := inner.find(most)
	if !hasLow || !hasHigh {
		return nil
	}
	return []field{low, high}
}

func (f *File) valueRange(n *node, m message) *row.Vector {
	v := new(row.Vector)
	since := func(version int64) bool { return !f.isJava || f.writerVersion >= version }
	switch t := n.Type; {
	case byteKind <= n.kind && n.kind <= longKind:
		for _, bound := range pair(m, statsInts, boundLeast, boundMost) {
			v.AddInt(unzigzag(bound.value))
		}
	case t.Kind == row.Float:
		for _, bound := range pair(m, statsFloats, boundLeast, boundMost) {
			v.AddFloat(math.Float64frombits(bound.value))
		}
	case t.Kind == row.String && n.kind != charKind && since(rightStrings):
		for _, bound := range pair(m, statsStrings, boundLeast, boundMost) {
			v.AddString(string(bound.bytes))
		}
	case t.Kind == row.Decimal && t.Precision > 0 && since(rightDecimals):
		for _, bound := range pair(m, statsDecimals, boundLeast, boundMost) {
			d, err := decimal.Parse(string(bound.bytes))
			if scaled, exact := d.Rescale(t.Scale); err == nil && exact && scaled.Fits(t.Precision) {
				v.AddDecimal(t, scaled)
			}
		}
	case t.Kind == row.Date:
		for _, bound := range pair(m, statsDates, boundLeast, boundMost) {
			if days := unzigzag(bound.value); !f.oldCalendar || row.FromJulian(days) == days {
				v.AddInt(days)
			}
		}
	case t.Kind == row.Timestamp && since(rightTimes):
		const margin = 24 * 60 * 60 // Writers have not agreed on the zone of these milliseconds.
		for i, bound := range pair(m, statsTimes, boundLeastUTC, boundMostUTC) {
			if seconds := unzigzag(bound.value)/1000 + int64(2*i-1)*margin; row.FromJulianSeconds(seconds) == seconds {
				v.AddInt(seconds)
			}
		}
	}
	if v.Len != 2 {
		return nil
	}
	return v
}

const maxBound = 1 << 10 // bytes of a string in statistics

// summary is what has been written to a column.
type summary struct {
	row.Statistics
	sum float64 // of floats, or of booleans
}

func (s *summary) message(n *node) []byte {
	b := builder{}.number(statsValues, s.Values)
	switch {
	case s.Range.Len == 2:
		b = s.appendRange(b, n)
	case n.Type.Kind == row.Float && s.Values > 0: // There is a NaN, and the sum says so.
		nan := math.NaN()
		b = b.bytes(statsFloats, builder{}.float(boundLeast, nan).float(boundMost, nan).float(floatSum, nan))
	}
	return b.number(statsHasNull, min(s.Nulls, 1))
}

func (s *summary) appendRange(b builder, n *node) builder {
	r, t := &s.Range, n.Type
	switch t.Kind {
	case row.Bool:
		return b.bytes(statsBools, builder{}.bytes(boolCounts, protowire.AppendVarint(nil, uint64(s.sum))))
	case row.Int:
		return b.bytes(statsInts, builder{}.signed(boundLeast, r.Ints[0]).signed(boundMost, r.Ints[1]))
	case row.Date:
		return b.bytes(statsDates, builder{}.signed(boundLeast, r.Ints[0]).signed(boundMost, r.Ints[1]))
	case row.Float:
		bounds := builder{}.float(boundLeast, r.Floats[0]).float(boundMost, r.Floats[1])
		return b.bytes(statsFloats, bounds.float(floatSum, s.sum))
	case row.Timestamp:
		return b.bytes(statsTimes, builder{}.signed(boundLeastUTC, 1000*r.Ints[0]).signed(boundMostUTC, 1000*(r.Ints[1]+1)))
	case row.String, row.Decimal:
		least, most := row.AppendText(nil, t, r, 0), row.AppendText(nil, t, r, 1)
		bounds := builder{}.bytes(boundLeast, least).bytes(boundMost, most)
		switch {
		case t.Kind == row.Decimal:
			return b.bytes(statsDecimals, bounds)
		case len(least) <= maxBound && len(most) <= maxBound:
			return b.bytes(statsStrings, bounds)
		}
		return b.bytes(statsStrings, builder{}.bytes(lowerBound, nil).bytes(upperBound, []byte("\U0010FFFF\U0010FFFF")))
	}
	return b
}
