package syntax

import "strings"

// Annotation returns the annotation of a declaration that has a simple name, or nil.
func (n *Node) Annotation(name string) *Node {
	if n == nil {
		return nil
	}
	for _, a := range n.Annotations {
		if strings.HasSuffix("."+a.Name(), "."+name) {
			return a
		}
	}
	return nil
}

// Element returns the value that an annotation gives a key, or nil.
func (n *Node) Element(key string) *Node {
	for _, arg := range n.Args() {
		if arg.Get("key").Source() == key {
			return arg.Get("value")
		}
		if !arg.Is("element_value_pair") && key == "value" {
			return arg
		}
	}
	return nil
}
