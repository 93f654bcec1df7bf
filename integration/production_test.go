package integration

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/binary"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/internal/testing/jobtest"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/yarn"
)

const (
	encrypt        = "mapreduce.job.encrypted-intermediate-data"
	maxConnections = 16 // of a shuffle service
	marker         = "a-record-that-nobody-may-see"
)

// production returns a cluster that is run as a shared one is. Its certificate has
// only a common name, its shuffle speaks TLS, its NodeManagers have two disks and
// survive a restart, spills must be encrypted, and queues default and b each have
// half of its nine containers.
func production(t *testing.T) *Cluster {
	if c := given(t); c != nil && c.Conf(t).Bool("test.production", false) {
		return c
	}
	const queues = "yarn.scheduler.capacity.root."
	return Start(t, "DATANODES=3", "NODEMANAGERS=3", "NODE_MB=3072", "KERBEROS=1", "TLS=1", "SAN=0", "KMS=1",
		"FINAL="+encrypt, set("test.production=true", encrypt+"=true", "mapreduce.shuffle.ssl.enabled=true",
			fmt.Sprint("mapreduce.shuffle.max.connections=", maxConnections),
			"yarn.nodemanager.local-dirs=${hadoop.tmp.dir}/nm-local-dir,${hadoop.tmp.dir}/second-dir",
			"yarn.nodemanager.recovery.enabled=true", "yarn.nodemanager.recovery.supervised=true",
			"yarn.nm.liveness-monitor.expiry-interval-ms=120000",
			queues+"queues=default,b", queues+"default.capacity=50", queues+"default.user-limit-factor=2",
			queues+"b.capacity=50"))
}

// hook has the shell of each container run a script first, until the test ends.
// In it, $node is the NodeManager's number, and $worker is set unless it starts a master.
func (c *Cluster) hook(t *testing.T, script string) {
	name := filepath.Join(c.Dir, "conf", "hook.sh")
	const preface = "node=$((NM_PORT % 20)); worker=${GOMR_MASTER:-}; unset BASH_ENV\n"
	check(t, os.WriteFile(name+".new", []byte(preface+script+"\n"), 0o644))
	check(t, os.Rename(name+".new", name))
	t.Cleanup(func() { check(t, os.WriteFile(name, nil, 0o644)) })
}

// A stream is a Streaming job over writeWords' files, whose commands can wait at a gate.
type stream struct {
	t      *testing.T
	c      *Cluster
	dir    string // on HDFS
	gate   string // on this machine
	counts map[string]int
	done   chan Result

	scripts map[string]string // the mapper's and the reducer's
}

func (c *Cluster) newStream(t *testing.T) *stream {
	s := &stream{t: t, c: c, dir: c.Scratch(t), gate: t.TempDir(), counts: map[string]int{}, done: make(chan Result, 1)}
	s.scripts = map[string]string{"mapper": "cat", "reducer": `awk '{n[$1]++} END {for (w in n) print w "\t" n[w]}'`}
	writeWords(t, c.HDFS(t), s.counts, s.dir+"/in")
	return s
}

// start starts the job. Its mappers or reducers, as kind says, first note their node at the gate and wait.
func (s *stream) start(kind string, settings ...string) {
	wait := fmt.Sprintf("echo $NM_PORT >%s/$mapreduce_task_id; until test -e %[1]s/../open; do sleep 0.2; done\n", s.gate)
	s.scripts[kind] = wait + s.scripts[kind]
	args := slices.Concat([]string{"streaming", "-Dmapreduce.job.tags=" + filepath.Base(s.dir)}, spread)
	for _, setting := range settings {
		args = append(args, "-D"+setting)
	}
	for role, text := range s.scripts {
		name := filepath.Join(s.t.TempDir(), role)
		check(s.t, os.WriteFile(name, []byte(text), 0o644))
		args = append(args, "-"+role, "sh "+name)
	}
	cmd := s.c.Command(s.t, Build(s.t, "./cmd/gomr"), append(args, "-input", s.dir+"/in", "-output", s.dir+"/out")...)
	go func() {
		out, _ := cmd.CombinedOutput() // the code says it
		s.done <- Result{Command: cmd.String(), Stderr: string(out), Code: cmd.ProcessState.ExitCode()}
	}()
	s.t.Cleanup(func() { s.kill() })
}

