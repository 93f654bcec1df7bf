package java

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A DateFormat is a java.text.SimpleDateFormat in the en_US locale.
type DateFormat struct {
	// Zone is the process's time zone unless it is changed.
	Zone *time.Location
	// Lenient, the default, lets 30 February carry over into March.
	Lenient bool

	parts []datePart
}

// A datePart is a run of one pattern letter, or text to be taken as it is.
type datePart struct {
	letter byte
	count  int
	text   string
}

// ParseDateFormat reads a pattern such as "yyyy-MM-dd HH:mm".
func ParseDateFormat(pattern string) (*DateFormat, error) {
	f := &DateFormat{Zone: time.Local, Lenient: true}
	quoted := false
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case strings.HasPrefix(pattern[i:], "''"):
			f.parts, i = append(f.parts, datePart{text: "'"}), i+1
		case c == '\'':
			quoted = !quoted
		case quoted || c|0x20 < 'a' || c|0x20 > 'z':
			f.parts = append(f.parts, datePart{text: pattern[i : i+1]})
		case !strings.Contains("GyYMLwWDdFEuaHkKhmsSzZX", string(c)):
			return nil, NewException("IllegalArgumentException", "Illegal pattern character '"+string(c)+"'")
		default:
			count := len(pattern[i:]) - len(strings.TrimLeft(pattern[i:], string(c)))
			if c == 'z' && count > 3 {
				return nil, fmt.Errorf("a zone's long name in the pattern %s: %w", pattern, errors.ErrUnsupported)
			}
			f.parts, i = append(f.parts, datePart{letter: c, count: count}), i+count-1
		}
	}
	return f, nil
}

// NewDateFormat is like [ParseDateFormat], but panics with its error.
func NewDateFormat(pattern string) *DateFormat {
	f, err := ParseDateFormat(pattern)
	if err != nil {
		panic(err)
	}
	return f
}

var (
	monthNames   = strings.Fields("January February March April May June July August September October November December")
	weekdayNames = strings.Fields("Sunday Monday Tuesday Wednesday Thursday Friday Saturday")
)

// names returns the words that p stands for, or nil if it is not a word.
func (p datePart) names() []string {
	switch {
	case (p.letter == 'M' || p.letter == 'L') && p.count >= 3:
		return monthNames
	case p.letter == 'E':
		return weekdayNames
	case p.letter == 'a':
		return []string{"AM", "PM"}
	case p.letter == 'G':
		return []string{"BC", "AD"}
	}
	return nil
}

func (p datePart) isZone() bool { return p.letter == 'z' || p.letter == 'Z' || p.letter == 'X' }

func (p datePart) isNumber() bool { return p.letter != 0 && p.names() == nil && !p.isZone() }

// Format formats t.
func (f *DateFormat) Format(t time.Time) string {
	t = t.In(f.Zone)
	c := civilOf(t)
	b := make([]byte, 0, 32)
	for _, p := range f.parts {
		switch names := p.names(); {
		case p.letter == 0:
			b = append(b, p.text...)
		case p.isZone():
			b = append(b, p.zone(t)...)
		case names != nil:
			name := names[p.value(t, c)]
			if p.count < 4 {
				name = name[:min(3, len(name))]
			}
			b = append(b, name...)
		default:
			digits := strconv.Itoa(p.value(t, c))
			b = append(append(b, strings.Repeat("0", max(0, p.count-len(digits)))...), digits...)
		}
	}
	return string(b)
}

// value returns the number that p shows, or the index of its word.
func (p datePart) value(t time.Time, c civil) int {
	switch p.letter {
	case 'G':
		return min(max(c.year, 0), 1)
	case 'Y':
		c = civilOf(t.AddDate(0, 0, 6-int(t.Weekday())))
		fallthrough
	case 'y':
		if p.count == 2 {
			return max(c.year, 1-c.year) % 100
		}
		return max(c.year, 1-c.year)
	case 'M', 'L':
		if p.count >= 3 {
			return c.month
		}
		return c.month + 1
	case 'w':
		return int(NewCalendar(t).Get(WeekOfYear))
	case 'W':
		return int(NewCalendar(t).Get(WeekOfMonth))
	case 'D':
		return int(NewCalendar(t).Get(DayOfYear))
	}
	weekday := int(t.Weekday())
	return [...]int{c.day, (c.day + 6) / 7, weekday, (weekday+6)%7 + 1, c.hour / 12, c.hour, (c.hour+23)%24 + 1,
		c.hour % 12, (c.hour+11)%12 + 1, c.minute, c.second, c.milli}[strings.IndexByte("dFEuaHkKhmsS", p.letter)]
}

