//go:build cgo

package migrate

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/java"
)

const storeJob = `import org.apache.hadoop.hbase.client.Put;
class Store {
  public static void main(String[] args) {
    Put put = new Put(args[0].getBytes());
  }
}`

// TestManualShowsRealOutput checks that the translator writes each paragraph of the manual's Go.
func TestManualShowsRealOutput(t *testing.T) {
	tree := java.Must(Load("testdata/jobs/word-count/src"))
	var written []byte
	for _, r := range []*Result{tree.Translate(tree.Mains()[0]), translateSource("Store", storeJob)} {
		written = append(written, bytes.Join(slices.Collect(maps.Values(r.Files)), nil)...)
	}
	unindented := func(code string) string { return java.ReplaceAll(code, `(?m)^\t+`, "") }
	page := java.Must(os.ReadFile(filepath.Join(testenv.Root(), "docs/migrating.md")))
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllSubmatch(page, -1)
	if len(blocks) < 2 {
		t.Fatalf("the page has %d blocks of Go", len(blocks))
	}
	for _, block := range blocks {
		for part := range strings.SplitSeq(string(block[1]), "\n\n") {
			if !strings.Contains(unindented(string(written)), unindented(part)) {
				t.Errorf("the manual shows\n%s\nbut the translator writes\n%s", part, written)
			}
		}
	}
}