func (s *stream) kill() {
	ctx := context.Background()
	y := must(yarn.NewClient(s.c.Conf(s.t)))(s.t)
	defer y.Close()
	for _, app := range must(y.Applications(ctx, yarn.Filter{Tags: []string{filepath.Base(s.dir)}}))(s.t) {
		check(s.t, y.Kill(ctx, app.ID, "its test has ended"))
	}
}

// await waits until n tasks are at the gate, and returns how many are on each node.
func (s *stream) await(n int) map[string]int {
	s.t.Helper()
	nodes := map[string]int{}
	eventually(s.t, fmt.Sprint(n, " tasks waited"), func() bool {
		if len(s.done) > 0 {
			s.t.Fatalf("the job has ended: %+v", <-s.done)
		}
		clear(nodes)
		names := must(filepath.Glob(s.gate + "/task_*"))(s.t)
		for _, name := range names {
			nodes[string(must(os.ReadFile(name))(s.t))]++
		}
		return len(names) >= n && nodes[""] == 0
	})
	return nodes
}

func (s *stream) app() yarn.Report {
	return must(s.c.YARN(s.t).Applications(s.t.Context(), yarn.Filter{Tags: []string{filepath.Base(s.dir)}}))(s.t)[0]
}

func (s *stream) open() { check(s.t, os.WriteFile(s.gate+"/../open", nil, 0o644)) }

// finish opens the gate, checks the output, and returns what the client printed.
func (s *stream) finish() string {
	s.t.Helper()
	s.open()
	r := <-s.done
	r.OK(s.t)
	checkCounts(s.t, s.c, s.dir+"/out", s.counts)
	return r.Stderr
}

// localFiles returns the contents of an application's files on the nodes, but for its program.
func (c *Cluster) localFiles(t *testing.T, app yarn.ApplicationID) map[string][]byte {
	files := map[string][]byte{}
	for _, node := range must(filepath.Glob(c.Dir + "/data/nm*"))(t) {
		_ = filepath.WalkDir(node, func(name string, e fs.DirEntry, err error) error {
			ours := strings.Contains(name, app.String()) || strings.Contains(name, "recovery")
			if err == nil && ours && e.Type().IsRegular() {
				files[name], _ = os.ReadFile(name) // files come and go
			}
			return nil
		})
	}
	return files
}

// checkSealed checks that map output is encrypted, and with nothing that the nodes' disks hold.
func (c *Cluster) checkSealed(t *testing.T, app yarn.ApplicationID) {
	t.Helper()
	files, secrets, outputs := c.localFiles(t, app), map[string]bool{}, 0
	for _, data := range files {
		for _, run := range regexp.MustCompile(`[A-Z2-7]{26,}`).FindAll(data, -1) { // as protocol.NewSecret makes them
			for ; len(run) >= 26; run = run[1:] {
				secrets[string(run[:26])] = true
			}
		}
	}
	for name, data := range files {
		if filepath.Base(name) != "file.out" {
			continue
		}
		outputs++
		if regexp.MustCompile(`(?s)(w\d\d\d.{1,12}){5}`).Match(data) {
			t.Errorf("%s is in the clear", name)
		}
		field := func(i int) int64 { return int64(binary.BigEndian.Uint64(files[name+".index"][8*i:])) }
		file := sorter.File{Name: name, Segments: []sorter.Segment{{Block: field(1) & (1<<32 - 1), Length: field(2)}}}
		for secret := range secrets {
			config := &sorter.Config{Disk: sorter.Dir(t.Context(), ""), Cipher: protocol.Secret(secret).Cipher()}
			m, err := sorter.Merge(config, []sorter.File{file}, 0)
			if err != nil {
				continue
			}
			if _, _, ok := m.Next(); ok {
				t.Errorf("%s can be read with a secret that lies on a node's disk", name)
			}
			m.Close()
		}
	}
	if outputs == 0 || len(secrets) == 0 {
		t.Errorf("found %d outputs and %d secrets", outputs, len(secrets))
	}
}