func (p datePart) zone(t time.Time) string {
	switch name, offset := t.Zone(); {
	case p.letter == 'z':
		return name
	case p.letter == 'X' && offset == 0:
		return "Z"
	case p.letter == 'X' && p.count == 1:
		return formatOffset(offset, "")[:3]
	case p.letter == 'X' && p.count == 3:
		return formatOffset(offset, ":")
	default:
		return formatOffset(offset, "")
	}
}

func formatOffset(seconds int, colon string) string {
	sign := "+"
	if seconds < 0 {
		sign, seconds = "-", -seconds
	}
	return fmt.Sprintf("%s%02d%s%02d", sign, seconds/3600, colon, seconds/60%60)
}

// parseOffset reads +h, +hh, +hhmm or +hh:mm.
func parseOffset(s string) (seconds int, rest string, ok bool) {
	m := Compile(`([+-])(\d\d?)(?::?([0-5]\d))?`).Matcher(s)
	if !m.LookingAt() {
		return 0, s, false
	}
	hours, _ := strconv.Atoi(m.Group(2))
	minutes, _ := strconv.Atoi(m.Group(3))
	seconds = 3600*hours + 60*minutes
	if m.Group(1) == "-" {
		seconds = -seconds
	}
	return seconds, s[len(m.Group(0)):], hours < 24
}

