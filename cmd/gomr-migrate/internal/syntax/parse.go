//go:build cgo

package syntax

import (
	"fmt"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"
	grammar "github.com/tree-sitter/tree-sitter-java/bindings/go"
)

// maxDepth bounds the nesting of a tree, and so every recursion over it.
const maxDepth = 5000

// Parse parses one source file. Where the syntax is bad, the tree has a node of
// the kind "ERROR".
func Parse(name string, source []byte) (*Node, error) {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(source), "\uFEFF"))
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(sitter.NewLanguage(grammar.Language())); err != nil {
		return nil, err
	}
	tree := parser.Parse([]byte(text), nil)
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
			n.Words = append(n.Words, kid.Words...)
		case kid.Is("annotation", "marker_annotation"):
			n.Words = append(n.Words, "@"+kid.Name())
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
