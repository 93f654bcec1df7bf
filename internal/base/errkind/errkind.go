// Package errkind makes errors that match a sentinel, such as fs.ErrNotExist, without ending in its words.
package errkind

import "fmt"

// Errorf returns an error of the given text, which errors.Is finds to be kind.
func Errorf(kind error, format string, args ...any) error {
	return &kindError{kind: kind, text: fmt.Sprintf(format, args...)}
}

type kindError struct {
	kind error
	text string
}

func (e *kindError) Error() string { return e.text }
func (e *kindError) Unwrap() error { return e.kind }
