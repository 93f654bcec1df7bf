package java

import "math"

// For these functions Math calls StrictMath, whose result is fixed to the last bit: it is that of the formulas and
// coefficients that fdlibm publishes. Go's own use other formulas. Each product is converted, so that no processor
// fuses it with a sum.

// polynomial returns c[0] + x×(c[1] + x×(...)).
func polynomial(x float64, c ...float64) float64 {
	sum := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		sum = c[i] + float64(x*sum)
	}
	return sum
}

// upperHalf returns x with its last 32 bits cleared, so that a product of two is exact.
func upperHalf(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ (1<<32 - 1)) }

// arcsineRest returns asin(x)/x - 1, given x².
func arcsineRest(square float64) float64 {
	above := polynomial(square, 1.66666666666666657415e-01, -3.25565818622400915405e-01, 2.01212532134862925881e-01,
		-4.00555345006794114027e-02, 7.91534994289814532176e-04, 3.47933107596021167570e-05)
	below := polynomial(square, 1, -2.40339491173441421878e+00, 2.02094576023350569471e+00,
		-6.88283971605453293030e-01, 7.70381505559019352791e-02)
	return square * above / below
}

// halfChord returns √((1-x)/2) as its upper half and what that lacks.
func halfChord(x float64) (root, upper, lower float64) {
	square := float64((1 - x) / 2)
	root = math.Sqrt(square)
	upper = upperHalf(root)
	return root, upper, (square - float64(upper*upper)) / (root + upper)
}

// Asin is Math.asin.
func Asin(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size >= 1 || size < 0x1p-27:
		return math.Asin(x)
	case size < 0.5:
		return x + float64(x*arcsineRest(x*x))
	}
	root, upper, lower := halfChord(size)
	rest := float64(root * arcsineRest((1-size)/2))
	if size >= upperHalf(0.975) {
		return math.Copysign(halfPi.hi-(2*(root+rest)-halfPi.lo), x)
	}
	const quarterPi = float64(math.Pi / 4)
	return math.Copysign(quarterPi-((2*rest-(halfPi.lo-2*lower))-(quarterPi-2*upper)), x)
}

// Acos is Math.acos.
func Acos(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size >= 1:
		return math.Acos(x)
	case size < 0.5:
		return halfPi.hi - (x - (halfPi.lo - float64(x*arcsineRest(x*x))))
	}
	root, upper, lower := halfChord(size)
	rest := float64(root * arcsineRest((1-size)/2))
	if x < 0 {
		return math.Pi - 2*(root+(rest-halfPi.lo))
	}
	return 2 * (upper + (rest + lower))
}

// Atan is Math.atan.
func Atan(x float64) float64 {
	var near wide // the arctangent of 1/2, 1, 3/2 or infinity
	t := math.Abs(x)
	switch {
	case t < 0x1p-29:
		return x
	case t < 7./16:
	case t < 11./16:
		near, t = wide{4.63647609000806093515e-01, 2.26987774529616870924e-17}, (2*t-1)/(2+t)
	case t < 19./16:
		near, t = wide{7.85398163397448278999e-01, 3.06161699786838301793e-17}, (t-1)/(t+1)
	case t < 39./16:
		near, t = wide{9.82793723247329054082e-01, 1.39033110312309984516e-17}, (t-1.5)/(1+float64(1.5*t))
	default:
		near, t = halfPi, -1/t
	}
	square := t * t
	fourth := square * square
	odd := polynomial(fourth, 3.33333333333329318027e-01, 1.42857142725034663711e-01, 9.09088713343650656196e-02,
		6.66107313738753120669e-02, 4.97687799461593236017e-02, 1.62858201153657823623e-02)
	even := polynomial(fourth, -1.99999999998764832476e-01, -1.11111104054623557880e-01, -7.69187620504482999495e-02,
		-5.83357013379057348645e-02, -3.65315727442169155270e-02)
	excess := float64(t * (float64(square*odd) + float64(fourth*even)))
	return math.Copysign(near.hi-((excess-near.lo)-t), x)
}

// Atan2 is Math.atan2.
func Atan2(y, x float64) float64 {
	if !positive(math.Abs(x)) || !positive(math.Abs(y)) {
		return math.Atan2(y, x)
	}
	angle := Atan(math.Abs(y / x))
	if x < 0 {
		angle = math.Pi - (angle - 2*halfPi.lo)
	}
	return math.Copysign(angle, y)
}

// Tanh is Math.tanh. Where the processor fuses products with sums, its last bit may differ from Java's.
func Tanh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 0x1p-55 || size >= 22:
		return math.Tanh(x)
	case size >= 1:
		return math.Copysign(1-2/(math.Expm1(2*size)+2), x)
	default:
		t := math.Expm1(-2 * size)
		return math.Copysign(t/(t+2), x)
	}
}

// Cbrt is Math.cbrt.
func Cbrt(x float64) float64 {
	size := math.Abs(x)
	switch {
	case !positive(size):
		return x
	case size < 0x1p-1022:
		return Cbrt(x*0x1p54) * 0x1p-18
	}
	// A third of the exponent gives 5 bits, a rational function 23, and one step of Newton's method the rest.
	root := math.Float64frombits((math.Float64bits(size)>>32/3 + 715094163) << 32)
	s := 19./35 + float64(root*root/size*root)
	root *= 5./14 + 45./28/(s+99./70-864./1225/s)
	root = math.Float64frombits((math.Float64bits(root)>>32 + 1) << 32)
	other := size / (root * root)
	return math.Copysign(root+float64(root*((other-root)/(2*root+other))), x)
}

// Hypot is Math.hypot.
func Hypot(x, y float64) float64 {
	a, b := max(math.Abs(x), math.Abs(y)), min(math.Abs(x), math.Abs(y))
	if !positive(a) || b < a*0x1p-60 || b == 0 {
		return math.Hypot(x, y)
	}
	_, scale := math.Frexp(a)
	a, b = math.Ldexp(a, -scale), math.Ldexp(b, -scale)
	var most, rest float64 // of the sum of the squares
	if gap := a - b; gap > b {
		upper := upperHalf(a)
		most, rest = float64(upper*upper), float64(b*b)+float64((a-upper)*(a+upper))
	} else { // the sum is 2ab + gap²
		upperA, upperB := upperHalf(2*a), upperHalf(b)
		most, rest = float64(upperA*upperB), float64(gap*gap)+(float64(upperA*(b-upperB))+float64((2*a-upperA)*b))
	}
	return math.Ldexp(math.Sqrt(most+rest), scale)
}
