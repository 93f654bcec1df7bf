//go:build !cgo

package syntax

import "errors"

// Parse fails: the parser is written in C.
func Parse(string, []byte) (*Node, error) {
	return nil, errors.New("this program was built without cgo, which its Java parser needs; " +
		"install a C compiler and run: CGO_ENABLED=1 go install ./cmd/gomr-migrate")
}
