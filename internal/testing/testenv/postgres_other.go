//go:build !unix

package testenv

import "testing"

// PostgreSQL skips the test, whose server would listen on a Unix socket.
func PostgreSQL(t *testing.T) (dsn string) {
	t.Skip("PostgreSQL is tested only on Unix")
	return ""
}
