package gocode

import (
	"go/scanner"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/java"
)

// codeIn returns the text of some Go files or tables, without tests and comments.
func codeIn(pattern string) string {
	var text strings.Builder
	for _, name := range java.Must(filepath.Glob(pattern)) {
		source := java.Must(os.ReadFile(name))
		switch {
		case strings.HasSuffix(name, ".txt"):
			text.Write(regexp.MustCompile(`(?m)^\s*#.*`).ReplaceAll(source, nil))
		case !strings.HasSuffix(name, "_test.go"):
			var s scanner.Scanner
			s.Init(token.NewFileSet().AddFile(name, -1, len(source)), source, nil, 0)
			for _, tok, literal := s.Scan(); tok != token.EOF; _, tok, literal = s.Scan() {
				if tok.IsLiteral() {
					text.WriteString(literal)
				} else if tok == token.PERIOD || tok == token.COLON {
					text.WriteString(tok.String())
				} else {
					text.WriteString(" ")
				}
			}
		}
	}
	return text.String()
}

// calledThroughInterfaces are the methods that Go's library and gomr call.
var calledThroughInterfaces = strings.Fields("Error Unwrap String Read Write EncodeWritable DecodeWritable JavaClass " +
	"Splits Open Create")

// TestSupportIsUsed looks for dead code in java and java/hadoop. Tools cannot, since the
// callers are translated programs. An exported name must be written by the translator,
// be called by it, java/hadoop or streaming, or be a type that such a name shows.
// Methods and fields are matched by name alone.
func TestSupportIsUsed(t *testing.T) {
	importer := realPackages(t)
	translator := codeIn("*.go") + codeIn("../emit/*.go") + codeIn("testdata/names.txt") +
		codeIn("../library/tables/*.txt")
	callers := codeIn("../../../../java/*/*.go") + codeIn("../../../../streaming/*.go")
	for name, users := range map[string]string{"java": translator + callers, "hadoop": translator, "commons": translator,
		"chrono": translator} {
		pkg := java.Must(importer.Import(packages[name]))
		d := newDeclarer()
		for _, m := range qualifiedName.FindAllStringSubmatch(users, -1) {
			if m[1] == name {
				d.declare(pkg.Scope().Lookup(m[2]))
			}
		}
		used := map[string]bool{}
		for _, m := range regexp.MustCompile(`(\w*)[.~]([A-Z]\w*)|\b([A-Z]\w*):`).FindAllStringSubmatch(users, -1) {
			if packages[m[1]] == "" { // x.Name, a template's ~Name, or Name: in a literal
				used[m[2]+m[3]] = true
			}
		}
		for _, method := range calledThroughInterfaces {
			used[method] = true
		}
		for _, id := range pkg.Scope().Names() {
			obj := pkg.Scope().Lookup(id)
			if obj.Exported() && !d.done[obj] {
				t.Errorf("no translation can use %s.%s", name, id)
			}
			for _, member := range exportedMembers(obj) {
				if !used[member] {
					t.Errorf("no translation can use %s.%s.%s", name, id, member)
				}
			}
		}
	}
}

// exportedMembers returns the names of an exported type's methods and fields.
func exportedMembers(obj types.Object) (names []string) {
	named, ok := obj.Type().(*types.Named)
	if !ok || named.Obj() != obj || !obj.Exported() {
		return nil
	}
	add := func(member types.Object) {
		if member.Exported() {
			names = append(names, member.Name())
		}
	}
	for m := range named.Methods() {
		add(m)
	}
	if s, ok := named.Underlying().(*types.Struct); ok {
		for f := range s.Fields() {
			if !f.Embedded() { // that is used through its members
				add(f)
			}
		}
	}
	return names
}
