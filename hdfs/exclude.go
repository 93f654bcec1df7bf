package hdfs

import (
	"slices"
	"time"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// exclusions are the nodes that have failed a writer, which it asks not to be given.
type exclusions []exclusion

type exclusion struct {
	node  *pb.Datanode
	since time.Time
}

func (x *exclusions) add(nodes ...*pb.Datanode) {
	for _, node := range nodes {
		*x = append(*x, exclusion{node, time.Now()})
	}
}

// expire forgets old failures. Without that, a writer that outlives a rolling
// restart would be left with one node, and one copy of each new block.
func (x *exclusions) expire(age time.Duration) {
	*x = slices.DeleteFunc(*x, func(e exclusion) bool { return time.Since(e.since) > age })
}

func (x exclusions) nodes() (nodes []*pb.Datanode) {
	for _, e := range x {
		nodes = append(nodes, e.node)
	}
	return nodes
}
