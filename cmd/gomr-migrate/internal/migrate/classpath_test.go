//go:build cgo

package migrate

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/java"
)

var fetching sync.Mutex

// classPath returns Hadoop's jars, and those of the libraries in testdata/pom.xml, which it fetches once.
func classPath(t *testing.T) string {
	t.Helper()
	hadoop := testenv.Jars(t)
	fetching.Lock()
	defer fetching.Unlock()
	pom := java.Must(filepath.Abs("testdata/pom.xml"))
	dir := fmt.Sprintf("%s-migrate-%.4x", filepath.Dir(hadoop), sha256.Sum256(java.Must(os.ReadFile(pom))))
	if _, err := os.Stat(filepath.Join(dir, "ready")); err != nil {
		work := t.TempDir()
		writeTree(work, map[string][]byte{"pom.xml": java.Must(os.ReadFile(pom))})
		runCommand(t, work, "mvn", "-q", "-B", "dependency:copy-dependencies",
			"-DexcludeTransitive", "-DoutputDirectory="+dir)
		writeTree(dir, map[string]string{"ready": ""})
	}
	return filepath.Join(hadoop, "*") + string(os.PathListSeparator) + filepath.Join(dir, "*")
}
