package row

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/decimal"
)

// A Tag is the options of a Go field. They are the same for every format, and
// include the spellings that Parquet's and Avro's users know.
type Tag struct {
	// Zero says that null and the zero value stand for each other.
	Zero bool
	// Optional says so too, and that no input file need have the column.
	Optional bool
	// OmitEmpty is Optional for JSON, and leaves the key out in place of a null.
	OmitEmpty bool
	Inline    bool

	// As is the kind of column that an option names, or Null. It is Int for a
	// duration, which no format has a type for.
	As               Kind
	Unit             time.Duration
	Local            bool
	Precision, Scale int

	Enum, Dictionary     bool
	ID                   int
	Aliases, TypeAliases []string
	Default              *string
}

// options finds the next option. Commas within brackets do not end one.
var options = regexp.MustCompile(`^(default=.*|(?:\([^)]*\)|\[[^\]]*\]|[^,])*),?`)

func parseTag(text string) (name string, tag Tag, err error) {
	name, text, _ = strings.Cut(text, ",")
	for text != "" {
		match := options.FindStringSubmatch(text)
		text = text[len(match[0]):]
		if err := tag.set(strings.TrimSpace(match[1])); err != nil {
			return "", Tag{}, fmt.Errorf("the tag option %q: %w", match[1], err)
		}
	}
	return name, tag, nil
}

var plainKinds = map[string]Kind{"uuid": UUID, "string": String, "bytes": Bytes, "json": JSON}

func (t *Tag) set(option string) (err error) {
	word, argument := option, ""
	if i := strings.IndexAny(option, "(="); i >= 0 {
		word, argument = option[:i], option[i+1:]
		if option[i] == '(' {
			argument = strings.TrimSuffix(argument, ")")
		}
	}
	if stem, unit, ok := strings.Cut(strings.TrimPrefix(word, "local-"), "-"); ok && units[unit] != 0 { // Avro's spelling
		t.Local = strings.HasPrefix(word, "local-")
		word, argument = stem, unit
	}
	switch word {
	case "optional":
		t.Zero, t.Optional = true, true
	case "omitempty":
		t.Zero, t.Optional, t.OmitEmpty = true, true, true
	case "omitzero":
		t.Zero = true
	case "inline":
		t.Inline = true
	case "date":
		t.As, t.Unit = Date, day
	case "timestamp":
		return t.setUnit(Timestamp, argument)
	case "time":
		return t.setUnit(Time, argument)
	case "duration":
		return t.setUnit(Int, argument)
	case "decimal":
		return t.setDecimal(argument)
	case "uuid", "string", "bytes", "json":
		t.As = plainKinds[word]
	case "enum":
		t.Enum = true
	case "dict":
		t.Dictionary = true
	case "id":
		t.ID, err = strconv.Atoi(argument)
	case "alias":
		t.Aliases = append(t.Aliases, strings.Split(strings.Trim(argument, "[]"), ",")...)
	case "type-alias":
		t.TypeAliases = append(t.TypeAliases, strings.Split(strings.Trim(argument, "[]"), ",")...)
	case "default":
		t.Default = &argument
	case "", "list", "plain", "delta", "split", "int", "uint", "snappy", "gzip", "brotli", "lz4", "zstd", "uncompressed":
		// These choose only how Parquet lays out the same values, which the writer decides.
	default:
		return errors.New("it is none of optional, omitzero, inline, date, timestamp(UNIT), time(UNIT), " +
			"duration(UNIT), decimal(PRECISION,SCALE), uuid, string, bytes, json, enum and dict")
	}
	return err
}

func (t *Tag) setUnit(kind Kind, argument string) error {
	name, zone, _ := strings.Cut(argument, ":")
	if name == "" && kind != Int {
		name = "millisecond"
	}
	t.As, t.Unit, t.Local = kind, units[name], t.Local || zone == "local"
	if t.Unit == 0 || zone != "" && zone != "local" && zone != "utc" {
		return errors.New("name second, millisecond, microsecond or nanosecond, and add :local for a time with no zone")
	}
	return nil
}

// setDecimal takes SQL's precision,scale or the scale:precision of Parquet's tags.
func (t *Tag) setDecimal(argument string) error {
	precision, scale, ok := strings.Cut(argument, ",")
	if !ok {
		scale, precision, _ = strings.Cut(argument, ":")
	}
	p, badPrecision := strconv.Atoi(strings.TrimSpace(precision))
	s, badScale := strconv.Atoi(strings.TrimSpace(scale))
	switch {
	case badPrecision != nil || badScale != nil || s < 0 || p < 1:
		return errors.New("write decimal(PRECISION,SCALE), such as decimal(18,2)")
	case s > p:
		return fmt.Errorf("the scale is more than the precision: write decimal(%d,%d)", s, p)
	case p > decimal.MaxDigits:
		return decimal.ErrRange
	}
	t.As, t.Precision, t.Scale = Decimal, p, s
	return nil
}

// inner returns the options that pass to the target of a pointer, or to elements.
func (t Tag) inner() Tag {
	t.Zero, t.Optional, t.OmitEmpty, t.ID = false, false, false, 0
	t.Aliases, t.Default = nil, nil
	return t
}
