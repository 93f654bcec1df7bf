// Package submit runs programs on a YARN cluster from a machine with no Java: an
// unchanged Java job, as "hadoop jar" would, or any command.
//
// The program runs in a container, under a small master called the launcher. That
// is the calling binary itself, so it must call [Init] first, and be able to run
// on the cluster's nodes.
//
// Jobs written in Go need none of this: see package gomr, whose Client can also
// attach to a Java job. Package yarn lists applications and reads their logs.
package submit

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"strings"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/hadoop/trust"
	"github.com/gomr-project/gomr/internal/runner"
	"github.com/gomr-project/gomr/internal/runner/launcher"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/yarn"
)

// Init must come first in the main function of a program that uses this package.
// In a launcher it does the launcher's work and exits. gomr.Init does the same.
func Init() { runner.This.Init() }

// A Client says where programs run. It holds no connections, and may be used by
// several goroutines. The zero value uses the cluster that HADOOP_CONF_DIR names.
type Client struct {
	// Conf holds the cluster's settings, and the queue, tags and ACLs by the
	// names that a MapReduce job uses. gomr.launcher.memory.mb sizes the
	// container, 2048 by default. If nil, it is read from HADOOP_CONF_DIR.
	Conf *conf.Config

	// Binary is the launcher: any program that calls Init. The default is the
	// setting gomr.job.binary, then $GOMR_JOB_BINARY, then this program.
	Binary string

	// Stdout and Stderr, if set, get the program's while App.Wait runs. Stderr
	// also hears why the program is waiting.
	Stdout, Stderr io.Writer
}

// A Command is a program to run in one container, in the queue that
// mapreduce.job.queuename names. The files and archives of the
// settings' distributed cache (-files, -archives) are in its folder.
type Command struct {
	Name string   // the application's; by default the program's
	Args []string // the program and its arguments; no shell reads them
	Env  map[string]string
}

// Start submits a command. The context covers only that.
func (c *Client) Start(ctx context.Context, cmd Command) (*App, error) {
	if len(cmd.Args) == 0 {
		return nil, errors.New("the command has no Args")
	}
	return c.start(ctx, func(l *launch) (err error) {
		l.name, l.spec.Args, l.spec.Env = cmp.Or(cmd.Name, path.Base(cmd.Args[0])), cmd.Args, cmd.Env
		l.files, err = plan.ReadCache(ctx, l.conf.Clone(), l.fs)
		return err
	})
}

// A launch is a launcher that is being described.
type launch struct {
	conf   *conf.Config // the launcher's own; the program's is in spec
	fs     *fsys.Namespace
	id     yarn.ApplicationID
	name   string
	spec   launcher.Spec
	files  []plan.CacheFile
	tokens bool // the program submits jobs
}

func (c *Client) start(ctx context.Context, describe func(*launch) error) (_ *App, err error) {
	config := c.Conf.Clone()
	if c.Conf == nil {
		if config, err = conf.FromEnv(); err != nil {
			return nil, err
		}
	}
	if !strings.HasPrefix(strings.ToLower(settings.Framework.Get(config)), "yarn") {
		return nil,
			errors.New("no YARN cluster is configured: set HADOOP_CONF_DIR to its client configuration, " +
				"which has mapreduce.framework.name=yarn")
	}
	binary := cmp.Or(c.Binary, staging.ClusterBinary(config))
	if binary == "" && !runner.This.Initialized() {
		return nil, errors.New("call submit.Init or gomr.Init first in main: this program is also the launcher")
	} else if binary == "" {
		if binary, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	if binary, err = staging.Program(ctx, config, binary, c.Stderr); err != nil {
		return nil, err
	}
	client, err := yarn.NewClient(config)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	l := &launch{conf: config, fs: fsys.New(config), spec: launcher.Spec{Conf: config.Clone()}}
	defer l.fs.Close()
	s, err := staging.New(ctx, config, l.fs, client)
	if err != nil {
		return nil, err
	}
	l.id, l.spec.Dir = s.ID, s.Dir
	trust.Ship(ctx, l.spec.Conf)
	settings.Tags.Set(l.spec.Conf, append(settings.Tags.Get(config), launcher.Tag(s.ID)))
	if err := describe(l); err != nil {
		return nil, err
	}
	if err := l.submit(ctx, s, client, binary); err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 20*time.Second)
		defer cancel()
		_ = s.Remove(ctx) // err is the news
		return nil, err
	}
	return &App{id: s.ID, conf: config, dir: s.Dir, nodes: len(s.Nodes), stdout: c.Stdout, stderr: c.Stderr}, nil
}

func (l *launch) submit(ctx context.Context, s *staging.Stage, client *yarn.Client, binary string) error {
	memory, err := settings.LauncherMemoryMB.Read(l.conf)
	if err != nil {
		return err
	}
	size := yarn.Resource{MemoryMB: memory, Cores: 1}
	if err := s.Fit(size, settings.LauncherMemoryMB.Key, ""); err != nil {
		return err
	}
	if err := s.Create(ctx); err != nil {
		return err
	}
	l.spec.MemoryMB = size.MemoryMB
	files, err := s.Cache(ctx, l.files)
	if err != nil {
		return err
	}
	app, err := s.Application(ctx, l.name, launcher.Type)
	if err != nil {
		return err
	}
	if l.tokens {
		rm, rmErr := client.DelegationTokens(ctx, client.Renewer())
		history, historyErr := client.HistoryTokens(ctx, client.Renewer())
		if err := cmp.Or(rmErr, historyErr); err != nil {
			return err
		}
		app.Launch.Credentials.Add(append(rm, history...)...)
	}
	spec, err := plan.Marshal(&l.spec)
	if err != nil {
		return err
	}
	binaryFile, binaryErr := s.Binary(ctx, binary)
	specFile, specErr := s.Put(ctx, launcher.SpecName, spec)
	if err := cmp.Or(binaryErr, specErr); err != nil {
		return err
	}
	maps.Copy(files, map[string]yarn.File{staging.BinaryLink: binaryFile, launcher.SpecName: specFile})
	// A second attempt would run the program twice.
	app.MaxAttempts, app.Resource, app.Launch.Command, app.Launch.Files = 1, size, staging.Command(launcher.Flag), files
	return s.Submit(ctx, app)
}
