package emit

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A Resource is a file that the build puts on the class path.
type Resource struct {
	File    string
	Certain bool // it lies in a folder of resources or of source, and not merely in one that the user named
}

// ResourceFolder is where a module keeps the resources that it embeds.
const ResourceFolder = "resources"

// SetClassPath tells t of the program's resources, by name.
func (t *Translator) SetClassPath(resources map[string]Resource) { t.classPath = resources }

// Embedded returns the names of the resources that the translation may read.
func (t *Translator) Embedded() []string { return slices.Sorted(maps.Keys(t.embedded)) }

// embed has the module hold the resource that a name may stand for, and returns the variable that has them all. A name
// that does not start with a slash is looked for in a folder.
func (b *body) embed(name value, folder string) string {
	var names []string
	if s, known := name.constant.(string); known {
		if !strings.HasPrefix(s, "/") {
			s = path.Join(folder, s)
		}
		s = strings.TrimPrefix(s, "/")
		if b.classPath[s].File == "" {
			b.fail("the resource %s is not in the tree; add the folder that puts it on the class path to SRC", s)
		}
		names = []string{s}
	} else {
		for s, r := range b.classPath {
			if r.Certain {
				names = append(names, s)
			}
		}
	}
	if names == nil {
		b.fail("the tree has no resources for this name to stand for; add the folder named resources to SRC")
	}
	for _, s := range names {
		b.embedded[s] = true
	}
	variable := b.global(ResourceFolder, "resources", "")
	if !b.written[ResourceFolder] {
		b.written[ResourceFolder] = true
		b.emit(b.main.Class.File, 0, "// "+variable+" holds what the Java found on its class path.\n//\n//go:embed all:"+
			ResourceFolder+"\nvar "+variable+" embed.FS")
	}
	return variable
}

// callOpenResource translates getResourceAsStream. A class looks in its package, and a class loader at the top.
func callOpenResource(b *body, u *use, _ string) value {
	if u.Class.Name != "Class" {
		return b.templates.expand(u, "hadoop.Resource("+b.embed(u.args[0], "")+", $1)")
	}
	class, known := u.receiver.constant.(string)
	if !known {
		b.fail("cannot tell which package this resource is in; name the class as X.class")
	}
	folder := path.Dir(strings.ReplaceAll(class, ".", "/"))
	return b.templates.expand(u, "hadoop.ClassResource("+b.embed(u.args[0], folder)+`, "`+folder+`", $1)`)
}

// addResource translates Configuration.addResource for a name on the class path. A site's own file may be in Hadoop's
// folder of settings, or nowhere.
func (b *body) addResource(u *use) value {
	name, _ := u.args[0].constant.(string)
	if u.Static {
		b.fail("a default resource has no translation; call addResource on the job's configuration")
	}
	if b.classPath[name].File == "" && (strings.HasSuffix(name, "-site.xml") || strings.HasPrefix(name, "/")) {
		return b.templates.expand(u, "hadoop.AddNamedResource($0, nil, $1)")
	}
	return b.templates.expand(u, "hadoop.AddNamedResource($0, "+b.embed(u.args[0], "")+", $1)")
}

// callNewInstance translates ReflectionUtils.newInstance, where the class is named or a cast tells which it must be.
func callNewInstance(b *body, u *use, _ string) value {
	c, class := b.ClassLiterals[u.args[0].node], u.args[0]
	if cast := b.at.Parent; c == nil && cast.Is("cast_expression") {
		c = b.typeAt(cast.Get("type")).Class
	}
	switch {
	case b.ClassLiterals[class.node] != nil && c.Type().Extends("CompressionCodec") && c.InLibrary(),
		class.node.Is("identifier") && b.declaresCodec(class), c == types.Library("CompressionCodec"):
		return value{code: "hadoop.Codec(" + b.deref(class).code + ")", typ: types.Named("CompressionCodec"), notNull: true}
	case c == nil || !c.Has("scalar") && (!c.IsOwn() || !c.Type().Extends("Writable") || c.IsInterface() ||
		c.Type().Extends("Configurable") || hasSubclass(c)):
		b.fail("reflection has no translation here; write new X(), or cast the result to its class")
	case b.ClassLiterals[class.node] == nil:
		b.linef("hadoop.RequireClass(%s, %q)", b.deref(class).code, c.BinaryName())
	}
	if c.IsOwn() {
		return b.construct(b.constructorOf(c), nil)
	}
	return b.templates.useEntry(b.selectConstructor(c.Type(), nil).Entry, nil, nil, nil)
}

// declaresCodec reports whether v is a variable of the type Class<? extends CompressionCodec>.
func (b *body) declaresCodec(v value) bool {
	declared := b.Variables[v.node]
	return declared != nil && strings.HasSuffix(declared.Node.Parent.Get("type").Source(), "Codec>")
}

// hasSubclass reports whether any class in the tree, with a name or without, extends one of c's name.
func hasSubclass(c *types.Class) bool {
	extends := func(n *syntax.Node) bool {
		parent := n.Get("superclass").Kid(0)
		if n.Get("class_body") != nil && n.Is("object_creation_expression") {
			parent = n.Get("type")
		}
		name, _, _ := strings.Cut(parent.Source(), "<")
		return strings.HasSuffix("."+name, "."+c.Name)
	}
	return slices.ContainsFunc(c.File.Program.Files, func(f *types.File) bool {
		return strings.Contains(f.Root.Text, c.Name) && f.Root.Find(extends) != nil
	})
}

// callCopiesSettings translates a view of Properties, whose order is not kept, for a loop that only sets each of them
// in a configuration.
func callCopiesSettings(b *body, u *use, code string) value {
	loop := b.at.Parent
	body := syntax.Statements(loop.Get("body"))
	if loop.Is("enhanced_for_statement") && len(body) == 1 && body[0].Kid(0).Calls("set") {
		set := body[0].Kid(0)
		key := strings.TrimPrefix(syntax.Compact(set.Get("arguments").Kid(0).Source()), "(String)")
		key, e := strings.TrimSuffix(key, ".toString()"), b.facts.Entries[set]
		if strings.TrimSuffix(key, ".getKey()") == loop.Name() && (e == nil || e.Class.Name == "Configuration") &&
			b.facts.Targets[set] == nil {
			return b.templates.expand(u, code)
		}
	}
	b.fail("the order of Properties has no translation; look each up by name, or only set each in a Configuration")
	return value{}
}