func TestProductionSiteAndShuffle(t *testing.T) {
	c := production(t)
	c.hook(t, `[ -z "$worker" ] || export HADOOP_CONF_DIR=/nowhere`) // so workers know only the client's trust store
	s := c.newStream(t)
	s.start("reducer", encrypt+"=false", "mapreduce.job.reduces=4", "mapreduce.job.reduce.slowstart.completedmaps=1",
		"mapreduce.reduce.env=YARN_CONTAINER_RUNTIME_TYPE=default,PRIVATE="+marker,
		"yarn.app.mapreduce.am.env=FOR_MASTER=$(false)")
	if nodes := s.await(4); len(nodes) < 2 {
		t.Errorf("the reducers are on %v", nodes)
	}
	app := s.app()
	eventually(t, "only the master and the reducers had containers", func() bool { return s.app().Containers == 5 })
	c.checkSealed(t, app.ID)

	var scripts []byte
	for name, data := range c.localFiles(t, app.ID) {
		if filepath.Base(name) == "launch_container.sh" {
			scripts = append(scripts, data...)
		}
	}
	match(t, string(scripts), `export YARN_CONTAINER_RUNTIME_TYPE="default"`)
	match(t, string(scripts), `export FOR_MASTER="\\\$\(false\)"`)
	if bytes.Contains(scripts, []byte(marker)) {
		t.Error("a task's variable is in a script that YARN copies to the logs")
	}
	binaries := fsys.Join(staging.Root(c.Conf(t)), app.User, ".gomr", "bin")
	match(t, c.Gomr(t, "fs", "-stat", "%r", binaries+"/*").OK(t), `^(10\n)+$`)
	match(t, s.finish(), encrypt+` is final on this cluster`)

	dir := zone(t, c)
	testCountJob(t, c, dir, dir)
}

func TestProductionNodesFinalSettingsWin(t *testing.T) {
	c := production(t)
	old := conf.New() // a copy of the client's files from before the site's changes
	for key, value := range c.Conf(t, "gomr.master.worker=true", encrypt+"=false").All() {
		old.Set(key, value)
	}
	old.Unset("mapreduce.shuffle.ssl.enabled")
	r := c.newTrial(t)
	for _, setting := range r.settings("wait", "r_000000_0$") {
		key, value, _ := strings.Cut(setting, "=")
		old.Set(key, value)
	}
	client := &gomr.Client{Conf: old, Binary: Build(t, testJobs)}
	r.Run = must(jobtest.Trouble.Start(t.Context(), client,
		gomr.Paths{In: []string{r.dir + "/in"}, Out: r.dir + "/out"}))(t)
	r.at("r_000000_0")
	c.checkSealed(t, r.app())
	match(t, strings.Join(r.finish(encrypt+"=true").Advice, "\n"), encrypt+` is final on this cluster`)
}

func TestProductionRecordsHoldNoData(t *testing.T) {
	c := production(t)
	s := c.newStream(t)
	failed := c.Gomr(t, "streaming", "-Dmapreduce.job.tags="+filepath.Base(s.dir), "-Dmapreduce.map.maxattempts=1",
		"-input", s.dir+"/in", "-output", s.dir+"/out", "-mapper", `sh -c "echo `+marker+` >&2; exit 1"`)
	match(t, failed.Stderr, marker)
	eventually(t, "the application ended", func() bool { return s.app().State.Done() })
	app := s.app()
	match(t, app.Diagnostics, `gave up after 1 attempt\. For the cause, run: gomr job status job_`)
	match(t, c.Gomr(t, "job", "status", app.ID.JobID()).Stdout, marker)
	if strings.Contains(app.Diagnostics+c.log(t, "rm"), marker) {
		t.Error("the ResourceManager has a task's output")
	}

	// Of a master that dies, YARN quotes a file that no task writes to.
	s = c.newStream(t)
	s.start("mapper", "yarn.app.mapreduce.am.job.client.port-range=many", "mapreduce.am.max-attempts=1")
	match(t, (<-s.done).Stderr, `port-range has "many"`)
	match(t, s.app().Diagnostics, `bytes of master\.stderr`)

	// So it does if the user's code ends the process, there or in a worker.
	for _, when := range []string{"commit", "m_000000"} {
		r := c.newTrial(t)
		client := c.client(t, append(r.settings("exit", when),
			"test.words="+marker, "mapreduce.am.max-attempts=1", "mapreduce.map.maxattempts=1")...)
		r.Run = must(jobtest.Trouble.Start(t.Context(), client,
			gomr.Paths{In: []string{r.dir + "/in"}, Out: r.dir + "/out"}))(t)
		r.Close() // or this process would take over the commit
		var app yarn.Report
		y := c.YARN(t)
		eventually(t, "the application ended", func() bool {
			app = must(y.Report(t.Context(), r.app()))(t)
			return app.State.Done()
		})
		match(t, app.Diagnostics, `Exit code: 3|gave up after 1 attempt`)
		if strings.Contains(c.log(t, "rm"), marker) {
			t.Errorf("the ResourceManager has the output of %s", when)
		}
	}
}

