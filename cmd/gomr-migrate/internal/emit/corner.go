package emit

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// This file has the handlers for members that treat a bad argument in a way of their own.

// callKeepsNull translates a member that does not throw at once for null, where its parameter has a question mark. Its
// second template is for where null may come, and gets a pointer.
func callKeepsNull(b *body, u *use, codes string) value {
	plain, exact, _ := strings.Cut(codes, " !! ")
	i := slices.IndexFunc(u.Params, func(p *library.Spec) bool { return p.Nullable })
	arg := u.args[i]
	b.Note(arg.typ.Cell, analyze.Tested)
	if !arg.typ.Is("null") && (!arg.pointer || !b.mayBeNull(arg)) {
		return b.templates.expand(u, plain)
	}
	return b.templates.expand(u.with(func(e *types.Entry) {
		e.Params = slices.Clone(e.Params)
		e.Params[i] = &library.Spec{Name: "any"}
	}), exact)
}

// callChecksFirst translates a member that may throw the class named before its template, before it finds that its last
// argument is null. Its Go finds that first.
func callChecksFirst(b *body, u *use, rest string) value {
	class, code, _ := strings.Cut(rest, " ")
	const null = "NullPointerException"
	noticed := b.facts.MayPart(b.at, b.Method, class, null) || b.namesExceptions && b.mayCatch(class, null)
	if noticed && b.mayBeNull(u.args[len(u.args)-1]) {
		b.fail("the last argument of %s may be null, and a catch could tell which check fails first; test it first", u.Name)
	}
	return b.templates.expand(u, code)
}

// callPartOfArray translates a Writable's use of a part of an array. If that is out of range, Hadoop is left with an
// object whose bytes depend on the size of its buffer.
func callPartOfArray(b *body, u *use, code string) value {
	array, length := u.args[0].node, syntax.Compact(u.args[len(u.args)-1].node.Source())
	whole := length == syntax.Compact(array.Source())+".length" ||
		array.Calls("getBytes", "getData") && length == syntax.Compact(array.Get("object").Source())+".getLength()"
	whole = whole && (len(u.args) == 2 || u.args[1].constant == int64(0))
	if !whole && b.mayCatch("ArrayIndexOutOfBoundsException") {
		b.fail("after a range outside the array, a catch would see a %s that is half set; "+
			"give it the result of Arrays.copyOfRange", u.Class.Name)
	}
	return b.templates.expand(u, code)
}

// callPathText translates Path.toString, which is empty for the path ".". A file's own path is never that.
func callPathText(b *body, u *use, code string) value {
	if u.receiver.node.Calls("getPath", "makeQualified") || u.receiver.constant != nil && u.receiver.constant != "." {
		code = "$0"
	}
	return b.templates.expand(u, code)
}

// callUnboxed translates a member whose argument has the type of its receiver, and must not be null.
func callUnboxed(b *body, u *use, code string) value {
	u.args[0] = b.deref(u.args[0])
	return b.templates.expand(u, code)
}

// callTextCharAt translates Text.charAt. At the very end of the text Hadoop throws, or sees what an earlier record left
// in the array. The second template, for a method that never asks for the length, fails there.
func callTextCharAt(b *body, u *use, codes string) value {
	plain, exact, _ := strings.Cut(codes, " !! ")
	if strings.Contains(b.at.Enclosing("method_declaration").Source(), "getLength()") {
		return b.templates.expand(u, plain)
	}
	if b.mayCatch("RuntimeException") {
		b.fail("charAt at the end of a Text may throw, or see what earlier records left in the array; test getLength first")
	}
	return b.templates.expand(u, exact)
}
