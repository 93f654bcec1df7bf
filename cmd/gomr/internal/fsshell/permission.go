package fsshell

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr/internal/volume"
	"github.com/gomr-project/gomr/hdfs"
)

var (
	octalMode    = regexp.MustCompile(`^\s*\+?([01]?[0-7]{3})\s*$`)
	symbolicMode = regexp.MustCompile(`^\s*([ugoa]*)[+=-]*([+=-])([rwxXt]+)\s*$`)
)

// parseMode returns the change that a mode makes to a file's bits. As in Hadoop,
// and unlike in POSIX, only the last clause about each class of users counts.
func parseMode(mode string) (func(*volume.Info) fs.FileMode, bool) {
	if m := octalMode.FindStringSubmatch(mode); m != nil {
		bits, err := strconv.ParseUint(m[1], 8, 16)
		return func(*volume.Info) fs.FileMode { return fs.FileMode(bits) }, err == nil
	}
	type clause struct{ op, letters string }
	clauses := map[int]clause{} // by the position of the class's bits; 9 is the sticky bit
	for text := range strings.SplitSeq(strings.TrimRight(mode, ", "), ",") {
		m := symbolicMode.FindStringSubmatch(text)
		if m == nil {
			return nil, false
		}
		for shift, class := range map[int]string{9: "o", 6: "u", 3: "g", 0: "o"} {
			if strings.Contains(m[1], class) || !strings.ContainsAny(m[1], "ugo") {
				clauses[shift] = clause{m[2], m[3]}
			}
		}
	}
	return func(i *volume.Info) fs.FileMode {
		mode := octal(i.Mode)
		for shift, c := range clauses {
			values := map[rune]fs.FileMode{'r': 4, 'w': 2, 'x': 1}
			if shift == 9 {
				values = map[rune]fs.FileMode{'t': 1}
			} else if i.Mode.IsDir() || i.Mode&0o111 != 0 {
				values['X'] = 1
			}
			var bits fs.FileMode
			for _, letter := range c.letters {
				bits |= values[letter] << shift
			}
			switch c.op {
			case "+":
				mode |= bits
			case "-":
				mode &^= bits
			default:
				mode = mode&^(7<<shift) | bits
			}
		}
		return mode
	}, true
}

func chmod(sh *shell) error {
	text := sh.shift()
	apply, ok := parseMode(text)
	if !ok {
		return usageError("chmod : mode '" + text + "' does not match the expected pattern.")
	}
	return sh.change(sh.has("R"), func(it *item) error {
		bits := apply(it.Info)
		if bits == octal(it.Mode) {
			return nil
		}
		if bits&0o1000 != 0 {
			bits = bits.Perm() | fs.ModeSticky
		}
		if err := it.volume.Chmod(sh.ctx, it.path, bits); err != nil {
			return fmt.Errorf("changing permissions of '%s': %s", it.name, message(err))
		}
		return nil
	})
}

var ownerAndGroup = regexp.MustCompile(`^\s*([-+_./@a-zA-Z0-9]*)(?::([-+_./@a-zA-Z0-9]*))?\s*$`)

func chown(sh *shell) error {
	text := sh.shift()
	m := ownerAndGroup.FindStringSubmatch(text)
	if m == nil {
		return usageError("'" + text + "' does not match expected pattern for [owner][:group].")
	} else if m[1] == "" && m[2] == "" {
		return usageError("'" + text + "' does not specify owner or group.")
	}
	return sh.setOwner(m[1], m[2])
}

func chgrp(sh *shell) error {
	text := sh.shift()
	m := ownerAndGroup.FindStringSubmatch(text)
	if m == nil || m[1] == "" || strings.Contains(text, ":") {
		return usageError("'" + text + "' does not match expected pattern for group")
	}
	return sh.setOwner("", m[1])
}

func (sh *shell) setOwner(owner, group string) error {
	ifNew := func(wanted, current string) string {
		if wanted == current {
			return ""
		}
		return wanted
	}
	return sh.change(sh.has("R"), func(it *item) error {
		owner, group := ifNew(owner, it.Owner), ifNew(group, it.Group)
		if owner == "" && group == "" {
			return nil
		}
		if err := it.volume.Chown(sh.ctx, it.path, owner, group); err != nil {
			return fmt.Errorf("changing ownership of '%s': %s", it.name, message(err))
		}
		return nil
	})
}

func getfacl(sh *shell) error {
	return sh.each(sh.tree(sh.has("R"), func(it *item) (err error) {
		entries := []hdfs.ACLEntry{
			{Type: hdfs.ACLUser, Perm: it.Mode >> 6 & 7},
			{Type: hdfs.ACLGroup, Perm: it.Mode >> 3 & 7},
			{Type: hdfs.ACLOther, Perm: it.Mode & 7},
		}
		if it.ACL {
			if entries, err = it.volume.(volume.HDFS).ACL(sh.ctx, it.path); err != nil {
				return err
			}
		}
		sh.printf("# file: %s\n# owner: %s\n# group: %s\n", it.name, it.Owner, it.Group)
		if it.Mode&fs.ModeSticky != 0 {
			sh.printf("# flags: --%s\n", permissions(it.Mode)[8:])
		}
		for _, e := range entries {
			sh.printf("%s", e)
			mask := slices.IndexFunc(entries, func(m hdfs.ACLEntry) bool {
				return m.Type == hdfs.ACLMask && m.Default == e.Default
			})
			if mask >= 0 && (e.Name != "" || e.Type == hdfs.ACLGroup) && e.Perm&^entries[mask].Perm != 0 {
				sh.printf("\t#effective:%s", permissions(e.Perm & entries[mask].Perm)[6:])
			}
			sh.printf("\n")
		}
		sh.printf("\n")
		return nil
	}))
}

func setfacl(sh *shell) error {
	modes := slices.DeleteFunc([]string{"b", "k", "m", "x", "-set"}, func(flag string) bool { return !sh.has(flag) })
	if len(modes) > 1 {
		return usageError("Specified flags contains both remove and modify flags")
	} else if len(modes) == 0 {
		return usageError("Expected one of -b, -k, -m, -x or --set options")
	}
	var entries []hdfs.ACLEntry
	if !sh.has("b") && !sh.has("k") {
		if len(sh.args) < 2 {
			return usageError("Missing either <acl_spec> or <path>")
		}
		spec := sh.shift()
		var err error
		if entries, err = hdfs.ParseACL(spec); err != nil {
			return usageError(err.Error())
		}
		for i, text := range strings.Split(spec, ",") {
			if hasPerm := strings.HasSuffix(strings.TrimSpace(text),
				":"+permissions(entries[i].Perm)[6:]); hasPerm == sh.has("x") {
				return usageError("Invalid <aclSpec> : " + text)
			}
		}
	} else if len(sh.args) > 1 {
		return usageError("Too many arguments")
	}
	return sh.change(sh.has("R"), func(it *item) error {
		client, err := it.onHDFS("ACLs")
		entries := slices.DeleteFunc(slices.Clone(entries), func(e hdfs.ACLEntry) bool {
			return e.Default && sh.has("R") && !it.isDir()
		})
		switch {
		case err != nil:
			return err
		case sh.has("b"):
			return client.RemoveACL(sh.ctx, it.path)
		case sh.has("k"):
			return client.RemoveDefaultACL(sh.ctx, it.path)
		case len(entries) == 0:
			return nil
		case sh.has("m"):
			return client.ModifyACL(sh.ctx, it.path, entries)
		case sh.has("x"):
			return client.RemoveACLEntries(sh.ctx, it.path, entries)
		}
		return client.SetACL(sh.ctx, it.path, entries)
	})
}
