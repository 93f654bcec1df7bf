package s3

import "testing"

// SetPageSize makes listings come in small pages until the test ends.
func SetPageSize(t *testing.T, n int) {
	old := pageSize
	t.Cleanup(func() { pageSize = old })
	pageSize = n
}
