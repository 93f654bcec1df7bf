package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/examples/wordcount"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/files/mount"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/yarn"
)

// A doctor holds what its checks have found so far.
type doctor struct {
	settings func() (*conf.Config, error)
	conf     *conf.Config
	fs       *fsys.Namespace
	client   *yarn.Client
	user     string
	scratch  string
	nodes    int
}

// A checkFunc returns what it has found, or what is wrong.
type checkFunc func(*doctor, context.Context) (string, error)

// timed limits a check that waits for the cluster.
func timed(check checkFunc) checkFunc {
	return func(d *doctor, ctx context.Context) (string, error) {
		ctx, cancel := context.WithTimeout(ctx, 90*time.Second)
		defer cancel()
		return check(d, ctx)
	}
}

// checks run in order, since each needs those before it.
var checks = []struct {
	name   string
	run    checkFunc
	advice string
}{
	{
		"configuration",
		(*doctor).configuration,
		"Copy the cluster's client configuration (core-, hdfs-, yarn- and mapred-site.xml) to a folder, " +
			"and set HADOOP_CONF_DIR to it.",
	},
	{"name lookup", timed((*doctor).names), "Connect to the cluster's network, or add its hosts to DNS or /etc/hosts."},
	{
		"Kerberos",
		timed((*doctor).kerberos),
		"Run kinit, and check that KRB5_CONFIG or /etc/krb5.conf names the cluster's realm.",
	},
	{"HDFS read", timed((*doctor).read), "Check that the NameNode is running, and that no firewall blocks its port."},
	{
		"HDFS write",
		timed((*doctor).write),
		"You need a writable folder below yarn.app.mapreduce.am.staging-dir, and a route to every DataNode. Behind NAT, " +
			"set dfs.client.use.datanode.hostname=true.",
	},
	{
		"YARN",
		timed((*doctor).yarn),
		"Check that the ResourceManager and a NodeManager are running, and that no firewall blocks the former's port.",
	},
	{
		"tokens",
		timed((*doctor).tokens),
		"Every job needs these. For a KMS under HTTPS, check ssl-client.xml and hadoop.ssl.hostname.verifier.",
	},
	{"queue", timed((*doctor).queue), `Choose one with -D mapreduce.job.queuename=NAME; "gomr cluster" lists them.`},
	{"static binary", (*doctor).program, "A release archive has a gomr that Linux nodes can run as it is."},
	{"a tiny job", timed((*doctor).job), `If it only waited, "gomr job list" shows what fills the queue.`},
}

func newDoctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Check each step from this machine to a finished job",
		Example: "  gomr doctor -D mapreduce.job.queuename=etl",
		Args:    cobra.NoArgs,
	}
	d := &doctor{settings: settingsFlags(cmd)}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		defer d.close(context.WithoutCancel(cmd.Context()))
		for _, check := range checks {
			found, err := check.run(d, cmd.Context())
			if err != nil {
				fmt.Fprint(cmd.OutOrStdout(),
					report.Printable(fmt.Sprintf("FAIL  %-14s %v\n\n%s\n", check.name, err, check.advice)))
				return exitCode(1)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "ok    %-14s %s\n", check.name, report.Printable(found))
		}
		return nil
	}
	return cmd
}

func (d *doctor) close(ctx context.Context) {
	if d.scratch != "" {
		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		_ = d.fs.RemoveAll(ctx, d.scratch) // the checks have said what is wrong
	}
}

func (d *doctor) configuration(context.Context) (_ string, err error) {
	if d.conf, err = d.settings(); err != nil {
		return "", err
	}
	d.fs = fsys.New(d.conf)
	fs, framework := settings.DefaultFS.Or("").Get(d.conf), settings.Framework.Get(d.conf)
	switch {
	case fs == "" && os.Getenv("HADOOP_CONF_DIR") == "":
		return "", errors.New("HADOOP_CONF_DIR is not set, so jobs run on this machine")
	case fs == "":
		return "", fmt.Errorf("the files in %s do not set fs.defaultFS", os.Getenv("HADOOP_CONF_DIR"))
	case !strings.Contains(strings.ToLower(framework), "yarn"):
		return "", fmt.Errorf("mapreduce.framework.name is %s, not yarn, so jobs run on this machine", framework)
	}
	if _, err := settings.Check(d.conf); err != nil {
		return "", err
	}
	return fs + ", on YARN", nil
}

func (d *doctor) names(ctx context.Context) (string, error) {
	var addrs, hosts []string
	if _, authority, _ := fsys.Split(settings.DefaultFS.Get(d.conf)); strings.Contains(authority, ":") {
		addrs = append(addrs, authority) // without a port it may be a nameservice
	}
	for key, value := range d.conf.All() {
		for _, prefix := range []string{
			"dfs.namenode.rpc-address",
			"yarn.resourcemanager.address",
			"yarn.resourcemanager.hostname",
		} {
			if strings.HasPrefix(key, prefix) {
				addrs = append(addrs, strings.TrimSpace(value))
			}
		}
	}
	for _, host := range addrs {
		if h, _, err := net.SplitHostPort(host); err == nil {
			host = h
		}
		if slices.Contains(hosts, host) {
			continue
		}
		if _, err := net.DefaultResolver.LookupHost(ctx, host); err != nil {
			return "", err
		}
		hosts = append(hosts, host)
	}
	return strings.Join(hosts, ", "), nil
}