func port(offset int) int {
	first, _ := strconv.Atoi(firstPort()) // the cluster has started with it
	return first + offset
}

func TestProductionWorkersListenInRange(t *testing.T) {
	s := production(t).newStream(t)
	s.start("mapper", "gomr.shuffle=workers",
		fmt.Sprintf("yarn.app.mapreduce.am.job.client.port-range=%d-%d", port(190), port(199)))
	s.await(4)
	for offset := 190; offset < 195; offset++ { // the master and four workers
		must(net.Dial("tcp", fmt.Sprint("localhost:", port(offset))))(t).Close()
	}
	s.finish()
}

func TestProductionNodeCannotStartContainers(t *testing.T) {
	c := production(t)
	c.hook(t, `case $node/$worker in 2/?*) echo "User alice not found" >&2; exit 255 ;; ?/?*) sleep 3 ;; esac`)
	s := c.newStream(t)
	s.start("mapper", "mapreduce.job.maps=40")
	match(t, s.finish(), `Launched map tasks=4\d\n`)
}

// The job's only map fails on the first node that it runs on, which stays as empty as any.
func TestProductionNodeFailsTasks(t *testing.T) {
	s := production(t).newStream(t)
	sick := t.TempDir() + "/sick"
	s.scripts["mapper"] = fmt.Sprintf("test -e %s || echo $NM_PORT >%[1]s; test $NM_PORT != $(cat %[1]s) && cat", sick)
	s.start("reducer", "gomr.map.task.bytes=1000000000", "mapreduce.job.maxtaskfailures.per.tracker=2",
		"mapreduce.map.maxattempts=3")
	match(t, s.finish(), `Launched map tasks=[23]\n`)
}

func TestProductionNodeCannotFetch(t *testing.T) {
	c := production(t)
	// Go then refuses the shuffle service's key, and still reaches the master and HDFS.
	c.hook(t, `[ $node != 2 ] || [ -z "$worker" ] || export GODEBUG=tlsmaxrsasize=512`)
	s := c.newStream(t)
	s.start("mapper", "mapreduce.job.maps=20", "mapreduce.job.reduces=8",
		"mapreduce.map.speculative=false", "mapreduce.reduce.shuffle.fetch.retry.timeout-ms=2000")
	if nodes := s.await(8); len(nodes) != 3 {
		t.Fatalf("the maps are on %v", nodes)
	}
	printed := s.finish()
	match(t, printed, `Launched map tasks=20\n`)
	match(t, printed, `Launched reduce tasks=(9|1\d)\n`)
}

// A disk that is too full is left out of LOCAL_DIRS, while the shuffle service still reads it.
func TestProductionOutputOnAFullDisk(t *testing.T) {
	c := production(t)
	c.hook(t, `export LOCAL_DIRS=${LOCAL_DIRS%,*}`)
	s := c.newStream(t)
	s.start("mapper", "gomr.worker.reuse=false", "mapreduce.job.reduce.slowstart.completedmaps=1")
	s.await(4)
	c.hook(t, `export LOCAL_DIRS=${LOCAL_DIRS#*,}`)
	match(t, s.finish(), `Launched map tasks=4\n`)
}

// fetchingAcross starts a job that has maps on every node.
func fetchingAcross(t *testing.T, c *Cluster, settings ...string) *stream {
	s := c.newStream(t)
	s.start("mapper", append(settings, "mapreduce.job.maps=8", "mapreduce.job.reduces=8",
		"mapreduce.map.speculative=false", "mapreduce.reduce.speculative=false")...)
	s.await(8)
	return s
}

func TestProductionBusyShuffleService(t *testing.T) {
	c := production(t)
	s := fetchingAcross(t, c, "mapreduce.reduce.shuffle.fetch.retry.timeout-ms=1000")
	var held []net.Conn
	for range maxConnections {
		for node := 1; node <= 3; node++ {
			addr := fmt.Sprint("localhost:", port(160+node))
			held = append(held, must(tls.Dial("tcp", addr, &tls.Config{InsecureSkipVerify: true}))(t))
		}
	}
	s.open()
	y, id := c.YARN(t), s.app().ID
	eventually(t, "reducers had complained for long", func() bool {
		text, _ := logText(t, y, id, yarn.LogFilter{Names: []string{"stderr"}})
		return strings.Count(text, "the store is busy") > 8*8
	})
	for _, conn := range held {
		conn.Close()
	}
	match(t, s.finish(), `Launched map tasks=(8|9|1[0-6])\n`) // a map is moved at most once
}

