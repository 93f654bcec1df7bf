package java

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/gomr-project/gomr/internal/testing/testenv"

	"github.com/gomr-project/gomr/internal/base/javalang"
)

// A quiz is a list of questions for testdata/Oracle.java, with our answers.
type quiz struct {
	*rand.Rand
	input   strings.Builder
	asked   []string
	answers []string
}

func (q *quiz) ask(answer func() any, op string, args ...any) {
	q.input.WriteString(op)
	for _, a := range args {
		if f, ok := a.(float64); ok {
			a = int64(math.Float64bits(f))
		}
		fmt.Fprintf(&q.input, " %x", fmt.Sprint(a))
	}
	q.input.WriteByte('\n')
	var got string
	if e := Try(func() { got = Encode(ValueOf(answer())) }, "Exception"); e != nil {
		got = "!" + e.Class
	}
	q.asked, q.answers = append(q.asked, fmt.Sprintf("%s %#v", op, args)), append(q.answers, got)
}

func list(values ...any) string { return ListString(Apply(values, ValueOf)) }

func words(values ...any) string { return strings.Join(Apply(values, ValueOf), " ") }

func pick[T any](q *quiz, choices ...T) T { return choices[q.IntN(len(choices))] }

func (q *quiz) text(most int, pieces ...string) (s string) {
	for range q.IntN(most + 1) {
		s += pick(q, pieces...)
	}
	return s
}

func (q *quiz) double() float64 {
	digits := float64(q.Int64N(int64(javalang.BigPow(1+q.IntN(8), 0).Uint64())) * pick[int64](q, 1, 5, -1))
	return pick(q, math.Float64frombits(q.Uint64()), digits/math.Pow10(q.IntN(9)), digits*math.Pow10(q.IntN(25)),
		digits/float64(1+q.IntN(999)), math.Ldexp(1, q.IntN(2098)-1074), math.Ldexp(digits, q.IntN(160)-80))
}

func TestAgainstJDK(t *testing.T) {
	testenv.Java(t)
	for name, c := range map[string]struct {
		ask       func(*quiz)
		mayDiffer float64
	}{
		"numbers": {ask: askNumbers}, "strings": {ask: askStrings}, "regex": {ask: askRegex}, "formats": {ask: askFormats},
		"dates": {ask: askDates}, "collections": {ask: askCollections}, "math": {askMath, 0.002},
		"strict": {ask: askStrictMath},
	} {
		t.Run(name, func(t *testing.T) {
			q := &quiz{Rand: rand.New(rand.NewPCG(1, 2))}
			c.ask(q)
			cmd := exec.Command("java", "testdata/Oracle.java")
			cmd.Stdin, cmd.Stderr = strings.NewReader(q.input.String()), os.Stderr
			out, err := cmd.Output()
			lines := strings.Split(string(out), "\n")
			if err != nil || len(lines) != len(q.asked)+1 {
				t.Fatalf("the JDK gave %d answers to %d questions: %v", len(lines)-1, len(q.asked), err)
			}
			var wrong []string
			for i, got := range q.answers {
				if want := string(Must(hex.DecodeString(lines[i]))); got != want {
					wrong = append(wrong, fmt.Sprintf("%s\n\tgot  %.300q\n\twant %.300q", q.asked[i], got, want))
				}
			}
			t.Logf("%d of %d answers differ", len(wrong), len(q.asked))
			if float64(len(wrong)) > c.mayDiffer*float64(len(q.asked)) {
				t.Error(strings.Join(wrong[:min(len(wrong), 12)], "\n"))
			}
		})
	}
}

func askNumbers(q *quiz) {
	for range 60000 {
		f := q.double()
		q.ask(func() any { return f }, "double", f)
		g := pick(q, float32(f), math.Float32frombits(q.Uint32()))
		q.ask(func() any { return g }, "float", int32(math.Float32bits(g)))
	}
	for i := range 5000 {
		f := q.double()
		q.ask(func() any { return words(Int(f), Long(f), Round(f), RoundFloat(float32(f)), HashDouble(f)) }, "cast", f)
		s := q.text(4, "1", "0", "99999", "-", "+", ".", "e", " ", "d", "F", "0x", "p", "_", "NaN", "Infinity", "inf", "٣")
		q.ask(func() any { return words(Must(ParseDouble(s)), Must(ParseFloat(s))) }, "parseDouble", s)
		q.ask(func() any { return words(Must(ParseInt(s)), Must(ParseRadix[int64](s, 16))) }, "parseInt", s)
		r := NewRandom(int64(i))
		q.ask(func() any {
			return list(r.Int(), r.IntN(64), r.IntN(1.5e9), r.Long(), r.Double(), r.Float(), r.Bool())
		}, "random", i)
	}
}

