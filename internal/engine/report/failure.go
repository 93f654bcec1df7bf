package report

import (
	"fmt"
	"strings"
	"unicode"
)

// A Failure says why an attempt or a job failed. Only Cause is always set.
type Failure struct {
	Summary string `json:"summary,omitempty"` // "map 3 of 40 gave up after 4 attempts"
	Attempt string `json:"attempt,omitempty"`
	Cause   string `json:"cause"`
	Input   string `json:"input,omitempty"` // the file and offset, or the key
	Stack   string `json:"stack,omitempty"` // the user's own frames
	Stderr  string `json:"stderr,omitempty"`
	Logs    string `json:"logs,omitempty"` // a command
}

func (f *Failure) Error() string {
	var b strings.Builder
	cause := f.Cause
	b.WriteString(f.Summary)
	if f.Summary == "" {
		b.WriteString(cause)
		cause = ""
	}
	for _, row := range [][2]string{
		{"cause:", cause}, {"input:", f.Input}, {"at:", f.Stack}, {"stderr:", f.Stderr}, {"logs:", f.Logs},
	} {
		if text := strings.TrimSpace(row[1]); text != "" {
			fmt.Fprintf(&b, "\n  %-7s %s", row[0], strings.ReplaceAll(text, "\n", "\n          "))
		}
	}
	return Printable(b.String())
}

// Printable replaces the characters that a terminal would obey, but for line
// feeds and tabs, and bytes that are not UTF-8.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// Clip shortens s to about n bytes.
func Clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return strings.ToValidUTF8(s[:n], "") + "..."
}

// Tail returns the last lines of a log, or the start of the Go runtime's crash
// report if it holds one: the rest of that is other goroutines.
func Tail(log string) string {
	const keep = 12
	log = "\n" + strings.TrimSpace(log)
	crash := max(strings.LastIndex(log, "\npanic: "), strings.LastIndex(log, "\nfatal error: "))
	lines := strings.Split(log[max(crash, 0)+1:], "\n")
	if crash >= 0 {
		lines = lines[:min(keep, len(lines))]
	}
	lines = lines[max(len(lines)-keep, 0):]
	for i := range lines {
		lines[i] = Clip(lines[i], 300)
	}
	return strings.Join(lines, "\n")
}
