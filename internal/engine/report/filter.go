package report

import (
	"io"
	"os"
	"sync"
	"unicode/utf8"

	"golang.org/x/term"
)

// ForTerminal returns a writer to f that keeps tasks' escape sequences from a
// terminal. Files and pipes get their bytes as they are. It is safe for
// concurrent use.
func ForTerminal(f *os.File) io.Writer {
	if term.IsTerminal(int(f.Fd())) {
		return &filter{w: f}
	}
	return f
}

type filter struct {
	mu   sync.Mutex
	w    io.Writer
	held []byte // the start of a character, or of a CRLF, that a write cut
}

func (f *filter) Write(p []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	text := append(f.held, p...)
	end := len(text)
	for i := max(end-utf8.UTFMax+1, 0); i < end; i++ {
		if !utf8.FullRune(text[i:]) || string(text[i:]) == "\r" {
			end = i
		}
	}
	_, err := io.WriteString(f.w, Printable(string(text[:end])))
	f.held = append(f.held[:0], text[end:]...)
	return len(p), err
}
