package decimal_test

import (
	"bytes"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/writable"
)

func Example() {
	price, rate := decimal.MustParse("19.99"), decimal.MustParse("0.075")
	tax := price.Mul(rate)
	fmt.Println(tax, tax.Round(2), price.Add(tax.Round(2)), price.Div(decimal.New(3, 0), 4))
	// Output: 1.49925 1.50 21.49 6.6633
}

// random favours the digits and lengths at which carries and limits lie.
func random(r *rand.Rand) (decimal.Decimal, *big.Rat) {
	digits := make([]byte, []int{1, 3, 9, 18, 19, 20, 37, 38}[r.IntN(8)])
	alphabet := []string{"0123456789", "09", "9", "10"}[r.IntN(4)]
	for i := range digits {
		digits[i] = alphabet[r.IntN(len(alphabet))]
	}
	text := fmt.Sprintf("%s%se-%d", "-"[:r.IntN(2)], digits, []int{0, 2, 2, 18, 19, 38}[r.IntN(6)])
	exact, _ := new(big.Rat).SetString(text)
	return decimal.MustParse(text), exact
}

// fits reports whether a fraction can be written in 38 digits.
func fits(x *big.Rat) bool {
	places, _ := x.FloatPrec()
	digits := strings.NewReplacer("-", "", ".", "").Replace(x.FloatString(places))
	return places <= 38 && len(strings.TrimLeft(digits, "0")) <= 38
}

func check(t *testing.T, what string, want *big.Rat, op func() decimal.Decimal) {
	t.Helper()
	defer func() {
		if p := recover(); p != nil && fits(want) {
			t.Fatalf("%s: %v", what, p)
		}
	}()
	if got := op(); got.Rat().Cmp(want) != 0 || !got.Fits(38) {
		t.Fatalf("%s = %v, want %s", what, got, want.FloatString(40))
	}
}

func TestAgainstFractions(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	codec, err := writable.For[decimal.Decimal]()
	if err != nil {
		t.Fatal(err)
	}
	for range 5000 {
		a, x := random(r)
		b, y := random(r)
		check(t, fmt.Sprint(a, "+", b), new(big.Rat).Add(x, y), func() decimal.Decimal { return a.Add(b) })
		check(t, fmt.Sprint(a, "-", b), new(big.Rat).Sub(x, y), func() decimal.Decimal { return a.Sub(b) })
		check(t, fmt.Sprint(a, "*", b), new(big.Rat).Mul(x, y), func() decimal.Decimal { return a.Mul(b) })
		if y.Sign() != 0 { // FloatString rounds halves away from zero too.
			want, _ := new(big.Rat).SetString(new(big.Rat).Quo(x, y).FloatString(3))
			check(t, fmt.Sprint(a, "/", b), want, func() decimal.Decimal { return a.Div(b, 3) })
		}
		rounded, _ := new(big.Rat).SetString(x.FloatString(1))
		check(t, fmt.Sprint("round ", a), rounded, func() decimal.Decimal { return a.Round(1) })

		byKey := bytes.Compare(codec.AppendKey(nil, a), codec.AppendKey(nil, b))
		if want := x.Cmp(y); a.Compare(b) != want || byKey != want {
			t.Fatalf("%v against %v: %d, and by key %d", a, b, a.Compare(b), byKey)
		}
		encoded, _ := codec.Append(nil, a)
		back, err := codec.Decode(string(encoded))
		nearest, _ := x.Float64()
		if err != nil || back != a || a.String() != x.FloatString(a.Scale()) || a.Float64() != nearest {
			t.Fatalf("%v came back as %v, %v, and is the float %v", a, back, err, a.Float64())
		}
	}
}

func TestOneKeyAtEveryScale(t *testing.T) {
	codec, _ := writable.For[decimal.Decimal]()
	a, b := decimal.MustParse("-12.5"), decimal.MustParse("-12.500")
	if codec.Hash(a) != codec.Hash(b) || codec.Compare(a, b) != 0 {
		t.Error("equal numbers would meet different reducers")
	}
}

func TestParseRefuses(t *testing.T) {
	for _, s := range []string{"", "-", ".", "1.2.3", "1,5", ".-5", "1e", "1e99", "0x10", "1_0", " 1", "1e-39", "NaN"} {
		if d, err := decimal.Parse(s); err == nil {
			t.Errorf("%q was read as %v", s, d)
		}
	}
}
