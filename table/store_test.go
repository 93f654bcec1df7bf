package table

import (
	"fmt"
	"testing"

	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/internal/testing/storetest"
	"github.com/gomr-project/gomr/task"
)

func TestTableInABucket(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *storetest.Store) {
		p := s.Proxy()
		r := &rig{T: t, env: task.New(t.Context(), p.Conf(), p.FS()), root: s.URI("/t")}
		const shops = 20
		var rows []sale
		var ids []int64
		for i := range int64(shops) {
			rows, ids = append(rows, sale{i, new(fmt.Sprintf("a/b %02d", i)), 1}), append(ids, i)
		}
		r.must(write(r, Output[sale]{By: byShop}, rows...))
		if copies := p.Counts()["COPY"]; copies > 0 {
			t.Errorf("the commit made %d copies", copies)
		}
		_, err := Input[sale]{}.Splits(r.env, []string{r.root})
		r.must(err)
		if lists := p.Counts()["LIST"]; lists >= 2*shops && s.Kind == storetest.MinIO { // for two listings of the table
			t.Errorf("%d partitions took %d listings", shops, lists)
		}
		r.hasIDs(nil, ids...)

		rows[0].ID = 100
		r.fails(write(r, Output[sale]{By: byShop, Mode: FailIfPresent}, rows[0]), "has rows")
		r.must(write(r, Output[sale]{By: byShop, Mode: Replace}, rows[0]))
		rows[0].ID = 101
		r.must(write(r, Output[sale]{By: byShop, Mode: Append}, rows[0]))
		r.hasIDs(where.All{where.Equal("shop", *rows[0].Shop)}, 100, 101)
		if files, left := s.Files("/t"), p.Leftovers(); len(files) != shops+1 || len(left) > 0 {
			t.Errorf("the table has %d objects, and the uploads %v", len(files), left)
		}
	})
}
