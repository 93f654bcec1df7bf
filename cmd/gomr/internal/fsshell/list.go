package fsshell

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

// A lister prints entries in columns, which only ever widen.
type lister struct {
	*shell
	copies, owner, group, policy, size int
}

func ls(sh *shell) error {
	sh.defaultArg(".")
	l := &lister{shell: sh, copies: 3, size: 10}
	return sh.each(func(it *item) error {
		if it.isDir() && !sh.has("d") {
			return l.folder(it)
		}
		l.print([]*item{it})
		return nil
	})
}

func (l *lister) time(it *item) time.Time {
	if l.has("u") {
		return it.Accessed
	}
	return it.Modified
}

func (l *lister) folder(dir *item) error {
	if l.has("R") {
		var err error
		if dir, err = l.forWalk(dir); err != nil {
			return err
		}
	}
	if l.has("R") && !l.has("t") && !l.has("S") && !l.has("r") {
		var batch []*item // Hadoop aligns a hundred at a time
		for child, err := range l.children(dir) {
			if err != nil {
				return err
			}
			if batch = append(batch, child); len(batch) == 100 {
				l.print(batch)
				batch = nil
			}
		}
		l.print(batch)
		return nil
	}
	items, err := l.sortedChildren(dir)
	if !l.has("R") && len(items) > 0 {
		if !l.has("C") {
			l.printf("Found %d items\n", len(items))
		}
		l.order(items)
	}
	l.print(items)
	return err
}

func (l *lister) order(items []*item) {
	sign := 1
	if l.has("r") {
		sign = -1
	}
	switch {
	case l.has("t"):
		slices.SortStableFunc(items, func(a, b *item) int { return sign * l.time(b).Compare(l.time(a)) })
	case l.has("S"):
		slices.SortStableFunc(items, func(a, b *item) int { return sign * cmp.Compare(b.Size, a.Size) })
	case l.has("r"):
		slices.Reverse(items)
	}
}

func policyOf(it *item) string {
	if it.isDir() {
		return it.Erasure
	}
	return cmp.Or(it.Erasure, "Replicated")
}

func (l *lister) print(items []*item) {
	if len(items) > 0 {
		l.policy = 0
	}
	for _, it := range items {
		l.copies, l.size = max(l.copies, len(strconv.Itoa(it.Copies))), max(l.size, len(strconv.FormatInt(it.Size, 10)))
		l.owner, l.group, l.policy = max(l.owner, len(it.Owner)), max(l.group, len(it.Group)), max(l.policy,
			len(policyOf(it)))
	}
	for _, it := range items {
		if l.has("C") {
			l.printf("%s\n", it.name)
		} else {
			l.printLine(it)
		}
		if it.isDir() && l.has("R") && !l.has("d") && l.ctx.Err() == nil {
			l.report(l.folder(it))
		}
	}
}

func (l *lister) printLine(it *item) {
	kind, copies, acl, policy, name := "-", strconv.Itoa(it.Copies), " ", "", it.name
	if it.isDir() {
		kind, copies = "d", "-"
	} else if it.Dangling() {
		kind = "l"
	}
	if it.ACL {
		acl = "+"
	}
	if l.has("e") {
		policy = column(policyOf(it), l.policy)
	}
	if l.has("q") {
		name = strings.Map(func(r rune) rune {
			if unicode.Is(unicode.C, r) {
				return '?'
			}
			return r
		}, name)
	}
	l.printf("%s%s%s%*s %s%s%s%*s %s %s\n", kind, permissions(it.Mode), acl, l.copies, copies,
		column(it.Owner, l.owner), column(it.Group, l.group), policy, l.size, l.amount(it.Size),
		l.time(it).Format("2006-01-02 15:04"), name)
}

func column(s string, width int) string {
	if width == 0 {
		return s
	}
	return fmt.Sprintf("%-*s ", width, s)
}

// permissions returns text such as rwxrwxrwt.
func permissions(mode fs.FileMode) string {
	s := mode.Perm().String()[1:]
	if mode&fs.ModeSticky != 0 {
		return s[:8] + string("Tt"[mode&1])
	}
	return s
}

