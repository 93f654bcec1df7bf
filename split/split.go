// Package split lists a job's input files and cuts them into the pieces that
// mappers read, by the rules of Hadoop's FileInputFormat.
package split

import "fmt"

// A Split is one mapper's share of the input. The client makes it and a worker
// reads it, so it is plain data.
type Split struct {
	Path    string   // a full URI, or any description if the input is not a file
	Start   int64    // offset of the first byte
	Length  int64    // bytes, or an estimate of the work: longer splits start first
	Hosts   []string // where reading is cheapest
	Data    []byte   // for the input format's own use
	Version Version  // of the file, when it was listed; zero if that is unknown

	Divisible bool // the range gives the same records if it is cut into pieces
}

// String returns path:start+length, as Hadoop prints a FileSplit.
func (s Split) String() string { return fmt.Sprintf("%s:%d+%d", s.Path, s.Start, s.Length) }
