package staging

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/hook"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/files/mount"
	"github.com/gomr-project/gomr/internal/files/s3"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/metastore"
	"github.com/gomr-project/gomr/security"
	"github.com/gomr-project/gomr/yarn"
)

// MasterResource returns the master's size, as the settings give it.
func (s *Stage) MasterResource() (yarn.Resource, error) {
	if err := settings.Refuse(s.conf, settings.MasterHTTPS); err != nil {
		return yarn.Resource{}, err
	}
	memory, memoryErr := settings.MasterMemoryMB.Read(s.conf)
	cores, coresErr := settings.MasterCores.Read(s.conf)
	if err := errors.Join(memoryErr, coresErr); err != nil {
		return yarn.Resource{}, err
	}
	size := yarn.Resource{MemoryMB: max(memory, plan.ProcessMB), Cores: cores}
	return size, s.Fit(size, settings.MasterMemoryMB.Key, settings.MasterCores.Key)
}

var priorities = map[string]int{"DEFAULT": 0, "VERY_LOW": 1, "LOW": 2, "NORMAL": 3, "HIGH": 4, "VERY_HIGH": 5}

func priority(c *conf.Config) (int, error) {
	given := cmp.Or(settings.Priority.Get(c), "DEFAULT")
	if n, named := priorities[strings.ToUpper(given)]; named {
		return n, nil
	}
	n, err := strconv.ParseUint(given, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%s is %q: set it to a number from 0, or to VERY_LOW, LOW, NORMAL, HIGH or VERY_HIGH",
			settings.Priority.Key, given)
	}
	return int(n), nil
}

// Application returns an application with the queue, priority, tags, labels and
// ACLs that the settings name. It has the tokens of every file system used so far,
// and those that this process was given.
func (s *Stage) Application(ctx context.Context, name, kind string) (*yarn.Application, error) {
	c := s.conf
	attempts, attemptsErr := settings.MasterAttempts.Read(c)
	level, levelErr := priority(c)
	if err := errors.Join(attemptsErr, levelErr); err != nil {
		return nil, err
	}
	app := &yarn.Application{
		ID: s.ID, Name: name, Type: kind,
		Queue:       settings.Queue.Get(c),
		Priority:    level,
		Tags:        append(settings.Tags.Get(c), Tag),
		MaxAttempts: attempts,
		Label:       settings.JobLabel.Get(c),
		MasterLabel: settings.MasterLabel.Get(c),
		KeepTokens:  auth.InContainer() || !settings.CancelTokens.Get(c),
		Launch: yarn.Launch{
			ViewACL: settings.ViewACL.Get(c), ModifyACL: settings.ModifyACL.Get(c),
			Env: RuntimeEnv(c, settings.MasterAdminEnv.Key, settings.MasterEnv.Key),
		},
	}
	var err error
	app.Launch.Credentials, err = s.credentials(ctx)
	return app, err
}

func (s *Stage) credentials(ctx context.Context) (*security.Credentials, error) {
	c := s.conf
	credentials, err := yarn.Inherited(c)
	if err != nil {
		return nil, err
	}
	// These belong to the job that this process runs in, if any.
	maps.DeleteFunc(credentials.Tokens, func(_ string, t security.Token) bool { return t.Kind == "mapreduce.job" })
	for _, alias := range []string{SecretAlias, "MapReduceShuffleToken", "MapReduceEncryptedSpillKey"} {
		delete(credentials.Secrets, alias)
	}
	for _, server := range settings.HDFSServers.Get(c) {
		if _, _, err := s.fs.Resolve(ctx, server); err != nil {
			return nil, fmt.Errorf("%s: %w", settings.HDFSServers.Key, err)
		}
	}
	tokens, err := metastore.Tokens(ctx, c)
	if err != nil {
		return nil, err
	}
	credentials.Add(tokens...)
	tokens, err = mount.Tokens(ctx, s.fs, s.client.Renewer())
	if err != nil {
		return nil, err
	}
	credentials.Add(tokens...)
	credentials.Add(s.logTokens(ctx)...)
	secrets, err := s3.Secrets(ctx, c, s.fs)
	if err != nil {
		return nil, err
	}
	for alias, secret := range secrets {
		credentials.SetSecret(alias, secret)
	}
	return credentials, nil
}

// SecretAlias is the name of a job's secret among its workers' credentials.
const SecretAlias = "gomr.secret"

// logTokens returns the tokens with which NodeManagers gather the logs, if that is
// on a file system that the job does not use. As in Hadoop, a job runs without them.
func (s *Stage) logTokens(ctx context.Context) []security.Token {
	if !settings.LogAggregation.Get(s.conf) {
		return nil
	}
	dir := cmp.Or(settings.TFileLogDir.Get(s.conf), settings.LogDir.Get(s.conf))
	scheme, authority, _ := fsys.Split(dir)
	used := slices.ContainsFunc(hook.Get(s.fs)(), func(root string) bool {
		otherScheme, otherAuthority, _ := fsys.Split(root)
		return otherScheme == scheme && otherAuthority == authority
	})
	if authority == "" || used {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	ns := fsys.New(s.conf)
	defer ns.Close()
	_, _, _ = ns.Resolve(ctx, dir)
	tokens, _ := mount.Tokens(ctx, ns, s.client.Renewer())
	return tokens
}

// Command returns the shell command that runs a staged binary with one flag.
func Command(flag string) string {
	return fmt.Sprintf("exec ./%s %s 1><LOG_DIR>/stdout 2><LOG_DIR>/stderr", BinaryLink, flag)
}

// Submit submits the application. If it fails, the application is not running.
func (s *Stage) Submit(ctx context.Context, app *yarn.Application) error {
	err := s.client.Submit(ctx, app)
	if err != nil { // it may have arrived all the same
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		_ = s.client.Kill(ctx, s.ID, "its submission was given up")
	}
	return err
}
