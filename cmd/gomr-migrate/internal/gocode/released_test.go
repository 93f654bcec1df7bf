package gocode

import (
	"go/types"
	"os"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/java"
)

// TestReleasedNamesRemain checks gomr's side of a promise: a program that a released translator wrote still builds.
// testdata/names.txt has each name of gomr's that such a program may use. Lines are added to it, and never removed.
func TestReleasedNamesRemain(t *testing.T) {
	importer := realPackages(t)
	for name := range strings.FieldsSeq(string(java.Must(os.ReadFile("testdata/names.txt")))) {
		parts := strings.Split(name, ".")
		pkg := java.Must(importer.Import(packages[parts[0]]))
		obj := pkg.Scope().Lookup(parts[1])
		if obj != nil && len(parts) == 3 {
			obj, _, _ = types.LookupFieldOrMethod(obj.Type(), true, pkg, parts[2])
		}
		if obj == nil {
			t.Errorf("%s is gone, but translated programs use it", name)
		}
	}
}
