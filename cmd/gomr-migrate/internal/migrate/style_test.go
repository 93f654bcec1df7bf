//go:build cgo

package migrate

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	gotypes "go/types"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/java"
)

// checkStyle fails for what no Go programmer would write in a whole translation.
func checkStyle(t *testing.T, name string, files map[string][]byte) {
	t.Helper()
	for _, fault := range styleFaults(files) {
		t.Errorf("%s: %s", name, fault)
	}
}

func styleFaults(files map[string][]byte) (faults []string) {
	fset := token.NewFileSet()
	var parsed []*ast.File
	all := ""
	for name, source := range files {
		if strings.HasPrefix(name, "resources/") {
			continue
		}
		parsed = append(parsed, java.Must(parser.ParseFile(fset, name, source, parser.SkipObjectResolution)))
		all += string(source)
	}
	info := &gotypes.Info{Defs: map[*ast.Ident]gotypes.Object{}, Types: map[ast.Expr]gotypes.TypeAndValue{}}
	gocode.Resolve(fset, parsed, info)
	for _, file := range parsed {
		ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
			if fault := styleFault(n, stack, info, all); fault != "" {
				at := fset.Position(n.Pos())
				line := strings.Split(string(files[at.Filename]), "\n")[at.Line-1]
				faults = append(faults, fmt.Sprintf("%s in %s", fault, strings.TrimSpace(line)))
			}
			return true
		})
	}
	return faults
}

func styleFault(n ast.Node, stack []ast.Node, info *gotypes.Info, program string) string {
	switch n := n.(type) {
	case *ast.Ident:
		if v, ok := info.Defs[n].(*gotypes.Var); ok && !v.IsField() && gocode.IsPackage(n.Name) {
			return "a variable hides a package"
		}
	case *ast.FuncDecl:
		inInterface := regexp.MustCompile(`interface {\n[^}]*\t` + n.Name.Name + `\(`)
		if isGetter(n) && !n.Name.IsExported() && !inInterface.MatchString(program) {
			return "a trivial getter"
		}
	case *ast.CallExpr:
		_, literal := ast.Unparen(n.Fun).(*ast.FuncLit)
		if _, deferred := stack[len(stack)-1].(*ast.DeferStmt); literal && !deferred {
			return "a function literal is called at once"
		}
		if isStacked(n, info) {
			return "stacked casts"
		}
	}
	return ""
}

func isGetter(f *ast.FuncDecl) bool {
	if f.Recv == nil || f.Type.Params.NumFields() > 0 || len(f.Body.List) != 1 {
		return false
	}
	r, ok := f.Body.List[0].(*ast.ReturnStmt)
	return ok && len(r.Results) == 1 && regexp.MustCompile(`^\w+\.\w+$`).MatchString(gotypes.ExprString(r.Results[0]))
}

// isStacked reports whether a call converts the result of a conversion that cannot have changed its number.
func isStacked(outer *ast.CallExpr, info *gotypes.Info) bool {
	if !info.Types[outer.Fun].IsType() {
		return false
	}
	inner, ok := ast.Unparen(outer.Args[0]).(*ast.CallExpr)
	if !ok || !info.Types[inner.Fun].IsType() {
		return false
	}
	rank := func(e ast.Expr) int {
		name := strings.Replace(info.TypeOf(e).String()+".", "int.", "int32.", 1)
		return slices.Index([]string{"uint16.", "int32.", "int64."}, name)
	}
	return rank(inner.Args[0]) >= 0 && rank(inner.Args[0]) <= rank(inner)
}

func TestStyleFaultsAreFound(t *testing.T) {
	const source = `package main
type T struct{ a int32 }
func (t *T) getA() int32 { return t.a }
func main() { strings := ""; func() { println(int64(int32(len(strings)))) }() }`
	if faults := styleFaults(map[string][]byte{"a.go": []byte(source)}); len(faults) != 4 {
		t.Errorf("got %q", faults)
	}
}

func TestCommentsGoWithTheirCode(t *testing.T) {
	r := translateSource("M", `// kept: header
import org.apache.hadoop.io.*; import org.apache.hadoop.mapreduce.*;
class M {
  // gone: unused field
  static int unused;
  /** gone: unused method */
  static void never() {}
  static class P {
    int x; // kept: field
    /** gone: getter */
    int getX() { return x; }
  }
  /** kept: mapper */
  static class A extends Mapper<LongWritable, Text, Text, Text> {
    // gone: scratch
    Text out = new Text();
    // gone: empty setup
    protected void setup(Context context) {}
    protected void map(LongWritable key, Text line, Context context) throws Exception {
      // gone: unused local
      Text spare = new Text();
      // gone: assertion
      assert line != null;
      out.set("" + new P().getX()); // kept: beside
      context.write(out, line);
    }
  }
  public static void main(String[] args) throws Exception {
    // kept: statement
    Job job = Job.getInstance();
    // gone: setter
    job.setMapperClass(A.class); // gone: beside a setter
    job.setNumReduceTasks(0);
    job.submit();
  }
}`)
	got := string(r.Files["m.go"])
	if r.Obstacles != nil || strings.Contains(got, "gone:") || strings.Count(got, "kept:") != 5 {
		t.Errorf("the obstacles are %v in\n%s", r.Obstacles, got)
	}
}
