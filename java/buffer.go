package java

import "bytes"

// Len is size, for a writer to a [bytes.Buffer].
func (w *Writer) Len() int {
	w.Flush()
	return w.sink.(*bytes.Buffer).Len()
}

// Reset empties a writer to a [bytes.Buffer].
func (w *Writer) Reset() {
	w.Flush()
	w.sink.(*bytes.Buffer).Reset()
}
