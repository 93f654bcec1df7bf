package java

import "math"

// Java's Math.log, log10, exp, pow, sin, cos and tan may be off by one in the last
// bit, but on OpenJDK they almost always give the nearest double. Go's often do
// not: its Log10(1000) is below 3. So these functions work in twice the
// precision and round once.

// A wide is the number hi+lo, where lo is too small to change hi.
type wide struct{ hi, lo float64 }

var (
	ln2    = wide{0.6931471805599453, 2.3190468138462996e-17}
	ln10   = wide{2.302585092994046, -2.1707562233822494e-16}
	halfPi = wide{1.5707963267948966, 6.123233995736766e-17}
)

func exactSum(a, b float64) wide {
	s := a + b
	v := s - a
	return wide{s, (a - (s - v)) + (b - v)}
}

func (a wide) add(b wide) wide {
	s := exactSum(a.hi, b.hi)
	return exactSum(s.hi, s.lo+a.lo+b.lo)
}

func (a wide) mul(b wide) wide {
	p := float64(a.hi * b.hi)
	return exactSum(p, math.FMA(a.hi, b.hi, -p)+float64(a.hi*b.lo)+float64(a.lo*b.hi))
}

func (a wide) div(b wide) wide {
	q := a.hi / b.hi
	return exactSum(q, a.add(b.mul(wide{hi: -q})).hi/b.hi)
}

// series returns the Taylor series 1 + x/d(1) + x²/(d(1)d(2)) + ... of n terms.
func series(x wide, n int, d func(i int) int) wide {
	sum := wide{hi: 1}
	for i := n; i > 0; i-- {
		sum = sum.mul(x).div(wide{hi: float64(d(i))}).add(wide{hi: 1})
	}
	return sum
}

func wideExp(x wide) float64 {
	k := math.Round(x.hi / ln2.hi)
	r := x.add(ln2.mul(wide{hi: -k}))
	e := series(wide{r.hi / 16, r.lo / 16}, 10, func(i int) int { return i })
	for range 4 {
		e = e.mul(e)
	}
	return math.Ldexp(e.hi, int(k))
}

// wideLog sums 2(s + s³/3 + s⁵/5 + ...) for s = (f-1)/(f+1), x = f×2^k.
func wideLog(x float64) wide {
	f, k := math.Frexp(x)
	if f < math.Sqrt2/2 {
		f, k = 2*f, k-1
	}
	s := wide{hi: f - 1}.div(exactSum(f, 1))
	s2 := s.mul(s)
	var sum wide
	for n := 31.0; n > 7; n -= 2 {
		sum.hi = float64(sum.hi*s2.hi) + 2/n
	}
	for n := 7.0; n > 0; n -= 2 {
		sum = sum.mul(s2).add(wide{hi: 2}.div(wide{hi: n}))
	}
	return ln2.mul(wide{hi: float64(k)}).add(s.mul(sum))
}

func positive(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// Log is Math.log. It may differ from Java's in the last bit, but seldom does.
func Log(x float64) float64 {
	if !positive(x) {
		return math.Log(x)
	}
	return wideLog(x).hi
}

// Log10 is Math.log10. See [Log].
func Log10(x float64) float64 {
	if !positive(x) {
		return math.Log10(x)
	}
	return wideLog(x).div(ln10).hi
}

// Exp is Math.exp. See [Log].
func Exp(x float64) float64 {
	if math.Abs(x) < 750 {
		return wideExp(wide{hi: x})
	}
	return math.Exp(x)
}

// Pow is Math.pow. See [Log].
func Pow(x, y float64) float64 {
	switch size := math.Abs(x); {
	case y == 2:
		return x * x
	case math.IsNaN(y) || size == 1 && math.IsInf(y, 0):
		return math.NaN()
	case positive(size) && (x > 0 || y == math.Trunc(y)) && math.Abs(y*math.Log(size)) < 750:
		p := wideExp(wideLog(size).mul(wide{hi: y}))
		if x < 0 && math.Mod(y, 2) != 0 {
			return -p
		}
		return p
	}
	return math.Pow(x, y)
}

// Sin is Math.sin. See [Log].
func Sin(x float64) float64 {
	if x != 0 && math.Abs(x) < 1e6 {
		return sine(x, 0).hi
	}
	return math.Sin(x)
}

// Cos is Math.cos. See [Log].
func Cos(x float64) float64 {
	if math.Abs(x) < 1e6 {
		return sine(x, 1).hi
	}
	return math.Cos(x)
}

// Tan is Math.tan. See [Log].
func Tan(x float64) float64 {
	if x != 0 && math.Abs(x) < 1e6 {
		return sine(x, 0).div(sine(x, 1)).hi
	}
	return math.Tan(x)
}

// sine returns the sine of x plus some quarter turns.
func sine(x float64, quarters int) wide {
	k := math.Round(x / halfPi.hi)
	p := float64(k * halfPi.hi)
	r := exactSum(x-p, -math.FMA(k, halfPi.hi, -p)).add(wide{hi: -k}.mul(wide{halfPi.lo, -1.4973849048591698e-33}))
	quarters += int(k)
	odd := 1 - quarters&1
	y := series(r.mul(wide{-r.hi, -r.lo}), 11, func(i int) int { return (2*i + odd) * (2*i + odd - 1) })
	if odd == 1 {
		y = y.mul(r)
	}
	return y.mul(wide{hi: float64(1 - quarters&2)})
}
