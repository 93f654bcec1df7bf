package yarn

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// An Ask is a wish for containers of one size.
type Ask struct {
	Priority int // smaller wins; no two Asks may share one
	Resource Resource
	Count    int
	// Hosts says how many of the containers would gain from being on each
	// host. Naming hosts also gets more granted in one node heartbeat.
	Hosts map[string]int
	Label string // a node label
}

// YARN keeps a table with a row for each priority and place: a host, a rack, or
// anywhere. It grants only while the row for anywhere is above zero, and counts
// rows down as it does.
type row struct {
	priority int
	place    string
}

const anywhere = "*"

type demand struct {
	resource Resource
	label    string
	count    int
}

func (r row) wire(d demand) *pb.ResourceRequest {
	return &pb.ResourceRequest{
		Priority: &pb.Priority{Value: new(int32(r.priority))}, Place: r.place,
		Capability: d.resource.wire(), Count: new(int32(d.count)), RelaxLocality: new(true), Label: d.label,
	}
}

// A ledger turns all that a master wants into what the ResourceManager has yet to hear.
type ledger struct {
	rows, sentRows           map[row]demand
	blacklist, sentBlacklist map[string]bool
	releases                 map[ContainerID]bool // until they complete; true once sent
	granted                  map[int]bool         // priorities whose rows YARN has counted down
	// doubts is how many more requests must say everything. After a call fails
	// it takes two: if only its reply was lost, YARN ignores the next one's body.
	doubts int
}

func (l *ledger) want(r Request, racks map[string]string) error {
	rows := map[row]demand{}
	for _, ask := range r.Asks {
		if ask.Count <= 0 {
			continue
		}
		if _, taken := rows[row{ask.Priority, anywhere}]; taken {
			return fmt.Errorf("two asks have priority %d", ask.Priority)
		}
		rows[row{ask.Priority, anywhere}] = demand{ask.Resource, ask.Label, ask.Count}
		for host, n := range ask.Hosts {
			for _, place := range []string{host, cmp.Or(racks[host], "/default-rack")} {
				at := (row{ask.Priority, place})
				if n > 0 && place != anywhere {
					rows[at] = demand{resource: ask.Resource, count: min(rows[at].count+n, ask.Count)}
				}
			}
		}
	}
	l.rows, l.blacklist = rows, map[string]bool{}
	for _, host := range r.Blacklist {
		l.blacklist[host] = true
	}
	if l.releases == nil {
		l.releases = map[ContainerID]bool{}
		l.sentRows, l.sentBlacklist = map[row]demand{}, map[string]bool{}
	}
	for _, id := range r.Release {
		l.releases[id] = false
	}
	return nil
}

func (l *ledger) changes() *pb.AllocateRequest {
	all := l.doubts > 0
	req := &pb.AllocateRequest{Blacklist: new(pb.AllocateRequest_Blacklist)}
	for at, d := range l.rows {
		if all || l.granted[at.priority] || l.sentRows[at] != d {
			req.Asks = append(req.Asks, at.wire(d))
		}
	}
	for at, d := range l.sentRows {
		if _, kept := l.rows[at]; !kept {
			d.count = 0
			req.Asks = append(req.Asks, at.wire(d))
		}
	}
	slices.SortFunc(req.Asks, func(a, b *pb.ResourceRequest) int {
		return cmp.Or(cmp.Compare(a.GetPriority().GetValue(), b.GetPriority().GetValue()),
			cmp.Compare(a.GetPlace(), b.GetPlace()))
	})
	for host := range l.blacklist {
		if all || !l.sentBlacklist[host] {
			req.Blacklist.Add = append(req.Blacklist.Add, host)
		}
	}
	for host := range l.sentBlacklist {
		if !l.blacklist[host] {
			req.Blacklist.Remove = append(req.Blacklist.Remove, host)
		}
	}
	for id, sent := range l.releases {
		if all || !sent {
			req.Release = append(req.Release, id.wire())
		}
	}
	return req
}

// doubt records that the last changes may or may not have been heard.
func (l *ledger) doubt() {
	l.doubts = 2
	maps.Copy(l.sentRows, l.rows)
	maps.Copy(l.sentBlacklist, l.blacklist)
}

// settle records that the last changes were answered.
func (l *ledger) settle(resp Response) {
	if l.doubts = max(l.doubts-1, 0); l.doubts == 0 {
		clear(l.sentRows)
		clear(l.sentBlacklist)
	}
	maps.Copy(l.sentRows, l.rows)
	maps.Copy(l.sentBlacklist, l.blacklist)
	for id := range l.releases {
		l.releases[id] = true
	}
	for _, c := range resp.Completed {
		delete(l.releases, c.ID)
	}
	l.granted = map[int]bool{}
	for _, c := range resp.Granted {
		l.granted[c.Priority] = true
	}
}
