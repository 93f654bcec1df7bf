// Package kmeans finds clusters of points. It shows a loop that ends by a counter,
// and a small collection that every task looks things up in.
package kmeans

import (
	"fmt"
	"hash/fnv"
	"math"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/flow"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/writable"
)

// Params names the number of clusters, the points and the output.
type Params struct {
	K       int
	In, Out string
}

// Parse reads the command line.
func Parse(args []string) (Params, error) {
	const usage = gomr.UsageError("K IN OUT")
	if len(args) != 3 {
		return Params{}, usage
	}
	k, err := strconv.Atoi(args[0])
	if err != nil || k < 1 {
		return Params{}, fmt.Errorf("the number of clusters must be above 0: %w", usage)
	}
	return Params{k, args[1], args[2]}, nil
}

type point struct{ X, Y float64 }

func (p point) distance(q point) float64 { return math.Hypot(p.X-q.X, p.Y-q.Y) }

// A cluster is the sum of the points that are nearest to a centre.
type cluster struct {
	Centre, Sum point
	Size        int64
}

func (a cluster) plus(b cluster) cluster {
	return cluster{a.Centre, point{a.Sum.X + b.Sum.X, a.Sum.Y + b.Sum.Y}, a.Size + b.Size}
}

// Points and centres have a hash of their first place as their key.
type (
	points    = flow.Data[int64, point]
	pointTask = gomr.Task[int64, point]
)

const mostRounds = 50

// Flow reads lines of "x,y", and writes the centre of each cluster.
var Flow = flow.Define("k-means", func(f *flow.Flow, p Params) error {
	all := flow.Read(f, format.Text{}, parse, p.In)
	first := flow.Top(flow.Distinct(all), p.K, func(k *writable.Key, hash int64, _ point) { k.Int64(hash) })
	centres := first.Iterate(mostRounds, flow.Until("k-means", "moved"), func(last points) points {
		members := flow.Lookup(all, last, assign)
		return flow.Map(flow.Fold(members, cluster.plus), move)
	})
	flow.Map(centres, dropKey).Write(nil, p.Out)
	return nil
})

func parse(t *pointTask, _ int64, line string) error {
	if strings.TrimSpace(line) == "" {
		return nil
	}
	var p point
	if _, err := fmt.Sscanf(line, "%g,%g", &p.X, &p.Y); err != nil {
		return fmt.Errorf("%q is not a point such as 1.5,2: %w", line, err)
	}
	hash := fnv.New64()
	fmt.Fprint(hash, p)
	t.Emit(int64(hash.Sum64()), p)
	return nil
}

func assign(t *gomr.Task[int64, cluster], _ int64, p point, centres *flow.Table[int64, point]) error {
	var nearest flow.Pair[int64, point]
	least := math.Inf(1)
	for id, centre := range centres.All() {
		if d := p.distance(centre); d < least {
			nearest.Key, nearest.Value, least = id, centre, d
		}
	}
	t.Emit(nearest.Key, cluster{nearest.Value, p, 1})
	return nil
}

func move(t *pointTask, id int64, c cluster) error {
	centre := point{c.Sum.X / float64(c.Size), c.Sum.Y / float64(c.Size)}
	if centre.distance(c.Centre) > 1e-9 {
		t.Counter("k-means", "moved").Add(1)
	}
	t.Emit(id, centre)
	return nil
}

func dropKey(t *gomr.Task[float64, float64], _ int64, p point) error {
	t.Emit(p.X, p.Y)
	return nil
}