// octal returns the permissions and the sticky bit as a number.
func octal(mode fs.FileMode) fs.FileMode {
	if mode&fs.ModeSticky != 0 {
		return mode.Perm() | 0o1000
	}
	return mode.Perm()
}

func stat(sh *shell) error {
	format := "%y"
	if strings.Contains(sh.args[0], "%") {
		format = sh.shift()
		if len(sh.args) == 0 {
			return usageError("Not enough arguments: expected 1 but got 0")
		}
	}
	return sh.each(sh.tree(sh.has("R"), func(it *item) error {
		kind := "regular file"
		if it.isDir() {
			kind = "directory"
		}
		facts := map[byte]any{
			'a': strconv.FormatUint(uint64(octal(it.Mode)), 8), 'A': permissions(it.Mode), 'b': it.Size, 'F': kind,
			'g': it.Group, 'n': it.base(), 'o': it.BlockSize, 'r': it.Copies, 'u': it.Owner,
			'x': it.Accessed.UTC().Format(time.DateTime), 'X': it.Accessed.UnixMilli(),
			'y': it.Modified.UTC().Format(time.DateTime), 'Y': it.Modified.UnixMilli(),
		}
		for rest := format; rest != ""; {
			plain, after, _ := strings.Cut(rest, "%")
			fmt.Fprint(sh.out, plain)
			if after == "" {
				break
			}
			sh.printf("%v", cmp.Or(facts[after[0]], any(after[:1])))
			rest = after[1:]
		}
		sh.printf("\n")
		return nil
	}))
}

func test(sh *shell) error {
	if len(sh.flags) == 0 {
		return usageError("No test flag given")
	} else if len(sh.flags) > 1 {
		return usageError("Only one test flag is allowed")
	}
	return sh.forAll(sh.expand(), func(it *item) (err error) {
		ok := it.exists()
		switch {
		case !ok:
		case sh.has("d"), sh.has("f"):
			ok = it.isDir() == sh.has("d")
		case sh.has("s"), sh.has("z"):
			ok = it.Size > 0 == sh.has("s")
		case it.volume == nil:
			ok = !sh.has("w")
		case sh.has("r"):
			err = it.volume.Access(sh.ctx, it.path, 4)
		case sh.has("w"):
			err = it.volume.Access(sh.ctx, it.path, 2)
		}
		if !ok || errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
			sh.code, err = exitFailure, nil
		}
		return err
	})
}

func find(sh *shell) error {
	var words []string
	if i := slices.IndexFunc(sh.args, func(arg string) bool { return strings.HasPrefix(arg, "-") }); i >= 0 {
		sh.args, words = sh.args[:i], sh.args[i:]
	}
	sh.defaultArg(".")

	// "And" is the only operator, so an expression is a list of steps.
	var steps []func(*item) bool
	printer := func(end string) func(*item) bool {
		return func(it *item) bool {
			sh.printf("%s", it.name)
			fmt.Fprint(sh.out, end)
			return true
		}
	}
	prints := false
	for ; len(words) > 0; words = words[1:] {
		switch word := words[0]; word {
		case "-a", "-and", "(", ")":
		case "-print":
			steps, prints = append(steps, printer("\n")), true
		case "-print0":
			steps, prints = append(steps, printer("\x00")), true
		case "-name", "-iname":
			if words = words[1:]; len(words) == 0 || !doublestar.ValidatePattern(words[0]) {
				return usageError(word + " needs a pattern")
			}
			fold := func(s string) string { return s }
			if word == "-iname" {
				fold = strings.ToLower
			}
			pattern := fold(words[0])
			steps = append(steps, func(it *item) bool { return doublestar.MatchUnvalidated(pattern, fold(it.base())) })
		default:
			return fmt.Errorf("Unexpected argument: %s", word) //nolint:staticcheck // Hadoop's words
		}
	}
	if !prints {
		steps = append(steps, printer("\n"))
	}
	return sh.each(sh.tree(true, func(it *item) error {
		for _, step := range steps {
			if !step(it) {
				break
			}
		}
		return nil
	}))
}
