package hdfs

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// DataNodes report a finished block within a millisecond or two, unless the site has
// them save up their reports. Java asks again after 400 ms. A client that asked as
// soon as most clusters allow would flood the others' NameNodes, so it asks early
// only once, and learns how long reports take: after a slow one,
// it waits before it first asks.
const (
	firstPause = 20 * time.Millisecond
	laterPause = 500 * time.Millisecond
	slowReport = 100 * time.Millisecond
	maxLag     = time.Second
)

// until repeats a call that succeeds once DataNodes have reported a block.
func (c *Client) until(ctx context.Context, method string, req proto.Message) error {
	start := time.Now()
	waited := time.Duration(c.reportLag.Load())
	if waited < slowReport {
		waited = 0
	}
	pause := waited
	for try := 0; time.Since(start) < c.maxWait; try++ {
		if err := sleep(ctx, pause); err != nil {
			return err
		}
		var reply pb.DoneReply
		if err := c.call(ctx, method, req, &reply); err != nil {
			return err
		}
		if reply.GetDone() {
			if try == 0 {
				waited = waited * 3 / 4 // perhaps less will do
			}
			c.reportLag.Store(int64(min(waited, maxLag)))
			return nil
		}
		pause = firstPause
		if waited > 0 {
			pause = min(max(waited, laterPause), 3*time.Second)
		}
		waited += pause
	}
	return fmt.Errorf("the DataNodes did not report the last block to the NameNode within %v", c.maxWait)
}

// awaitReplicas gives the DataNodes a moment to report the last block of a file that
// has just been closed, which takes only one report. An append would take the
// others for lost, and must not go on without them.
func (c *Client) awaitReplicas(ctx context.Context, info *FileInfo) {
	const justClosed = 5 * time.Second
	if info.Size() == 0 || time.Since(info.ModTime()) > justClosed {
		return
	}
	for pause := firstPause; pause < 3*time.Second; pause *= 4 {
		located, err := c.locate(ctx, info.Path(), info.Size()-1, 1)
		if err != nil || len(located.GetLast().GetNodes()) >= info.Replication() || sleep(ctx, pause) != nil {
			return // the append itself says what is wrong
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
