package plan

import (
	"bytes"
	"encoding/gob"
	"fmt"
)

// Version is the format of what a job stores while it runs: the staged plan and
// the master's journal. Only the job's own binary reads them, but a service may
// stage a job for a binary built with another release.
const Version = 2

// Marshal returns v as a line that names the format, followed by a gob.
func Marshal(v any) ([]byte, error) {
	b := bytes.NewBuffer(fmt.Appendf(nil, "gomr %d\n", Version))
	err := gob.NewEncoder(b).Encode(v)
	return b.Bytes(), err
}

// Unmarshal is the inverse of Marshal.
func Unmarshal(data []byte, v any) error {
	b := bytes.NewBuffer(data)
	var version int
	if _, err := fmt.Fscanf(b, "gomr %d\n", &version); err != nil {
		return fmt.Errorf("not a gomr job file: %w", err)
	}
	if version != Version {
		return fmt.Errorf("the job was staged in format %d and this binary reads format %d: "+
			"build the client and the job with the same gomr", version, Version)
	}
	return gob.NewDecoder(b).Decode(v)
}
