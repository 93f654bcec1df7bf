package appmaster

import (
	"fmt"
	"testing"

	"github.com/gomr-project/gomr/yarn"
)

func TestSpreadAndBlacklist(t *testing.T) {
	a, b, c := yarn.NodeID{Host: "a", Port: 1}, yarn.NodeID{Host: "b", Port: 1}, yarn.NodeID{Host: "c", Port: 1}
	onA := &container{Container: yarn.Container{Node: a}}
	p := &pool{
		nodes:      map[yarn.NodeID]bool{a: true, b: true, c: true},
		banned:     map[string]bool{c.String(): true},
		containers: map[string]*container{"1": onA, "2": onA},
	}
	if got := fmt.Sprint(p.spread(4), p.blacklist()); got != "map[a:1 b:3] [c]" {
		t.Errorf("got %s", got)
	}
	p.nodes[yarn.NodeID{Host: "c", Port: 2}] = true
	if got := fmt.Sprint(p.spread(4), p.blacklist()); got != "map[] []" {
		t.Errorf("with two nodes on a host: %s", got)
	}
}