func askMath(q *quiz) {
	for range 3000 {
		x, y := float64(q.IntN(10000))/pick(q, 1., 7, 1000), float64(q.IntN(200)-100)/pick(q, 1., 10, 77)
		for _, name := range []string{"log", "log10", "exp", "pow", "sin", "cos", "tan"} {
			q.ask(func() any {
				return map[string]float64{
					"log":   Log(x),
					"log10": Log10(x),
					"exp":   Exp(y),
					"pow":   Pow(x, y),
					"sin":   Sin(y),
					"cos":   Cos(y),
					"tan":   Tan(y),
				}[name]
			}, "math", name, x, y)
		}
	}
}

func askStrictMath(q *quiz) {
	for range 5000 {
		x, y := pick(q, 2*q.Float64()-1, 6*q.Float64(), q.double()), pick(q, 6*q.Float64()-3, q.double())
		q.ask(func() any { return list(Asin(x), Acos(x), Atan(x), Atan2(x, y), Hypot(x, y), Cbrt(x)) }, "strict", x, y)
		if runtime.GOARCH == "amd64" {
			q.ask(func() any { return list(Tanh(x), math.Log1p(x)) }, "unfused", x)
		}
	}
}

func askStrings(q *quiz) {
	letters := []string{"a", "A", "b", " ", "\v", ",", "é", "É", "ß", "İ", "ı", "😀", "😁", "\uFFEE", "한", "abcdefgh"}
	for range 8000 {
		raw := q.text(5, "a", "\x80", "\xbf", "\xc0", "\xc3", "\xe0", "\xe2", "\xed", "\xa0", "\xf0", "\x9f", "\xf4", "\xff")
		q.ask(func() any { return Decode(raw) }, "decode", raw)
		s, u, i, j := q.text(6, letters...), q.text(2, letters...), q.IntN(6)-1, q.IntN(8)
		q.ask(func() any {
			return list(Length(s), HashCode(s), Compare(s, u), EqualFold(s, u), IndexFrom(s, u, i), LastIndexFrom(s, u, i),
				Trim(s), ToUpper(s), ToLower(s), new(StringBuilder).Append(s).Reverse())
		}, "string", s, u, i)
		q.ask(func() any { return Substring(s, i, j) + SubstringFrom(s, j) + FromChars(CharAt(s, i)) }, "substring", s, i, j)
		keep := q.IntN(2) == 0
		q.ask(func() any {
			var tokens []string
			for t := NewTokenizer(s, u).KeepDelimiters(keep); t.Count() > 0; {
				tokens = append(tokens, t.Next())
			}
			return ListString(tokens)
		}, "tokens", s, u, keep)
	}
}

func (q *quiz) regex(depth int) (s string) {
	for range 1 + q.IntN(3) {
		if depth > 0 && q.IntN(3) == 0 {
			s += pick(q, "(", "(", "(?:", "(?i:", "(?m:", "(?s:") + q.regex(depth-1) + pick(q, "", "|"+q.regex(depth-1)) + "a)"
		} else {
			s += pick(q, "a", "b", "A", ",", ".", `\s`, `\S`, `\w`, `\W`, `\d`, "[ab]", "[^a,]", "[]a-]", `[\w&&[^b]]`, `\p{L}`,
				`\p{Punct}`, `\P{Lu}`,
				"é", `\.`, `\x61`, `\Q.\E`, `[a-z[0-9]]`, `\h`, `\p{IsLatin}`)
		}
		s += pick(q, "", "", "", "*", "+", "?", "*?", "+?", "{2}", "{1,2}", "??")
		s += pick(q, "", "", "", "", "", "", "", "", "^", "$", `\b`, `\B`, `\Z`,
			"(?=a)", "(?![ab])", "(?<=a|b,)", "(?<!,)", "a*+", "(?>a|ab)", `(.)\1`, "(?i)", "(?m)")
	}
	return s
}

