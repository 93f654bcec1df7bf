package conf

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// FromEnv loads the folder that HADOOP_CONF_DIR names. Without that variable
// it returns an empty configuration.
func FromEnv() (*Config, error) {
	dir := os.Getenv("HADOOP_CONF_DIR")
	if dir == "" {
		return New(), nil
	}
	c, err := Load(dir)
	if err != nil {
		return nil, fmt.Errorf("HADOOP_CONF_DIR: %w", err)
	}
	return c, nil
}

// Load reads those of core-site.xml, hdfs-site.xml, yarn-site.xml and
// mapred-site.xml that dir holds, in that order. The folder must exist.
func Load(dir string) (*Config, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; name the folder that holds core-site.xml", dir)
	}
	c := New()
	for _, name := range []string{"core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml"} {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := c.AddFile(path); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// AddFile reads a Hadoop XML file and the local files that it includes. Its
// properties override earlier ones, except those that are final or were given
// to [Config.Set]. On an error c is unchanged.
func (c *Config) AddFile(path string) error {
	l := loader{dir: filepath.Dir(path)}
	if err := l.file(path); err != nil {
		return err
	}
	for _, e := range l.entries {
		c.update(e.Key, func(p *property) {
			if e.Property.Present && !p.Final {
				p.Filed, p.HasFiled = e.Property.Value, true
				if !p.Pinned {
					p.Value, p.Present = e.Property.Value, true
				}
			}
			p.Final = p.Final || e.Property.Final
		})
	}
	return nil
}

// A loader gathers the properties of one file and its includes.
type loader struct {
	dir     string   // of the outermost file
	open    []string // the chain of includes being read
	entries []entry
}

// A node is any XML element.
type node struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Text     string     `xml:",chardata"`
	Children []node     `xml:",any"`
}

func (n *node) attr(name string) (string, bool) {
	for _, a := range n.Attrs {
		if a.Name.Local == name {
			return a.Value, true
		}
	}
	return "", false
}

var version11 = regexp.MustCompile(`^(<\?xml\s+version\s*=\s*["'])1\.1`)

var entityDecl = regexp.MustCompile(`<!ENTITY\s+([\w.-]+)\s+(?:"([^"&<]*)"|'([^'&<]*)')\s*>`)

