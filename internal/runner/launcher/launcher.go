// Package launcher is an ApplicationMaster that runs one command, such as a Java
// job's driver, and ends as the command does.
package launcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/plan"
	_ "github.com/gomr-project/gomr/internal/files/mount" // the staging folder is on HDFS
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/yarn"
)

const (
	// Flag makes a binary a launcher.
	Flag = "--gomr-launcher"
	// SpecName is the Spec's file in the launcher's folder.
	SpecName = "gomr-launch"
	// Type is the YARN application type of launchers.
	Type = "GOMR-LAUNCHER"
	// JarLink is the jar's name in the launcher's folder.
	JarLink = "gomr-job.jar"
)

// A Spec says what to run.
type Spec struct {
	Conf     *conf.Config
	Dir      string // the staging folder
	Args     []string
	Env      map[string]string
	Jar      bool // Args are those of Hadoop's RunJar after the jar
	MemoryMB int
}

// Tag returns the tag of the jobs that a launcher's command submits.
func Tag(launcher yarn.ApplicationID) string { return "gomr-" + launcher.String() }

// KillJobs kills the jobs that a launcher's command has submitted.
func KillJobs(ctx context.Context, client *yarn.Client, launcher yarn.ApplicationID) error {
	jobs, err := client.Applications(ctx, yarn.Filter{Tags: []string{Tag(launcher)}})
	for _, job := range jobs {
		if !job.State.Done() {
			err = errors.Join(err, client.Kill(ctx, job.ID, "its launcher was killed"))
		}
	}
	return err
}

// YARN carries only a final status, so the exit code travels in the diagnostics.
var exitStatus = regexp.MustCompile(`the command exited with status (\d+)`)

// ExitCode returns the command's exit code, if a launcher's diagnostics have one.
func ExitCode(diagnostics string) (code int, ok bool) {
	m := exitStatus.FindStringSubmatch(diagnostics)
	if m == nil {
		return 0, false
	}
	code, err := strconv.Atoi(m[1])
	return code, err == nil
}

// Main is the main function of a launcher's container. It returns the exit code.
func Main() int {
	lastWords := staging.OpenLastWords()
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "gomr: launcher:", err)
		lastWords("gomr: launcher:", err)
		return 1
	}
	return 0
}

func run(ctx context.Context) error {
	var spec Spec
	data, err := os.ReadFile(SpecName)
	if err == nil {
		err = plan.Unmarshal(data, &spec)
	}
	if err != nil {
		return err
	}
	rm, err := yarn.NewMaster(spec.Conf)
	if err != nil {
		return err
	}
	if _, err := rm.Register(ctx, yarn.Registration{}); err != nil {
		return err
	}
	done := make(chan error)
	go func() { done <- spec.run() }()
	for ticks := time.Tick(time.Second); ; {
		select {
		case <-ticks:
			if _, err := rm.Allocate(ctx, yarn.Request{}); err != nil {
				return err // the NodeManager ends the command with the container
			}
		case err := <-done:
			// A launcher has no successor that could need these.
			_ = fsys.New(spec.Conf).RemoveAll(ctx, spec.Dir)
			if err == nil {
				return rm.Finish(ctx, yarn.Succeeded, "", "")
			}
			if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
				err = fmt.Errorf("the command exited with status %d", exit.ExitCode())
			}
			return rm.Finish(ctx, yarn.Failed, err.Error(), "")
		}
	}
}

func (s *Spec) run() error {
	confDir, err := filepath.Abs("gomr-site")
	if err == nil {
		err = s.writeConf(confDir)
	}
	if err != nil {
		return err
	}
	plan.SetEnv(s.Conf, settings.MasterAdminEnv.Key, settings.MasterEnv.Key)
	args := s.Args
	if s.Jar {
		args = s.javaCommand(confDir)
	}
	// Without Kerberos, jobs would otherwise belong to the NodeManager's account.
	env := map[string]string{
		"HADOOP_CONF_DIR":            confDir,
		"HADOOP_USER_NAME":           os.Getenv("USER"),
		"HADOOP_TOKEN_FILE_LOCATION": filepath.Join(confDir, tokensName),
	}
	maps.Copy(env, s.Env)
	if _, err := os.Stat(args[0]); err == nil && filepath.IsLocal(args[0]) { // a shipped file comes before the PATH
		args[0] = "./" + args[0]
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = os.Environ(), os.Stdout, os.Stderr
	for _, name := range slices.Sorted(maps.Keys(env)) {
		cmd.Env = append(cmd.Env, name+"="+env[name])
	}
	return cmd.Run()
}

const tokensName = "tokens"

// writeConf gives the command the client's configuration, and the tokens without
// the launcher's own.
func (s *Spec) writeConf(dir string) error {
	credentials, err := yarn.Inherited(s.Conf)
	if err != nil {
		return err
	}
	aliasKMS(s.Conf, credentials)
	tokens, err := credentials.MarshalBinary()
	if err := cmp.Or(err, os.Mkdir(dir, 0o700)); err != nil {
		return err
	}
	c := s.Conf.Clone()
	if len(credentials.Tokens) > 0 {
		settings.CredentialsFile.Set(c, filepath.Join(dir, tokensName))
		settings.CancelTokens.Set(c, false) // the next job needs them too
	}
	err = errors.Join(os.WriteFile(filepath.Join(dir, tokensName), tokens, 0o600),
		os.WriteFile(filepath.Join(dir, "log4j.properties"), []byte(log4j), 0o600))
	// Each site file is read after its own defaults, which would undo an earlier one.
	for _, site := range []string{"core", "hdfs", "yarn", "mapred"} {
		f, createErr := os.Create(filepath.Join(dir, site+"-site.xml"))
		if createErr != nil {
			return createErr
		}
		err = errors.Join(err, c.WriteXML(f), f.Close())
	}
	return err
}