func askRegex(q *quiz) {
	for range 20000 {
		expr := pick(q, q.regex(0), q.regex(2), q.regex(1),
			pick(q, "", ",", "|", ".", "ab", "(", "[a", "*", `\y`, "a{2,1}", `,(?=(?:[^A]*A[^A]*A)*[^A]*$)`))
		s, limit := q.text(9, "a", "a", "b", "A", ",", " ", "\n", "\r\n", "\v", "1", "é", ".", "😀", "😀", "𝐀"), q.IntN(4)-1
		q.ask(func() any {
			var found []string
			m := Compile(expr).Matcher(s)
			for m.Find() {
				for g := range m.GroupCount() + 1 {
					found = append(found, fmt.Sprint(m.Start(g), ":", Or(Ptr(m.Lookup(g)), "null")))
				}
			}
			return words(ListString(found), m.Matches(), m.ReplaceAll(`<$0\$>`)+m.ReplaceAll("-")+
				ValueOf(m.FindFrom(min(Length(s), limit+1)) && m.End(0)%2 == 0)+ListString(SplitN(s, expr, limit)))
		}, "regex", expr, s, limit)
	}
}

func askFormats(q *quiz) {
	for range 20000 {
		f := q.double()
		format := pick(q, "%f",
			"%.2f", "%.0f", "%,.1f", "%010.3f", "%-9.1f|", "%+(.4f", "%e", "%.2E", "%g", "%.3g", "%s", "%d", "%.20f")
		q.ask(func() any { return Format(format, f) }, "formatDouble", format, f)
		pattern := pick(q, "#.##", "0.00", "#,##0.00", "#", "0", "#.0", ".##", "00.0#%", "$#,###.000;(#)", "0.000",
			"#0.0000000000", "'#'0 x", "###.###", "0.")
		mode := pick(q, RoundHalfEven, RoundHalfEven, RoundHalfUp, RoundDown, RoundCeiling)
		if math.Abs(f) > 0.01 || mode == RoundHalfEven {
			q.ask(func() any {
				d := NewDecimalFormat(pattern)
				d.Rounding = mode
				return words(d.Format(f), d.FormatInt(Long(f)))
			}, "decimal", pattern, f, int(mode))
		}
	}
	for range 2000 {
		n, s := int32(q.Uint32())>>q.IntN(32), q.text(3, "a", "😀", "ß")
		format := q.text(2, "%1$d",
			"%1$05d", "%1$,12d", "%1$x", "%2$#X", "%1$o", "%3$5s", "%3$-4.1S|", "%4$d", "%4$b", "%%", "%n", "%5$s", "%1$f",
			"%1$(d%<s")
		q.ask(func() any { return Format(format, n, int64(n), s, nil) }, "formatInt", format, n, s)
		x, y := q.text(3, "1", "25", "00", ".", "-", "e3", "E-9"), float64(q.IntN(999)-500)/pick(q, 8., 10)
		scale, mode := q.IntN(6)-1, RoundingMode(q.IntN(8))
		q.ask(func() any {
			x, y := Must(ParseBigDecimal(x)), ExactBigDecimal(y)
			return list(x.Add(y), x.Mul(x).StripZeros(), y.Div(x, scale, mode), x.MovePoint(scale), x.Float64())
		}, "big", x, y, scale, int(mode))
	}
}