// zoneHours are the offsets of the zone names that Parse knows.
var zoneHours = map[string]int{
	"GMT": 0, "UTC": 0, "CET": 1, "CEST": 2, "JST": 9,
	"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}

// Parse reads a date from the start of s, and ignores what follows it. The
// error is a ParseException.
func (f *DateFormat) Parse(s string) (time.Time, error) {
	p := dateParser{rest: s, zone: f.Zone, lenient: f.Lenient}
	ok := true
	for i := 0; ok && i < len(f.parts); i++ {
		ok = p.read(f.parts[i], i+1 < len(f.parts) && f.parts[i+1].isNumber())
	}
	if ok {
		if t, ok := p.time(); ok {
			return t, nil
		}
	}
	return time.Time{}, NewException("ParseException", `Unparseable date: "`+s+`"`)
}

type dateParser struct {
	rest      string
	zone      *time.Location
	lenient   bool
	shortYear bool
	values    ['z' + 1]int // by pattern letter
	order     ['z' + 1]int // when each was read, from 1
	count     int
}

// read reads one part. If a number follows at once, it takes only its own width.
func (p *dateParser) read(part datePart, adjacent bool) (ok bool) {
	if part.letter == 0 {
		p.rest, ok = strings.CutPrefix(p.rest, part.text)
		return ok
	}
	width := part.count - len(p.rest) // Java counts the blanks in it
	if part.names() == nil {
		p.rest = strings.TrimLeft(p.rest, " \t")
	}
	width += len(p.rest)
	letter, n := part.letter, 0
	switch names := part.names(); {
	case part.isZone():
		return p.readZone(part)
	case names != nil:
		n, ok = p.readName(names)
	default:
		if !adjacent {
			width = len(p.rest)
		}
		before := len(p.rest)
		if width <= before {
			n, ok = p.readNumber(max(width, 0))
		}
		if letter|0x20 == 'y' {
			p.shortYear = part.count <= 2 && before-len(p.rest) == 2 && n >= 0
		}
	}
	switch letter {
	case 'M', 'L':
		letter = 'M'
		if part.count < 3 {
			n--
		}
	case 'k':
		ok, letter = ok && (p.lenient || 1 <= n && n <= 24), 'H'
		if n == 24 {
			n = 0
		}
	case 'h':
		ok, letter = ok && (p.lenient || 1 <= n && n <= 12), 'K'
		if n == 12 {
			n = 0
		}
	case 'u':
		letter, n = 'E', n%7
	}
	p.count++
	p.values[letter], p.order[letter] = n, p.count
	return ok
}

func (p *dateParser) readName(names []string) (int, bool) {
	for _, size := range []int{len("September"), 3} {
		for i, name := range names {
			name = name[:min(size, len(name))]
			if len(p.rest) >= len(name) && strings.EqualFold(p.rest[:len(name)], name) {
				p.rest = p.rest[len(name):]
				return i, true
			}
		}
	}
	return 0, false
}

func (p *dateParser) readNumber(width int) (int, bool) {
	end := width - len(strings.TrimLeft(strings.TrimPrefix(p.rest[:width], "-"), "0123456789"))
	n, err := strconv.ParseInt(p.rest[:end], 10, 64)
	p.rest = p.rest[end:]
	return int(int32(n)), err == nil
}

func (p *dateParser) readZone(part datePart) bool {
	name := p.rest[:len(p.rest)-len(strings.TrimLeft(p.rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))]
	seconds, rest, numeric := parseOffset(p.rest[len(name):])
	offset := p.rest[len(name) : len(p.rest)-len(rest)]
	hours, known := zoneHours[name]
	switch {
	case part.letter == 'X' && strings.HasPrefix(name, "Z"):
		seconds, rest = 0, p.rest[1:]
	case part.letter == 'X' && numeric && name == "" && part.count == 1 && len(offset) >= 3:
		seconds, rest = seconds/3600*3600, p.rest[3:]
	case part.letter == 'X':
		if !numeric || name != "" || len(offset) != 3+part.count {
			return false
		}
	case numeric && (name == "" && len(offset) == 5 || name == "GMT" && strings.Contains(offset, ":")):
	case known:
		seconds, rest = 3600*hours, p.rest[len(name):]
	case len(name) >= 3 && len(name) <= 4 && name[len(name)-1] == 'T':
		panic("java: the time zone " + name + " in a date is not supported")
	default:
		return false
	}
	p.zone, p.rest = time.FixedZone("", seconds), rest
	return true
}

// time puts the fields together; of two that disagree the later counts.
func (p *dateParser) time() (time.Time, bool) {
	v, order := &p.values, &p.order
	c := civil{1970, v['M'], 1, v['H'], v['m'], v['s'], v['S']}
	year := byte('y')
	if order['Y'] > order['y'] {
		year = 'Y'
	}
	if order[year] > 0 {
		c.year = v[year]
	}
	if order['G'] > 0 && v['G'] == 0 {
		c.year = 1 - c.year
	}
	if order['K'] > order['H'] || order['H'] == 0 {
		c.hour = v['K'] + 12*v['a']
	}
	if order['d'] > 0 {
		c.day = v['d']
	}
	if order['D'] > order['d'] {
		c.month, c.day = 0, v['D']
	}
	if p.shortYear { // within 80 years before now and 20 after
		start := time.Now().AddDate(-80, 0, 0)
		c.year += start.Year() / 100 * 100
		if c.in(p.zone).Before(start) {
			c.year += 100
		}
	}
	if year == 'Y' || order['w'] > order['d'] { // a week's year makes Java ignore the month and the day
		first := civil{year: c.year, day: 1}.in(time.UTC)
		c.month, c.day = 0, 1-int(first.Weekday())+7*(max(v['w'], 1)-1)+v['E']
		return c.in(p.zone), true
	}
	if order['E'] > 0 && order['d']+order['D'] == 0 {
		c.day += FloorMod(v['E']-int(c.in(p.zone).Weekday()), 7)
	}
	t := c.in(p.zone)
	got := civilOf(t)
	if order['D'] > order['d'] {
		got.month, got.day = c.month, c.day
	}
	return t, p.lenient || got == c && c.year > 0 && (order['E'] == 0 || int(t.Weekday()) == v['E'])
}
