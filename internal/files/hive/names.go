// Package hive has Hive's rules for tables: how partitions are named, how types are
// spelled, which tables can be read, and the format of delimited text.
package hive

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
)

// Null is the value of a partition whose column is null.
const Null = "__HIVE_DEFAULT_PARTITION__"

var tableName = regexp.MustCompile(`^\w+\.\w+$`)

// IsName reports whether a table is given as DB.TABLE, and not as a folder.
func IsName(table string) bool { return tableName.MatchString(table) }

// Escape returns text as it stands in a folder's name.
func Escape(text string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		if c < ' ' || strings.IndexByte("\"#%'*/:=?\\\x7f{[]^", c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

var escape = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)

// Unescape undoes Escape. As in Hive, a percent sign that starts no escape stays.
func Unescape(name string) string {
	if !strings.Contains(name, "%") {
		return name
	}
	return escape.ReplaceAllStringFunc(name, func(code string) string {
		b, _ := hex.DecodeString(code[1:]) // the pattern has checked it
		return string(b)
	})
}

// Name returns the name of a partition, such as dt=2024-02-29/hour=7.
func Name(columns, values []string) string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = Escape(columns[i]) + "=" + Escape(v)
	}
	return strings.Join(parts, "/")
}

// Parse undoes Name. A folder that is not COLUMN=VALUE ends the lists.
func Parse(name string) (columns, values []string) {
	for part := range strings.SplitSeq(name, "/") {
		column, value, ok := strings.Cut(part, "=")
		if !ok || column == "" {
			break
		}
		columns, values = append(columns, Unescape(column)), append(values, Unescape(value))
	}
	return columns, values
}