func askDates(q *quiz) {
	for range 10000 {
		zone, millis := pick(q, "UTC", "America/New_York", "GMT+05:30", "Europe/Berlin"), q.Int64N(2e12)
		if zone == "UTC" && q.IntN(4) == 0 {
			millis = -q.Int64N(6e13)
		}
		pattern := pick(q, "yyyy-MM-dd", "dd/MM/yy", "yyyyMMddHHmmss", "EEE, d MMM yyyy h:mm a", "dd/MMM/yyyy:HH:mm:ss Z",
			"yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
			"MMMM yyyy", "EEE MMM dd HH:mm:ss zzz yyyy", "yyyy D", "HH:mm", "YYYY-MM-dd", "yyyy-M-d k")
		f := NewDateFormat(pattern)
		f.Zone, f.Lenient = Zone(zone), q.IntN(3) > 0
		text := f.Format(time.UnixMilli(millis))
		q.ask(func() any { return text }, "date", pattern, zone, millis)
		i := q.IntN(len(text))
		if zone == "UTC" && !strings.ContainsAny(pattern, "zZXY") {
			text = text[:i] + pick(q, "", "3", " ", "x", "0") + text[i+q.IntN(2):]
		}
		q.ask(func() any { return Must(f.Parse(text)).UnixMilli() }, "parseDate", pattern, zone, text, f.Lenient)

		millis = max(millis, 1e12)
		field := pick[int32](q, Year, Month, DayOfMonth, DayOfYear, DayOfWeek, Hour, HourOfDay, Minute, Millisecond,
			WeekOfMonth)
		n, v := q.Int32N(50)-25, 1+q.Int32N(4)
		if field == Year {
			v += 2000
		}
		q.ask(func() any {
			c := NewCalendar(time.UnixMilli(millis).In(f.Zone))
			c.Add(field, n)
			added := words(c.Time().UnixMilli(), c.Get(field), c.DaysInMonth())
			c.Set(field, v)
			return words(added, c.Time().UnixMilli())
		}, "calendar", zone, millis, field, n, v)
	}
}

func askCollections(q *quiz) {
	text := func(n int32) string { return strconv.Itoa(int(n)) }
	for seed := range 400 {
		kind, stride := pick(q, "hash", "hash", "small", "table", "linked", "tree"), pick[int32](q, 1, 16, 64, 1024, 65537,
			-4096)
		q.ask(func() any {
			r, trace := NewRandom(int64(seed)), int32(0)
			m := map[string]*Map[int32, int32]{
				"hash": NewHashMap[int32, int32](HashInt, Same), "small": NewHashMap[int32, int32](HashInt, Same).WithCapacity(3),
				"table": NewHashtable[int32, int32](HashInt, Same), "linked": NewLinkedHashMap[int32, int32](HashInt, Same),
				"tree": NewTreeMap[int32, int32](cmp.Compare),
			}[kind]
			for i := range int32(600) {
				key, choice := r.IntN(150)*stride, r.IntN(100)
				switch {
				case choice < 50:
					m.Put(key, i)
				case choice < 65:
					m.Merge(key, 1, func(a, b int32) int32 { return a + b })
				case choice < 98:
					m.Remove(key)
				case choice == 98:
					m.KeyIterator().RemoveIf(func(k int32) bool { return k%7 == key%7 })
				case kind == "tree":
					trace += hashAll(OrZero(m.Below(key, true).KeyOrNil()), OrZero(m.Above(key, false).KeyOrNil()))
				}
				trace = 31*trace + hashAll(slices.Collect(m.Keys())...)
			}
			values := NewHashSet[int32](HashInt, Same).From(slices.Collect(m.Values()))
			return words(trace,
				MapString(NewHashMap[int32, int32](HashInt, Same).PutAll(m), text, text)+ListString(Apply(values.Slice(), text)))
		}, "map", kind, seed, stride)

		size, tie := q.IntN(pick(q, 40, 3000)), q.IntN(3)-1
		q.ask(func() any {
			r, trace := NewRandom(int64(seed)), int32(0)
			var values []int32
			for i, v := 0, int32(0); i < size; i++ {
				if r.IntN(40) == 0 {
					v = r.IntN(300)
				} else {
					v += r.IntN(3)
				}
				values = append(values, v*10000+int32(i))
			}
			order := func(x, y int32) int {
				trace = 31*trace + x - y
				if x/10000 == y/10000 {
					return tie
				}
				return int(x - y)
			}
			heap := NewPriorityQueue(order)
			for _, v := range values {
				heap.Add(v)
				if v%3 == 0 {
					heap.Poll()
				}
			}
			Sort(values, order)
			return words(trace, hashAll(values...), hashAll(heap.Slice()...))
		}, "sort", seed, size, tie)
	}
}

func hashAll(hashes ...int32) int32 { return HashSlice(hashes, HashInt) }
