package chrono

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/gomr-project/gomr/java"
)

// A Formatter is a DateTimeFormatter in the en_US locale, for the common letters of a pattern.
type Formatter struct {
	parts   []string // each is a run of one letter, or else text with a quote before it
	pattern *regexp.Regexp
	strict  bool // 30 February is an error, and not the end of that month
}

// forms has the pattern that each known run of letters reads.
var forms = map[string]string{
	"yyyy": `\d{4}|\+\d{5,9}`, "uuuu": `-?\d{4}|[-+]\d{5,9}`, "yy": `\d\d`,
	"MM": `\d\d`, "M": `\d+`, "dd": `\d\d`, "d": `\d+`,
	"HH": `\d\d`, "H": `\d+`, "mm": `\d\d`, "ss": `\d\d`, "SSS": `\d{3}`,
	"MMM": `[A-Z][a-z]{2}`, "MMMM": `[A-Z][a-z]+`, "E": `[A-Z][a-z]{2}`, "EEE": `[A-Z][a-z]{2}`, "EEEE": `[A-Z][a-z]+`,
}

// layouts has Go's layout for each run of letters that stands for a name.
var layouts = map[string]string{"MMM": "Jan", "MMMM": "January", "E": "Mon", "EEE": "Mon", "EEEE": "Monday"}

// ISODate is DateTimeFormatter.ISO_LOCAL_DATE.
var ISODate = strictly("uuuu-MM-dd")

func strictly(pattern string) *Formatter {
	f := java.Must(ParsePattern(pattern))
	f.strict = true
	return f
}

var patternPart = regexp.MustCompile(`'[^']+'|y+|u+|M+|d+|H+|m+|s+|S+|E+|(?s:.)`)

// ParsePattern is DateTimeFormatter.ofPattern. Its error wraps [errors.ErrUnsupported].
func ParsePattern(pattern string) (*Formatter, error) {
	f, source := new(Formatter), ""
	seen := map[byte]bool{}
	for _, part := range patternPart.FindAllString(pattern, -1) {
		text := strings.Trim(part, "'")
		special := text == part && (unicode.IsLetter(rune(part[0])) || strings.Contains("[]{}#", part))
		switch {
		case forms[part] != "" && !seen[part[0]]:
			seen[part[0]] = true
			f.parts, source = append(f.parts, part), source+"("+forms[part]+")"
		case special || text == "" || strings.Contains(pattern, "''"):
			return nil, fmt.Errorf("%s in the pattern %s: %w", part, pattern, errors.ErrUnsupported)
		default:
			f.parts, source = append(f.parts, "'"+text), source+"("+regexp.QuoteMeta(text)+")"
		}
	}
	var err error
	f.pattern, err = regexp.Compile("^" + source + "$")
	return f, err
}

// FormatDate formats a LocalDate, which has no time of day.
func (f *Formatter) FormatDate(t time.Time) string {
	if slices.ContainsFunc(f.parts, func(part string) bool { return strings.Contains("HmsS", part[:1]) }) {
		panic(java.NewException("UnsupportedTemporalTypeException", "Unsupported field"))
	}
	return f.Format(t)
}

// Format formats a LocalDateTime.
func (f *Formatter) Format(t time.Time) string {
	var b strings.Builder
	for _, part := range f.parts {
		n := t.Year()
		switch i := strings.IndexByte("MdHms", part[0]); {
		case part[0] == '\'':
			b.WriteString(part[1:])
			continue
		case layouts[part] != "":
			b.WriteString(t.Format(layouts[part]))
			continue
		case i >= 0:
			n = fields(t)[i+1]
		case part == "SSS":
			n = t.Nanosecond() / 1e6
		case part == "yy":
			n = max(n, 1-n) % 100
		case part == "yyyy": // the year of its era
			n = max(n, 1-n)
		}
		if n > 9999 {
			b.WriteByte('+')
		}
		fmt.Fprintf(&b, "%.*d", len(part), n)
	}
	return b.String()
}

// ParseDate is LocalDate.parse.
func (f *Formatter) ParseDate(s string) time.Time {
	t, _ := f.read(s)
	return t.Truncate(secondsPerDay * time.Second)
}

// Parse is LocalDateTime.parse.
func (f *Formatter) Parse(s string) time.Time {
	t, hasTime := f.read(s)
	checkParsed(hasTime, s)
	return t
}

func checkParsed(ok bool, s string) {
	if !ok {
		panic(java.NewException("DateTimeParseException", "Text '"+s+"' could not be parsed"))
	}
}

// read parses a date, and reports whether it has a time of day.
func (f *Formatter) read(s string) (t time.Time, hasTime bool) {
	match := f.pattern.FindStringSubmatch(s)
	checkParsed(match != nil, s)
	v := map[byte]int{}
	for i, part := range f.parts {
		if part[0] != '\'' && part[0] != 'E' {
			n, ok := number(part, match[i+1])
			checkParsed(ok, s)
			v[strings.Replace(part, "u", "y", 1)[0]] = n
		}
	}
	has := func(letter byte) bool {
		_, ok := v[letter]
		return ok
	}
	year, month := v['y'], time.Month(v['M'])
	day := min(v['d'], daysIn(year, month))
	midnight := v['H'] == 24 && v['m']+v['s']+v['S'] == 0 && !f.strict
	checkParsed(has('y') && 1 <= month && month <= 12 && 1 <= day && v['d'] <= 31 && (day == v['d'] || !f.strict), s)
	checkParsed((v['H'] < 24 || midnight) && v['m'] < 60 && v['s'] < 60, s)
	t = time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	for i, part := range f.parts {
		checkParsed(part[0] != 'E' || t.Format(layouts[part]) == match[i+1], s)
	}
	hasTime = has('H') && (has('m') || !has('s')) && (has('s') || !has('S'))
	return time.Date(year, month, day, v['H'], v['m'], v['s'], v['S']*1e6, time.UTC), hasTime
}

// number returns the value of the text that a part has read.
func number(part, text string) (n int, ok bool) {
	if layout := layouts[part]; layout != "" {
		t, err := time.Parse(layout, text)
		return int(t.Month()), err == nil
	}
	n, err := strconv.Atoi(text)
	if part == "yy" {
		n += 2000
	}
	return n, err == nil && (n > 0 || part != "yyyy" && text[0] != '-' || n < 0)
}

var isoTime = regexp.MustCompile(`^(.*)[Tt](\d\d):(\d\d)(?::(\d\d)(?:\.(\d{0,9}))?)?$`)

// ParseISO is LocalDateTime.parse without a formatter.
func ParseISO(s string) time.Time {
	m := isoTime.FindStringSubmatch(s)
	checkParsed(m != nil && m[2] < "24" && m[3] < "60" && m[4] < "60", s)
	clock := java.Must(time.ParseDuration(fmt.Sprintf("%sh%sm0%s.%s0s", m[2], m[3], m[4], m[5])))
	return ISODate.ParseDate(m[1]).Add(clock)
}

// FormatISO is LocalDateTime.toString, which leaves out seconds and thousandths that are zero.
func FormatISO(t time.Time) string {
	clock := t.Format("15:04:05.000000000")
	for strings.HasSuffix(clock, "000") {
		clock = clock[:len(clock)-3]
	}
	if t.Nanosecond() == 0 {
		clock = strings.TrimSuffix(t.Format("15:04:05"), ":00")
	}
	return ISODate.Format(t) + "T" + clock
}
