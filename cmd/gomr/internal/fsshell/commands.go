package fsshell

import (
	"fmt"
	"slices"
	"strings"
)

type command struct {
	name string
	// flags lists them without their first dash. "t=" takes a value, "p*" may
	// have one attached, and "..." lets an unknown flag start the arguments.
	flags    string
	min, max int // arguments; a max of 0 is no limit
	run      func(*shell) error
	usage    string
	summary  string
}

const (
	putUsage = "[-f] [-p] [-l] [-d] [-t <thread count>] <localsrc> ... <dst>"
	getUsage = "[-f] [-p] [-crc] [-ignoreCrc] [-t <thread count>] <src> ... <localdst>"
)

func commands() []command {
	return []command{
		{
			"appendToFile", "n", 2, 0, appendToFile, "[-n] <localsrc> ... <dst>", "Append local files, or - for standard input.",
		},
		{"cat", "ignoreCrc", 1, 0, cat, "[-ignoreCrc] <src> ...", "Print files."},
		{"checksum", "v", 1, 0, checksum, "[-v] <src> ...", "Print files' checksums; -v adds the block size."},
		{"chgrp", "R", 2, 0, chgrp, "[-R] GROUP PATH...", "Change the group."},
		{"chmod", "R ...", 2, 0, chmod, "[-R] <MODE[,MODE]... | OCTALMODE> PATH...", "Change permissions."},
		{"chown", "R", 2, 0, chown, "[-R] [OWNER][:[GROUP]] PATH...", "Change the owner and the group."},
		{"copyFromLocal", "f p l d t= q=", 1, 0, put, putUsage, "The same as -put."},
		{"copyToLocal", "f p crc ignoreCrc t= q=", 1, 0, get, getUsage, "The same as -get."},
		{
			"count", "q h v u x e s", 1, 0, count, "[-q] [-h] [-v] [-u] [-x] [-e] [-s] <path> ...",
			"Count folders, files and bytes; -q and -u show quotas.",
		},
		{
			"cp", "f d t= q= p*", 2, 0, cp, "[-f] [-p | -p[topa]] [-d] [-t <thread count>] <src> ... <dst>",
			"Copy; -p keeps times, owners, permissions or ACLs.",
		},
		{"df", "h", 0, 0, df, "[-h] [<path> ...]", "Show a file system's capacity."},
		{"du", "s h v x", 0, 0, du, "[-s] [-h] [-v] [-x] <path> ...", "Show sizes, and the space used with replicas."},
		{"find", "L H ...", 1, 0, find, "<path> ... <expression> ...", "Find by -name and -iname; -print or -print0."},
		{"get", "f p crc ignoreCrc t= q=", 1, 0, get, getUsage, "Copy to local files, many at a time."},
		{"getfacl", "R", 1, 1, getfacl, "[-R] <path>", "Show ACLs."},
		{
			"getmerge", "nl skip-empty-file", 2, 0, getmerge, "[-nl] [-skip-empty-file] <src> <localdst>",
			"Join a folder's files into one local file.",
		},
		{"head", "", 1, 1, head, "<file>", "Print a file's first kilobyte."},
		{"help", "...", 0, 0, help, "[cmd ...]", "Describe commands."},
		{
			"ls", "C d h q R t S r u e", 0, 0, ls, "[-C] [-d] [-h] [-q] [-R] [-t] [-S] [-r] [-u] [-e] [<path> ...]",
			"List files and folders.",
		},
		{"mkdir", "p", 1, 0, mkdir, "[-p] <path> ...", "Make folders; -p also their parents."},
		{
			"moveFromLocal", "f p l d", 1, 0, moveFromLocal, "[-f] [-p] [-l] [-d] <localsrc> ... <dst>",
			"Like -put, then remove what was copied.",
		},
		{"mv", "", 2, 0, mv, "<src> ... <dst>", "Move within a file system."},
		{"put", "f p l d t= q=", 1, 0, put, putUsage, "Copy from local files, many at a time, or from - for standard input."},
		{
			"rm", "f r R skipTrash safely", 1, 0, rm, "[-f] [-r|-R] [-skipTrash] [-safely] <src> ...",
			"Remove, to the trash if there is one.",
		},
		{
			"rmdir", "-ignore-fail-on-non-empty", 1, 0, rmdir, "[--ignore-fail-on-non-empty] <dir> ...", "Remove empty folders.",
		},
		{
			"setfacl", "b k R m x -set", 1, 2, setfacl, "[-R] [{-b|-k} {-m|-x <acl_spec>} <path>]|[--set <acl_spec> <path>]",
			"Change ACLs.",
		},
		{"setrep", "R w", 2, 0, setrep, "[-R] [-w] <rep> <path> ...", "Set the number of replicas; -w waits for them."},
		{"stat", "R", 1, 0, stat, "[format] <path> ...", "Print facts by a format: %a %A %b %F %g %n %o %r %u %x %X %y %Y."},
		{"tail", "f s=", 1, 1, tail, "[-f] [-s <sleep interval>] <file>", "Print a file's last kilobyte; -f follows it."},
		{"test", "d e f s w r z", 1, 1, test, "-[defswrz] <path>", "Exit with 0 if a path passes a test."},
		{"text", "ignoreCrc", 1, 0, text, "[-ignoreCrc] <src> ...", "Print compressed and binary files as text."},
		{
			"touch", "a m c t=", 1, 0, touch, "[-a] [-m] [-t TIMESTAMP (yyyyMMdd:HHmmss)] [-c] <path> ...",
			"Set times, and make missing files.",
		},
		{"touchz", "", 1, 0, touchz, "<path> ...", "Make empty files."},
		{"truncate", "w", 2, 0, truncate, "[-w] <length> <path> ...", "Shorten files."},
		{"usage", "...", 0, 0, help, "[cmd ...]", "The same as -help."},
	}
}

// oldCommands are those that Hadoop deprecates, and what they stand for.
var oldCommands = map[string]string{"-rmr": "-rm -r", "-lsr": "-ls -R", "-dus": "-du -s"}

func lookup(arg string) *command {
	all := commands()
	if i := slices.IndexFunc(all, func(c command) bool { return "-"+c.name == arg }); i >= 0 {
		return &all[i]
	}
	return nil
}

func (c *command) usageLine() string {
	return fmt.Sprintf("Usage: gomr fs [generic options] -%s %s\n", c.name, c.usage)
}

// Usage lists the commands.
func Usage() string {
	var b strings.Builder
	b.WriteString("Usage: gomr fs [-D key=value] [-conf file] [-fs uri] COMMAND\n\n")
	for _, c := range commands() {
		fmt.Fprintf(&b, "  -%s %s\n      %s\n", c.name, c.usage, c.summary)
	}
	return b.String()
}

func help(sh *shell) error {
	if len(sh.args) == 0 {
		fmt.Fprint(sh.out, Usage())
	}
	for _, name := range sh.args {
		c := lookup("-" + strings.TrimPrefix(name, "-"))
		if c == nil {
			return usageError("`" + name + "': Unknown command")
		}
		fmt.Fprintf(sh.out, "%s%s\n", c.usageLine(), c.summary)
	}
	return nil
}
