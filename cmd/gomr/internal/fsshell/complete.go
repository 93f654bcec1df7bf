package fsshell

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/conf"
)

// Complete returns the words that may finish a partial one after args, for a
// shell's completion. Folders end in a slash. It reports whether the word is a
// local file, which the shell completes better itself.
func Complete(ctx context.Context, c *conf.Config, args []string, partial string) (words []string, local bool) {
	args, err := c.ParseArgs(args)
	if err != nil {
		return nil, false
	}
	offer := func(word string) {
		if strings.HasPrefix(word, partial) {
			words = append(words, word)
		}
	}
	if len(args) == 0 {
		for _, c := range commands() {
			offer("-" + c.name + "\t" + c.summary)
		}
		return words, false
	}
	command := lookup(args[0])
	if command == nil {
		return nil, false
	}
	if strings.HasPrefix(partial, "-") {
		for flag := range strings.FieldsSeq(strings.TrimSuffix(command.flags, "...")) {
			offer("-" + strings.TrimRight(flag, "=*"))
		}
		return words, false
	}
	first := !slices.ContainsFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	if first && strings.Contains(command.usage, "<localsrc>") || !first && strings.Contains(command.usage, "<localdst>") {
		return nil, true
	}

	sh := newShell(ctx, c, Streams{Out: io.Discard, Err: io.Discard})
	defer sh.names.Close()
	prefix := partial[:strings.LastIndex(partial, "/")+1]
	dir, err := sh.item(sh.names, prefix+".")
	if err != nil || !dir.isDir() {
		return nil, false
	}
	for child, err := range sh.children(dir) {
		if err != nil {
			break
		}
		if printable(child.base()) != child.base() {
			continue // the user's shell would print it
		}
		if child.isDir() {
			offer(prefix + child.base() + "/")
		} else {
			offer(prefix + child.base())
		}
	}
	return words, false
}
