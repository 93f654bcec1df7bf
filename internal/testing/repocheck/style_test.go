package repocheck

import (
	"go/ast"
	"go/parser"
	"go/types"
	"io/fs"
	"os"
	"path"
	"slices"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// A statement before an if's semicolon must make something that the condition tests.
func TestConditionsHideNoEffects(t *testing.T) {
	err := fs.WalkDir(os.DirFS(testenv.Root()), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case path.Ext(name) != ".go":
			return nil
		}
		file, err := parser.ParseFile(fset, name, read(t, name), parser.ParseComments)
		if err != nil || ast.IsGenerated(file) {
			return err
		}
		for node := range ast.Preorder(file) {
			if s, ok := node.(*ast.IfStmt); ok && s.Init != nil && !tests(s.Cond, s.Init) {
				t.Errorf("%s: put the statement on a line of its own", fset.Position(s.Pos()))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// tests reports whether a condition mentions something that a statement assigns.
func tests(condition ast.Expr, s ast.Stmt) bool {
	assignment, ok := s.(*ast.AssignStmt)
	if !ok {
		return false
	}
	for node := range ast.Preorder(condition) {
		e, ok := node.(ast.Expr)
		same := func(target ast.Expr) bool { return types.ExprString(target) == types.ExprString(e) }
		if ok && slices.ContainsFunc(assignment.Lhs, same) {
			return true
		}
	}
	return false
}