func (d *doctor) kerberos(context.Context) (string, error) {
	id, err := auth.Current(d.conf)
	if err != nil {
		return "", err
	}
	d.user = id.User
	if !id.Secure {
		return "not in use; you are " + id.User, nil
	}
	if len(id.Credentials.Tokens) > 0 {
		return "tokens of " + id.User, nil
	}
	_, err = id.Kerberos()
	return "you are " + id.User, err
}

func (d *doctor) read(ctx context.Context) (string, error) {
	info, err := d.fs.Stat(ctx, "/")
	return info.Path, err
}

const doctorText = "to be or not to be\n"

func (d *doctor) write(ctx context.Context) (string, error) {
	home := fsys.Join(staging.Root(d.conf), d.user)
	d.scratch = fsys.Join(home, fmt.Sprint("doctor-", time.Now().UnixNano()))
	if err := d.fs.WriteFile(ctx, fsys.Join(d.scratch, "in"), []byte(doctorText)); err != nil {
		return "", err
	}
	return "wrote and read a file in " + home, d.expect(ctx, "in", doctorText)
}

func (d *doctor) expect(ctx context.Context, name, want string) error {
	got, err := d.fs.ReadFile(ctx, fsys.Join(d.scratch, name))
	if err == nil && !bytes.Equal(got, []byte(want)) {
		err = fmt.Errorf("read %q, not %q", got, want)
	}
	return err
}

func (d *doctor) yarn(ctx context.Context) (_ string, err error) {
	if _, d.client, err = connect(d.settings); err != nil {
		return "", err
	}
	nodes, err := d.client.Nodes(ctx)
	d.nodes = len(nodes)
	if err == nil && len(nodes) == 0 {
		err = errors.New("no NodeManager is running")
	}
	return fmt.Sprintf("%s, nodes: %d", d.client.Addr(), len(nodes)), err
}

func (d *doctor) tokens(ctx context.Context) (string, error) {
	tokens, err := mount.Tokens(ctx, d.fs, d.client.Renewer())
	var kinds []string
	for _, t := range tokens {
		kinds = append(kinds, t.Kind)
	}
	return cmp.Or(strings.Join(kinds, ", "), "none are needed"), err
}

func (d *doctor) queue(ctx context.Context) (string, error) {
	name := cmp.Or(settings.Queue.Get(d.conf), "default")
	switch q, err := d.client.Queue(ctx, name); {
	case errors.Is(err, fs.ErrNotExist) && !settings.Queue.IsSet(d.conf):
		return "the scheduler's rules choose one", nil
	case err != nil:
		return "", err
	case len(q.Children) > 0:
		return "", fmt.Errorf("%s holds other queues, and takes no jobs", name)
	case q.State != "RUNNING":
		return "", fmt.Errorf("%s is %s", name, q.State)
	default:
		return fmt.Sprintf("%s, %s used", name, percent(q.Used)), nil
	}
}

// program finds what the nodes are to run. It is not timed, since a first build can take minutes.
func (d *doctor) program(ctx context.Context) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return staging.Program(ctx, d.conf, cmp.Or(staging.ClusterBinary(d.conf), self), os.Stderr)
}

// job has containers start on several nodes, reach their master and fetch from each other.
func (d *doctor) job(ctx context.Context) (string, error) {
	const mostReducers = 4
	reducers := min(d.nodes, mostReducers)
	c := d.conf.Clone()
	settings.JobName.Set(c, "gomr doctor")
	settings.Reduces.Set(c, reducers)
	settings.Compress.Set(c, false)
	settings.MasterWorker.Set(c, false)
	settings.SlowStart.Set(c, 0) // so that they ask for containers of their own
	var log strings.Builder
	start := time.Now()
	result, err := wordcount.Job.Run(ctx, &gomr.Client{Conf: c, Log: &log}, gomr.Paths{
		In:  []string{fsys.Join(d.scratch, "in")},
		Out: fsys.Join(d.scratch, "out"),
	})
	took := time.Since(start).Round(100 * time.Millisecond)
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("it had not finished after %v: %w", took, err)
	}
	if err != nil {
		return "", err
	}
	found := fmt.Sprintf("%s took %v", result.ID, took)
	for line := range strings.Lines(log.String()) {
		if note := notePattern.FindString(line); note != "" {
			found += "\n      " + note
		}
	}
	return found, d.expectCounts(ctx, reducers)
}

var notePattern = regexp.MustCompile(`(?i)\b(warning|advice): .*`)

func (d *doctor) expectCounts(ctx context.Context, reducers int) error {
	var lines []string
	for i := range reducers {
		part, err := d.fs.ReadFile(ctx, fsys.Join(d.scratch, fmt.Sprintf("out/part-r-%05d", i)))
		if err != nil {
			return err
		}
		lines = slices.AppendSeq(lines, strings.Lines(string(part)))
	}
	slices.Sort(lines)
	if got, want := strings.Join(lines, ""), "be\t2\nnot\t1\nor\t1\nto\t2\n"; got != want {
		return fmt.Errorf("it wrote %q, not %q", got, want)
	}
	return nil
}