func TestProductionShuffleServiceRestarts(t *testing.T) {
	testenv.Long(t)
	c := production(t)
	s := fetchingAcross(t, c)
	time.AfterFunc(time.Second, s.open)
	c.control(t, "restart", "nm2")
	match(t, s.finish(), `Launched map tasks=8\n`)
}

// The big job has twice its queue's share, and no end. The bound counts its tasks,
// which a loaded machine does not speed up.
func TestProductionGivesContainersBack(t *testing.T) {
	c := production(t)
	s := c.newStream(t)
	const task = 6 * time.Second
	big := c.Gomr(t, "streaming", "-Dgomr.detach=true", "-Dgomr.master.worker=false", "-Dgomr.map.task.bytes=1",
		"-Dmapreduce.job.maps=600", "-Dmapreduce.job.tags="+filepath.Base(s.dir),
		"-input", s.dir+"/in", "-output", s.dir+"/out", "-mapper", fmt.Sprintf(`sh -c "cat; sleep %.0f"`, task.Seconds()))
	defer s.kill()
	run := must((&gomr.Client{Conf: c.Conf(t)}).Attach(t.Context(), strings.TrimSpace(big.OK(t))))(t)
	eventually(t, "the big job filled the cluster", func() bool { return run.Status().Maps.Running == 8 })

	tiny := c.try(t, "", "", "mapreduce.job.queuename=b", "gomr.master.worker=true")
	before, began, y := run.Status().Maps.Done, time.Now(), c.YARN(t)
	eventually(t, "the tiny job's master had a container", func() bool {
		r := must(y.Report(t.Context(), tiny.app()))(t)
		return r.Containers > 0 || r.State.Done()
	})
	ended := run.Status().Maps.Done - before
	t.Logf("it waited %v, while %d tasks ended", time.Since(began), ended)
	if ended > 2*8 {
		t.Errorf("the tiny job waited while %d tasks ended in 8 containers", ended)
	}
	must(tiny.Wait(t.Context()))(t)
	check(t, run.Kill(t.Context()))
}

func TestProductionWriterWaitsForRestart(t *testing.T) {
	c := production(t)
	h, name, data := c.HDFS(t, "dfs.client.datanode-restart.timeout=200"), c.Scratch(t)+"/f", randomBytes(3, 3*megabyte)
	w := must(h.Create(t.Context(), name))(t)
	must(w.Write(data[:megabyte]))(t)
	check(t, w.Flush())
	restarted := make(chan error)
	go func() { restarted <- script("restart", c.Dir, "dn2").Run() }()
	eventually(t, "the DataNode had stopped", func() bool {
		conn, err := net.Dial("tcp", fmt.Sprint("localhost:", port(42)))
		if err == nil {
			conn.Close()
		}
		return err != nil
	})
	must(w.Write(data[megabyte:]))(t)
	check(t, w.Close()) // with no DataNode to spare, a flushed file that lost one would fail
	check(t, <-restarted)
	if !bytes.Equal(must(h.ReadFile(t.Context(), name))(t), data) {
		t.Error("the file is not what was written")
	}
}

func TestProductionRollingRestart(t *testing.T) {
	testenv.Long(t)
	c := production(t)
	s := fetchingAcross(t, c)
	for _, daemon := range []string{"kdc", "kms", "nn", "dn1", "dn2", "dn3", "rm", "history", "nm1", "nm3"} {
		c.control(t, "restart", daemon)
	}
	s.open()
	c.control(t, "restart", "nm2")
	match(t, s.finish(), `Launched map tasks=8\n`)
	if attempt := s.app().Attempt.ID; attempt != 1 {
		t.Errorf("the job had %d masters", attempt)
	}
}

func TestProductionDoctor(t *testing.T) {
	c := production(t)
	match(t, c.Gomr(t, "doctor", "-D", encrypt+"=false").OK(t), `(?s)ok +tokens .*kms-dt.*ok +a tiny job.*is final`)
	untrusted := c.Gomr(t, "doctor", "-D", "ssl.client.truststore.location=")
	match(t, untrusted.Stdout, `FAIL +tokens .*unknown authority`)
}
