package plan

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/fsys"
)

// files returns the input files in order, each once unless the input repeats it.
func (p *Plan) files() (paths []string) {
	for _, m := range p.Maps {
		for _, s := range m.Splits {
			if s.Path != "" && s.Start == 0 && s.Length > 0 {
				paths = append(paths, s.Path)
			}
		}
	}
	return paths
}

// LocalPathWarnings returns a line for the input and for the output of a job on
// YARN, if they are local files. Hadoop allows that, since the nodes may all
// mount the folder, but it is more often a mistake.
func (p *Plan) LocalPathWarnings() (warnings []string) {
	const why = "%s %s is a local path, and the job runs on YARN: every node must have it on a shared disk; otherwise use HDFS, or -jt local"
	isLocal := func(uri string) bool { return strings.HasPrefix(uri, "file:") }
	files := p.files()
	if i := slices.IndexFunc(files, isLocal); i >= 0 {
		warnings = append(warnings, fmt.Sprintf(why, "input", files[i]))
	}
	if isLocal(p.Output) {
		warnings = append(warnings, fmt.Sprintf(why, "output", p.Output))
	}
	return warnings
}

// EncodingWarnings returns a line if an input file is UTF-16 text, which is read
// as bytes, as Hadoop reads it. It looks briefly at a spread of the files; one
// that cannot be read is for its task to report.
func (p *Plan) EncodingWarnings(ctx context.Context, ns *fsys.Namespace) []string {
	const most = 32
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	files := p.files()
	found := make([]string, min(len(files), most))
	var g errgroup.Group
	g.SetLimit(8)
	for i := range found {
		g.Go(func() error {
			if path := files[i*len(files)/len(found)]; isUTF16(head(ctx, ns, path)) {
				found[i] = path
			}
			return nil
		})
	}
	_ = g.Wait() // none fails
	if i := slices.IndexFunc(found, func(path string) bool { return path != "" }); i >= 0 {
		return []string{"input " + found[i] + " is UTF-16, and the text formats read UTF-8: convert it, as with iconv -f UTF-16 -t UTF-8"}
	}
	return nil
}

// head returns what can be read of a file's start.
func head(ctx context.Context, ns *fsys.Namespace, path string) []byte {
	f, err := ns.Open(ctx, path)
	if err != nil {
		return nil
	}
	defer f.Close()
	b := make([]byte, 512)
	n, _ := f.ReadAt(b, 0)
	return b[:n]
}

// isUTF16 looks for a byte order mark. Binary data may begin so by chance, so it
// also wants a line end, or the zero bytes of Latin letters.
func isUTF16(b []byte) bool {
	rest, little := bytes.CutPrefix(b, []byte("\xff\xfe"))
	if little {
		return bytes.Contains(rest, []byte("\n\x00")) || bytes.Count(rest, []byte{0}) > len(rest)/4
	}
	rest, big := bytes.CutPrefix(b, []byte("\xfe\xff"))
	return big && (bytes.Contains(rest, []byte("\x00\n")) || bytes.Count(rest, []byte{0}) > len(rest)/4)
}
