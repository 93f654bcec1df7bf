package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/yarn"
)

type result struct {
	wall, cpu  time.Duration
	peak       int64 // bytes, of all processes together
	containers int64 // MB-seconds
	digest
}

// A digest sums an output up, with and without regard to the order of its lines.
type digest struct {
	ordered uint32
	lines   uint64
}

func (r result) String() string {
	containers := ""
	if r.containers > 0 {
		containers = fmt.Sprintf("%.0f", float64(r.containers)/1024)
	}
	return fmt.Sprintf("%.3g | %.3g | %d | %s", r.wall.Seconds(), r.cpu.Seconds(), r.peak>>20, containers)
}

func (b *bench) measure(w workload, p program) (r result, err error) {
	setup, onCluster := "", strings.Contains(w.needs, "cluster")
	if onCluster {
		setup = ". cluster/env; "
	}
	if err := b.shell(setup + clearStore + "./gomr fs -rm -r -f -skipTrash 'out*' >/dev/null; " +
		"rm -rf out* tmp/*; sync; warm " + w.needs + " " + p.needs); err != nil {
		return r, err
	}
	var log bytes.Buffer
	// gomr syncs its local output, so every program must.
	cmd := b.command(setup + p.script + "\n[ ! -e out ] || find out -type f -exec sync {} +")
	cmd.Stdout, cmd.Stderr = &log, &log
	older := processes()
	start, busy := time.Now(), cpuTime()
	if err := cmd.Start(); err != nil {
		return r, err
	}
	done := make(chan error)
	go func() {
		err := cmd.Wait()
		r.wall, r.cpu = time.Since(start), cpuTime()-busy
		done <- err
	}()
	var peak int64
	for running := true; running; {
		select {
		case err = <-done:
			running = false
		case <-time.After(min(10*time.Millisecond+time.Since(start)/10, 100*time.Millisecond)):
			peak = max(peak, b.memory(cmd.Process.Pid, older))
		}
	}
	r.peak = peak
	if err != nil {
		return r, fmt.Errorf("%w\n%s", err, log.Bytes()[max(log.Len()-4000, 0):])
	}
	if onCluster {
		if r.containers, err = b.containerSeconds(start, older); err != nil {
			return r, err
		}
	}
	if !p.reference {
		r.digest, err = b.digest(setup + cmp.Or(w.output, "./gomr fs -cat 'out/part*'"))
	}
	return r, err
}

// cpuTime returns the whole machine's, so that daemons and the kernel count too.
func cpuTime() time.Duration {
	stat, _ := os.ReadFile("/proc/stat")
	var user, nice, system, idle, wait, irq, softIRQ time.Duration
	_, _ = fmt.Sscanf(string(stat), "cpu %d %d %d %d %d %d %d", &user, &nice, &system, &idle, &wait, &irq, &softIRQ)
	return (user + nice + system + irq + softIRQ) * 10 * time.Millisecond
}

// processes returns the IDs of all.
func processes() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, e := range entries {
		if pid, err := strconv.Atoi(e.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// memory returns the resident bytes of a process, its descendants and the
// cluster's containers. It takes CPU from the job, so it skips older processes.
func (b *bench) memory(root int, older []int) (total int64) {
	parents, pages := map[int]int{}, map[int]int64{}
	for _, pid := range processes() {
		if slices.Contains(older, pid) {
			continue
		}
		dir := fmt.Sprint("/proc/", pid)
		stat, err := os.ReadFile(dir + "/stat")
		if err != nil {
			continue // it has ended
		}
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		parents[pid], _ = strconv.Atoi(fields[1])
		pages[pid], _ = strconv.ParseInt(fields[21], 10, 64)
		if cwd, _ := os.Readlink(dir + "/cwd"); strings.HasPrefix(cwd, b.dir) && strings.Contains(cwd, "/appcache/") {
			parents[pid] = root
		}
	}
	for pid, n := range pages {
		for ; pid != 0 && pid != root; pid = parents[pid] {
		}
		if pid == root {
			total += n * int64(os.Getpagesize())
		}
	}
	return total
}

// containerSeconds returns what the cluster has charged for the applications since start.
func (b *bench) containerSeconds(start time.Time, older []int) (total int64, err error) {
	c, err := conf.Load(filepath.Join(b.dir, "cluster", "conf"))
	if err != nil {
		return 0, err
	}
	client, err := yarn.NewClient(c)
	if err != nil {
		return 0, err
	}
	defer client.Close()
	// A Java master lingers, and would slow the next run.
	for busy := true; busy; time.Sleep(500 * time.Millisecond) {
		busy = b.memory(-1, older) > 0
	}
	apps, err := client.Applications(context.Background(), yarn.Filter{})
	for _, app := range apps {
		if app.Started.After(start) {
			total += app.MemoryMBSeconds
		}
	}
	return total, err
}

func (b *bench) digest(script string) (d digest, err error) {
	cmd := b.command(script)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return d, err
	}
	for r := bufio.NewReaderSize(out, 1<<20); ; {
		line, _ := r.ReadSlice('\n')
		if len(line) == 0 {
			break
		}
		d.ordered = crc32.Update(d.ordered, crc32.IEEETable, line)
		d.lines += uint64(crc32.ChecksumIEEE(line)) + 1<<32
	}
	if err := cmd.Wait(); err != nil || d.lines == 0 {
		return d, cmp.Or(err, fmt.Errorf("%s gives no output", script))
	}
	return d, nil
}
