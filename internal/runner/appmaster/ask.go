package appmaster

import (
	"maps"
	"slices"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/schedule"
	"github.com/gomr-project/gomr/yarn"
)

// ask asks for maps before reducers, which may be waiting for them.
func (p *pool) ask(kind plan.Kind, d schedule.Demand) yarn.Ask {
	hosts := d.Hosts
	if len(hosts) == 0 {
		hosts = p.spread(d.Count)
	}
	return yarn.Ask{Priority: 1 + int(kind), Resource: p.size(kind), Count: d.Count, Hosts: hosts, Label: p.label(kind)}
}

// spread returns the hosts to name for containers that could run anywhere.
//
// The CapacityScheduler grants such a container one to a node's heartbeat, which
// spreads them, but slowly. On a host that is named, it grants as many as are asked
// for there at once. So each host is named for what it lacks of an even share: with
// two containers on a, none on b and four wanted, that is one on a and three on b.
// No host is named if the cluster is large, and so has heartbeats enough, or if
// nodes share a host, since one of them would take all.
func (p *pool) spread(want int) map[string]int {
	const most = 200
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.nodes) > most {
		return nil
	}
	seen, held := map[string]bool{}, map[string]int{}
	for node := range p.nodes {
		if seen[node.Host] {
			return nil
		}
		seen[node.Host] = true
		if !p.banned[node.String()] {
			held[node.Host] = 0
		}
	}
	total := want
	for _, c := range p.containers {
		if _, usable := held[c.Node.Host]; usable {
			held[c.Node.Host]++
			total++
		}
	}
	lacking := map[string]int{}
	for host, n := range held {
		if share := (total + len(held) - 1) / len(held); n < share {
			lacking[host] = share - n
		}
	}
	return lacking
}

// blacklist returns the hosts all of whose nodes are banned. It needs p.mu.
func (p *pool) blacklist() []string {
	hosts := map[string]bool{}
	for node := range p.nodes {
		all, seen := hosts[node.Host]
		hosts[node.Host] = p.banned[node.String()] && (all || !seen)
	}
	maps.DeleteFunc(hosts, func(_ string, all bool) bool { return !all })
	return slices.Sorted(maps.Keys(hosts))
}
