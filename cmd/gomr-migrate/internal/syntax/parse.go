//go:build cgo

package syntax

import (
	"fmt"
	"regexp"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"
	grammar "github.com/tree-sitter/tree-sitter-java/bindings/go"
)

// maxDepth bounds the nesting of a tree, and so every recursion over it.
const maxDepth = 5000

// Parse parses one source file. Where the syntax is bad, the tree has a node of
// the kind "ERROR". A record becomes the class that it stands for, and the
// body of an enum's constant becomes a case of a switch.
func Parse(name string, source []byte) (*Node, error) {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(source), "\uFEFF"))
	root, err := parse(name, text)
	if err != nil || root.First("ERROR") != nil {
		return root, err
	}
	if expanded := expand(root, text); expanded != text {
		return parse(name, expanded)
	}
	return root, nil
}

func parse(name, text string) (*Node, error) {
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(sitter.NewLanguage(grammar.Language())); err != nil {
		return nil, err
	}
	tree := parser.Parse(disguise(text), nil)
	defer tree.Close()
	c := copier{TreeCursor: tree.Walk(), name: name, text: text}
	defer c.Close()
	root := c.node(0)
	return root, c.err
}

// A copier copies tree-sitter's tree, which lives in C's memory.
type copier struct {
	*sitter.TreeCursor
	name, text string
	err        error
}

func (c *copier) node(depth int) *Node {
	raw := c.Node()
	start, end := raw.ByteRange()
	n := &Node{
		Kind: raw.Kind(), Field: c.FieldName(), Text: c.text[start:end],
		File: c.name, Line: int(raw.StartPosition().Row) + 1, Start: int(start),
	}
	if raw.IsMissing() {
		n.Kind = "ERROR"
	}
	if depth > maxDepth {
		c.err = fmt.Errorf("%s:%d: nested more than %d deep", c.name, n.Line, maxDepth)
	} else if c.GotoFirstChild() {
		c.children(n, depth)
		c.GotoParent()
	}
	if n.Kind == "parenthesized_expression" && len(n.Kids) == 1 {
		n.Kids[0].Field = n.Field
		return n.Kids[0]
	}
	return n
}

func (c *copier) children(n *Node, depth int) {
	var comments []string
	spaced, end := false, n.Start
	for more := true; more; more = c.GotoNextSibling() {
		raw := c.Node()
		gap := c.text[end:max(end, int(raw.StartByte()))]
		end = int(raw.EndByte())
		if comments == nil {
			spaced = strings.Count(gap, "\n") > 1
		}
		kid, last := c.node(depth+1), n.Kid(-1)
		switch {
		case kid.Is("line_comment", "block_comment"):
			if last != nil && last.Beside == "" && comments == nil && !strings.Contains(gap+kid.Text, "\n") {
				last.Beside = kid.Text
			} else {
				comments = append(comments, kid.Text)
			}
		case kid.Is("modifiers"):
			n.Words, n.Annotations = append(n.Words, kid.Words...), kid.Annotations
		case kid.Is("annotation", "marker_annotation"):
			n.Words, n.Annotations = append(n.Words, "@"+kid.Name()), append(n.Annotations, kid)
		case !raw.IsNamed() && kid.Field == "" && kid.Kind != "ERROR":
			n.Words = append(n.Words, kid.Text)
		default:
			kid.Parent, kid.Spaced = n, spaced
			kid.Before, comments = append(comments, kid.Before...), nil
			n.Kids = append(n.Kids, kid)
		}
	}
	n.Inside = comments
}

// recordWord matches the word record, with what follows it in the declaration of a record.
var recordWord = regexp.MustCompile(`\brecord\b(\s+[\pL_$][\pL\pN_$]*\s*[(<])?`)

// disguise hides the word record from the grammar where it is only a name, for the grammar does not allow it
// everywhere that Java does. Offsets stay the same, and nodes take their text from the original.
func disguise(text string) []byte {
	return recordWord.ReplaceAllFunc([]byte(text), func(match []byte) []byte {
		if len(match) > len("record") {
			return match
		}
		return []byte("rec0rd")
	})
}