func (l *loader) file(path string) error {
	if slices.Contains(l.open, path) {
		return fmt.Errorf("%s includes itself", path)
	}
	l.open = append(l.open, path)
	defer func() { l.open = l.open[:len(l.open)-1] }()

	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	root, err := parseXML(data)
	if err == nil {
		err = l.walk(root)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func parseXML(data []byte) (*node, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	// The decoder refuses XML 1.1, which differs in nothing that a configuration has.
	d := xml.NewDecoder(bytes.NewReader(version11.ReplaceAll(text, []byte("${1}1.0"))))
	d.CharsetReader = func(name string, r io.Reader) (io.Reader, error) {
		if !bytes.Equal(text, data) { // the byte order mark has settled it
			return r, nil
		}
		enc, err := htmlindex.Get(name) // It knows the spellings that people use, such as utf8.
		if err != nil {
			return nil, errors.New("unknown encoding; save the file as UTF-8")
		}
		return enc.NewDecoder().Reader(r), nil
	}
	d.Entity = map[string]string{}
	for _, m := range entityDecl.FindAllStringSubmatch(string(text), -1) {
		d.Entity[m[1]] = m[2] + m[3]
	}
	var root node
	if err := d.Decode(&root); errors.Is(err, io.EOF) {
		return nil, errors.New("no <configuration> element")
	} else if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return nil, explainSyntax(syntax)
	} else if err != nil {
		return nil, err
	}
	if err := d.Decode(new(node)); !errors.Is(err, io.EOF) {
		line, _ := d.InputPos()
		return nil, fmt.Errorf("line %d: more follows </%s>", line, root.XMLName.Local)
	}
	return &root, nil
}

// explainSyntax words an error anew, since the decoder's own words quote the text at fault. That is often a part of a
// password that holds & or <.
func explainSyntax(e *xml.SyntaxError) error {
	problem := "a tag is malformed or is not closed; in a value, write < as &lt;"
	switch {
	case strings.Contains(e.Msg, "entity"):
		problem = "an & begins no known entity; in a value, write it as &amp;"
	case strings.Contains(e.Msg, "EOF"):
		problem = "unexpected end of the file"
	case strings.Contains(e.Msg, "UTF-8"):
		problem = "the text is not in UTF-8; save it so, or declare its encoding"
	case strings.Contains(e.Msg, "illegal character"):
		problem = "XML cannot hold a control character"
	}
	return fmt.Errorf("XML syntax error on line %d: %s", e.Line, problem)
}

func (l *loader) walk(n *node) error {
	switch n.XMLName.Local {
	case "property":
		l.property(n)
	case "include":
		return l.include(n)
	}
	return l.children(n)
}

func (l *loader) children(n *node) error {
	for i := range n.Children {
		if err := l.walk(&n.Children[i]); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) property(n *node) {
	var e entry
	e.Key, _ = n.attr("name")
	e.Property.Value, e.Property.Present = n.attr("value")
	final, _ := n.attr("final")
	for _, child := range n.Children {
		switch name := child.XMLName.Local; {
		case name == "final":
			final = child.Text
		case child.Text == "": // an empty element overrides nothing
		case name == "name":
			e.Key = trim(child.Text)
		case name == "value":
			e.Property.Value, e.Property.Present = child.Text, true
		}
	}
	e.Property.Final = final == "true"
	if e.Key != "" {
		l.entries = append(l.entries, e)
	}
}

func (l *loader) include(n *node) error {
	href, ok := n.attr("href")
	if !ok {
		return nil
	}
	paths := []string{localPath(href)}
	if strings.Contains(paths[0], "://") {
		shown, _ := redactInside(href)
		return fmt.Errorf("include %q: only local files can be included", shown)
	}
	if !filepath.IsAbs(paths[0]) {
		paths = []string{filepath.Join(l.dir, href)}
		if dir := os.Getenv("HADOOP_CONF_DIR"); dir != "" { // it heads Hadoop's class path
			paths = slices.Insert(paths, 0, filepath.Join(dir, href))
		}
	}
	for _, path := range paths {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return l.file(path)
		}
	}
	for _, child := range n.Children {
		if child.XMLName.Local == "fallback" {
			return l.children(&child)
		}
	}
	return fmt.Errorf("include %q: there is no %s, and no xi:fallback", href, paths[len(paths)-1])
}

// localPath returns the path in a file: URI, and anything else unchanged.
func localPath(s string) string {
	if u, err := url.Parse(s); err == nil && u.Scheme == "file" {
		return filepath.FromSlash(u.Path + u.Opaque)
	}
	return s
}

// WriteXML writes c as a Hadoop XML file, unexpanded and with its secrets. It
// fails on a name or value that XML cannot hold, such as a control character.
func (c *Config) WriteXML(w io.Writer) error {
	var b bytes.Buffer
	b.WriteString(xml.Header + "<configuration>\n")
	props := c.snapshot()
	for _, key := range slices.Sorted(maps.Keys(props)) {
		p := props[key]
		if !p.Present {
			continue
		}
		name, value := escape(key), escape(p.Value)
		if strings.Count(name+value, "\uFFFD") != strings.Count(key+p.Value, "\uFFFD") {
			return fmt.Errorf("%s: value %s holds a character that XML cannot carry", key, c.quote(key, p.Value))
		}
		if value == "" { // Hadoop ignores an empty element, but not an empty attribute
			fmt.Fprintf(&b, `<property value=""><name>%s</name>`, name)
		} else {
			fmt.Fprintf(&b, "<property><name>%s</name><value>%s</value>", name, value)
		}
		if p.Final {
			b.WriteString("<final>true</final>")
		}
		b.WriteString("</property>\n")
	}
	b.WriteString("</configuration>\n")
	_, err := b.WriteTo(w)
	return err
}

// escape returns s as XML text, with U+FFFD for what XML cannot hold.
func escape(s string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(s)) // a Builder does not fail
	return b.String()
}
