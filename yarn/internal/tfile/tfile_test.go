package tfile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
)

func readAll(file []byte) (text string, err error) {
	for record, err := range Records(bytes.NewReader(file), int64(len(file))) {
		if err != nil {
			return text, err
		}
		value, err := io.ReadAll(io.LimitReader(record.Value, 1<<20))
		text += fmt.Sprintf("%s=%s;", record.Key, value)
		if err != nil {
			return text, err
		}
	}
	return text, nil
}

// Hadoop 3.4.2's TFile.Writer wrote the files, with tfile.io.chunk.size=100.
func FuzzRecords(f *testing.F) {
	for _, compression := range []string{"none", "gz"} {
		file, err := os.ReadFile("testdata/" + compression + ".tfile")
		if err != nil {
			f.Fatal(err)
		}
		if got, err := readAll(file); err != nil || got != "a=;b="+strings.Repeat("x", 250)+";c=y;" {
			f.Errorf("%s: %q, %v", compression, got, err)
		}
		if _, err := readAll(file[:len(file)-1]); err == nil {
			f.Errorf("%s: a cut file passed", compression)
		}
		f.Add(file)
	}
	f.Fuzz(func(_ *testing.T, file []byte) { _, _ = readAll(file) })
}
