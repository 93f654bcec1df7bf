package submit

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/runner/launcher"
)

// A Jar is a Java job.
type Jar struct {
	// Path is a local file, or a URI.
	Path string

	// Args are what follows the jar in "hadoop jar": the main class, unless the
	// manifest names one, and its arguments. Local files named by -files,
	// -archives, -libjars and -conf are uploaded. The driver runs on a node, so
	// it can see no other file of this machine.
	Args []string

	// LauncherQueue is the queue for the driver itself. The default is its jobs'.
	LauncherQueue string
}

// StartJar submits a Java job's driver. Under Kerberos it gets tokens for the
// ResourceManager, the history server, and each file system that the settings or
// its arguments name. The context covers only the submission.
func (c *Client) StartJar(ctx context.Context, jar Jar) (*App, error) {
	return c.start(ctx, func(l *launch) error {
		l.name, l.tokens = "gomr jar "+filepath.Base(jar.Path), true
		l.spec.Jar, l.spec.Args = true, slices.Clone(jar.Args)
		if err := l.ship(ctx, jar.Path, launcher.JarLink); err != nil {
			return err
		}
		if err := l.readArgs(ctx); err != nil {
			return err
		}
		if jar.LauncherQueue != "" {
			settings.Queue.Set(l.conf, jar.LauncherQueue)
		}
		framework := settings.FrameworkPath.Get(l.conf)
		if framework == "" {
			return nil
		}
		f, err := plan.ParseCacheFile(ctx, l.fs, framework)
		f.Archive = true
		l.files = append(l.files, f)
		return err
	})
}

// readArgs finds the generic options, wherever the driver expects them.
func (l *launch) readArgs(ctx context.Context) (err error) {
	args := l.spec.Args
	for i := 0; i < len(args) && err == nil; i++ {
		switch option := "-" + strings.TrimLeft(args[i], "-"); {
		case !strings.HasPrefix(args[i], "-"):
			l.mention(ctx, args[i])
		case strings.HasPrefix(option, "-D") && len(option) > 2:
			args[i] = "-D" + l.define(ctx, option[2:])
		case i+1 == len(args):
		case option == "-D":
			i++
			args[i] = l.define(ctx, args[i])
		case slices.Contains([]string{"-files", "-archives", "-libjars", "-conf", "-file"}, option):
			i++
			args[i], err = l.upload(ctx, option, args[i])
		}
	}
	return err
}

// define lets the launcher follow the driver's queue and the like, and keeps the
// launcher's tag on the driver's jobs.
func (l *launch) define(ctx context.Context, setting string) string {
	key, value, ok := strings.Cut(setting, "=")
	if ok {
		l.conf.Set(key, value)
		l.mention(ctx, value)
	}
	if key == settings.Tags.Key {
		return setting + "," + launcher.Tag(l.id)
	}
	return setting
}

// mention opens the file systems that an argument names, to get their tokens.
func (l *launch) mention(ctx context.Context, arg string) {
	for name := range strings.SplitSeq(arg, ",") {
		if scheme, _, _ := fsys.Split(name); scheme == "hdfs" || scheme == "viewfs" {
			_, _, _ = l.fs.Resolve(ctx, name) // if it is no path, that is the driver's affair
		}
	}
}

// upload ships a list's local files, and returns the list as the driver sees it.
func (l *launch) upload(ctx context.Context, option, list string) (string, error) {
	var seen []string
	for entry := range strings.SplitSeq(list, ",") {
		name, fragment, named := strings.Cut(entry, "#")
		if scheme, _, _ := fsys.Split(name); scheme != "" && scheme != "file" {
			l.mention(ctx, name)
			seen = append(seen, entry)
			continue
		}
		_, _, name = fsys.Split(name)
		if unescaped, err := url.PathUnescape(name); err == nil && option != "-conf" {
			name = unescaped
		}
		names := []string{name}
		if dir, ok := strings.CutSuffix(name, "*"); ok && option == "-libjars" {
			names, _ = filepath.Glob(dir + "*.jar")
		}
		for _, name := range names {
			// The driver's own class path takes in the first of these folders.
			link := path.Join("gomr"+option, filepath.Base(name))
			if err := l.ship(ctx, name, link); err != nil {
				return "", fmt.Errorf("%s: %w", option, err)
			}
			if option != "-conf" {
				link = (&url.URL{Path: link}).EscapedPath()
			}
			if named {
				link += "#" + fragment
			}
			seen = append(seen, link)
		}
	}
	return strings.Join(seen, ","), nil
}

// ship puts a local file, or one at a URI, in the launcher's folder.
func (l *launch) ship(ctx context.Context, name, link string) error {
	if scheme, _, _ := fsys.Split(name); scheme == "" {
		abs, err := filepath.Abs(name)
		if err != nil {
			return err
		}
		name = "file:" + path.Join("/", filepath.ToSlash(abs))
	}
	f, err := plan.NewCacheFile(ctx, l.fs, name, link)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(l.files, func(other plan.CacheFile) bool { return other.Link == link && other.URI != f.URI }) {
		return fmt.Errorf("two files are called %s: rename one", path.Base(link))
	}
	l.files = append(l.files, f)
	return nil
}
