package integration

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// shared returns a cluster with the Fair Scheduler, a Router, a KMS, and DataNodes that save up their reports.
func shared(t *testing.T) *Cluster {
	testenv.Long(t)
	c := Start(t, "NODEMANAGERS=2", "SCHEDULER=fair", "ROUTER=1", "KMS=1",
		set("dfs.blockreport.incremental.intervalMsec=500"))
	eventually(t, "the Router had found the NameNode", func() bool {
		return c.Gomr(t, "fs", "-fs", "hdfs://"+routerAddr(), "-ls", "/tmp").Code == 0
	})
	return c
}

func routerAddr() string { return fmt.Sprint("localhost:", port(33)) }

func TestShapeFairSchedulerAndRouter(t *testing.T) {
	c, router := shared(t), []string{"-D", "fs.defaultFS=hdfs://" + routerAddr()}
	dir := c.Scratch(t)
	testCountJob(t, c, dir, dir, router...)
	c.Gomr(t, append([]string{"doctor"}, router...)...).OK(t)
}

func listen(t *testing.T, addr string) net.Listener {
	l := must(net.Listen("tcp", addr))(t)
	t.Cleanup(func() { l.Close() })
	return l
}

// relay passes a listener's connections on to an address, and counts them.
func relay(l net.Listener, to string, count *atomic.Int32) {
	for in, err := l.Accept(); err == nil; in, err = l.Accept() {
		count.Add(1)
		out, err := net.Dial("tcp", to)
		if err != nil {
			in.Close()
			continue
		}
		for _, ends := range [][2]net.Conn{{in, out}, {out, in}} {
			go func() {
				_, _ = io.Copy(ends[0], ends[1]) // either end may hang up
				ends[0].Close()
			}()
		}
	}
}

// Two addresses lead to the one Router.
func TestShapeRoutersAreUsedInTurn(t *testing.T) {
	c := shared(t)
	var clients [2]atomic.Int32
	settings := []string{"dfs.nameservices=fed", "dfs.ha.namenodes.fed=r0,r1", "dfs.client.failover.random.order=true"}
	for i := range clients {
		l := listen(t, "localhost:0")
		go relay(l, routerAddr(), &clients[i])
		settings = append(settings, fmt.Sprintf("dfs.namenode.rpc-address.fed.r%d=%s", i, l.Addr()))
	}
	for range 40 {
		h := must(hdfs.New(c.Conf(t, settings...), "fed"))(t)
		must(h.Stat(t.Context(), "/tmp"))(t)
		h.Close()
	}
	if a, b := clients[0].Load(), clients[1].Load(); min(a, b) < 5 {
		t.Errorf("the Routers had %d and %d clients", a, b)
	}
}

// Three hosts lead to the one KMS, and the first of them is out of order.
func TestShapeKMSHostsAreUsedInTurn(t *testing.T) {
	c := shared(t)
	var calls [3]atomic.Int32
	hosts, hostsPort := []string{"127.0.0.1", "127.0.0.2", "127.0.0.3"}, port(35)
	kms := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: fmt.Sprint("localhost:", port(31))})
	for i, host := range hosts {
		server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			calls[i].Add(1)
			if i == 0 {
				w.WriteHeader(http.StatusServiceUnavailable)
				return
			}
			kms.ServeHTTP(w, r)
		})}
		l := listen(t, fmt.Sprint(host, ":", hostsPort))
		go func() { _ = server.Serve(l) }() // until the listener is closed
	}
	name := zone(t, c) + "/f"
	check(t, c.HDFS(t).WriteFile(t.Context(), name, []byte("data"), 0o644))
	h := c.HDFS(t, "dfs.client.ignore.namenode.default.kms.uri=true",
		fmt.Sprintf("hadoop.security.key.provider.path=kms://http@%s:%d/kms", strings.Join(hosts, ";"), hostsPort))
	for range 30 {
		if got := must(h.ReadFile(t.Context(), name))(t); string(got) != "data" {
			t.Fatalf("read %q", got)
		}
	}
	if a, b, c := calls[0].Load(), calls[1].Load(), calls[2].Load(); a > 2 || min(b, c) < 8 {
		t.Errorf("the hosts had %d, %d and %d calls", a, b, c)
	}
}

// nameNodeCalls returns how often clients have called each of the NameNode's methods.
func nameNodeCalls(t *testing.T) map[string]int {
	time.Sleep(11 * time.Second) // the figures are cached for ten
	resp, err := http.Get(fmt.Sprintf("http://localhost:%d/jmx?qry=Hadoop:service=NameNode,name=RpcDetailed*", port(1)))
	check(t, err)
	defer resp.Body.Close()
	var reply struct{ Beans []map[string]any }
	check(t, json.NewDecoder(resp.Body).Decode(&reply))
	// DataNodes and the Router call too, and some figures repeat others.
	others := regexp.MustCompile(`^Overall|Exception$|Heartbeat|BlockReceived|Report|VersionRequest|SafeMode`)
	calls := map[string]int{}
	for name, value := range reply.Beans[0] {
		method, isCount := strings.CutSuffix(name, "NumOps")
		if isCount && !others.MatchString(method) {
			calls[method] = int(value.(float64))
		}
	}
	return calls
}

func TestShapeNoMoreNameNodeCallsThanJava(t *testing.T) {
	c, local := shared(t), t.TempDir()
	dir := c.Scratch(t)
	for i := range 40 {
		check(t, os.WriteFile(fmt.Sprint(local, "/", i), []byte("data"), 0o644))
	}
	writeWords(t, c.HDFS(t), map[string]int{}, dir+"/in")
	before := nameNodeCalls(t)
	count := func(who string, r Result) (total int) {
		r.OK(t)
		after, made := nameNodeCalls(t), map[string]int{}
		for method, n := range after {
			if n > before[method] {
				made[method] = n - before[method]
				total += made[method]
			}
		}
		before = after
		t.Logf("%s made %d calls: %v", who, total, made)
		return total
	}
	ours := count("gomr fs -put", c.Gomr(t, "fs", "-put", local, dir+"/go"))
	if java := count("Java's", c.Java(t, "fs.FsShell", "-put", local, dir+"/java")); ours > java {
		t.Error("gomr made more calls than Java to put 40 files")
	}
	job := slices.Concat([]string{"wordcount"}, spread, []string{dir + "/in"})
	ours = count("gomr's word count", c.Gomr(t, slices.Concat([]string{"example"}, job, []string{dir + "/go-counts"})...))
	java := c.Java(t, "util.RunJar", slices.Concat([]string{ExamplesJar(t)}, job, []string{dir + "/java-counts"})...)
	if ours > count("Java's", java) {
		t.Error("gomr made more calls than Java to count words")
	}
}
