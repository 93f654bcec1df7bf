// Package types gives Java's syntax its meaning: which class, method or field a name stands for, which types are
// related, and which overload a call selects. The classes are the program's own and those of package library.
//
// Each use of a generic class or method with other arguments is a copy of its own, so that it can have Go types of its
// own. Each place that holds references has a [Cell], in which package analyze leaves what it finds.
package types
