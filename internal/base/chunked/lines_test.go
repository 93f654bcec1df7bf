package chunked

import (
	"io"
	"strings"
	"testing"
)

func TestSkipGivesUpOnALongLine(t *testing.T) {
	text := strings.NewReader(strings.Repeat("x", 20<<20) + "\nnext\n")
	lines := NewLines(NewReader(text, 0, -1), "")
	if err := lines.Skip(1000); err != io.EOF || lines.Offset() <= 1000 || text.Len() < 18<<20 {
		t.Errorf("Skip returned %v at %d, with %d bytes unread", err, lines.Offset(), text.Len())
	}
	if err := lines.Skip(30 << 20); err != nil {
		t.Fatal(err)
	}
	if line, err := lines.Next(); line != "next" {
		t.Errorf("the next line is %.20q: %v", line, err)
	}
}
