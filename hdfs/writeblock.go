package hdfs

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/hdfs/internal/datanode"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

const (
	// placements is how often to have a new block placed, and breaks how often
	// to mend a pipeline that makes no progress.
	placements = 6
	breaks     = 5
)

// A replicatedBlock is written through one pipeline, which is mended when it breaks.
type replicatedBlock struct {
	w        *Writer
	located  *pb.LocatedBlock // the pipeline's nodes, as they are now
	pipeline *datanode.Pipeline

	breaks   int
	brokenAt int64

	restarting *pb.Datanode // has said that it will be back
	restartBy  time.Time
}

func (w *Writer) replicated(located *pb.LocatedBlock) (*replicatedBlock, error) {
	pipeline, err := w.client.dataNodes.NewPipeline(w.client.checksum, w.status.GetBlockSize(),
		located.GetBlock().GetLength())
	b := &replicatedBlock{w: w, located: located, pipeline: pipeline}
	pipeline.Recover = b.recover
	return b, err
}

// newBlock starts a block. The NameNode offers a dead node for ten minutes, so
// one that fails is excluded, and the block placed again.
func (w *Writer) newBlock() (blockWriter, error) {
	var failure error
	for range placements {
		located, err := w.allocate()
		if err != nil && failure == nil && len(w.excluded) > 0 {
			w.excluded = nil // they may have recovered
			located, err = w.allocate()
		}
		if err != nil {
			return nil, errors.Join(failure, err)
		}
		b, err := w.replicated(located)
		if err != nil {
			return nil, err
		}
		if failure = b.pipeline.Connect(w.ctx, located, pb.WriteOp_CREATE, 0); failure == nil {
			return b, nil
		}
		bad, ok := errors.AsType[*datanode.NodeError](failure)
		if !ok {
			break
		}
		if err := w.abandon(located); err != nil {
			return nil, err
		}
		w.excluded.add(bad.Node)
	}
	return nil, failure
}

// resumeBlock reopens a file's last block.
func (w *Writer) resumeBlock(last *pb.LocatedBlock) (blockWriter, error) {
	b, err := w.replicated(last)
	if err != nil {
		return nil, err
	}
	w.visible = true
	if len(last.GetNodes()) > 0 && b.wantsReplacement() {
		if err := b.replenish(); err != nil {
			return nil, err
		}
	}
	return b, b.reconnect(pb.WriteOp_APPEND, nil)
}

func (b *replicatedBlock) room() int64 { return b.w.status.GetBlockSize() - b.pipeline.Len() }

func (b *replicatedBlock) write(p []byte) error {
	_, err := b.pipeline.Write(p)
	return err
}

func (b *replicatedBlock) finish() (*pb.Block, error) {
	err := b.pipeline.Close()
	b.located.Block.Length = b.pipeline.Len()
	return b.located.GetBlock(), err
}

func (b *replicatedBlock) recover(cause error) error {
	if acked := b.pipeline.Acked(); acked > b.brokenAt {
		b.breaks, b.brokenAt = 0, acked
	}
	b.breaks++
	if b.breaks > breaks {
		return fmt.Errorf("the pipeline broke %d times at one offset: %w", b.breaks, cause)
	}
	b.w.excluded.expire(b.w.client.exclusion)
	return b.reconnect(b.pipeline.RecoveryStage(), cause)
}

// reconnect drops the node that caused a failure, if any, and moves the rest to
// a new generation, until a pipeline stands. Then it tells the NameNode.
func (b *replicatedBlock) reconnect(stage pb.WriteOp_Stage, failure error) error {
	w := b.w
	b.located.Block.Length = b.pipeline.Acked()
	for {
		if failure != nil {
			if err := b.handle(failure); err != nil {
				return err
			}
			if stage == pb.WriteOp_APPEND {
				stage = pb.WriteOp_APPEND_RECOVERY
			}
		}
		next, err := w.newGeneration(b.located.GetBlock())
		if err != nil {
			return errors.Join(failure, err)
		}
		b.located.Token = next.GetToken()
		generation := next.GetBlock().GetGeneration()
		if failure = b.pipeline.Connect(w.ctx, b.located, stage, generation); failure != nil {
			continue
		}

		b.restarting = nil
		req := &pb.UpdatePipelineRequest{
			Client: w.client.dataNodes.Client, Old: proto.CloneOf(b.located.GetBlock()), New: b.located.GetBlock(),
			StorageIds: b.located.GetStorageIds(),
		}
		req.New.Generation = &generation
		for _, node := range b.located.GetNodes() {
			req.Nodes = append(req.Nodes, node.GetId())
		}
		return w.client.call(w.ctx, "updatePipeline", req, nil)
	}
}

// handle waits a little for a node that has announced a restart, and drops any other that fails.
func (b *replicatedBlock) handle(failure error) error {
	bad, ok := errors.AsType[*datanode.NodeError](failure)
	if ok && errors.Is(failure, datanode.ErrRestarting) {
		b.restarting, b.restartBy = bad.Node, time.Now().Add(b.w.client.restartWait)
	}
	if !ok || b.restarting == nil || !sameNode(bad.Node)(b.restarting) || !time.Now().Before(b.restartBy) {
		return b.drop(failure)
	}
	const pause = 4 * time.Second // as in Java: each try costs the NameNode a new generation
	return sleep(b.w.ctx, min(pause, time.Until(b.restartBy)))
}

// drop takes the node behind a failure out of the pipeline, and finds another if too few remain.
func (b *replicatedBlock) drop(failure error) error {
	bad, ok := errors.AsType[*datanode.NodeError](failure)
	if !ok || b.w.ctx.Err() != nil {
		return failure
	}
	b.w.excluded.add(bad.Node)
	var rest []int
	for i, node := range b.located.GetNodes() {
		if !sameNode(node)(bad.Node) {
			rest = append(rest, i)
		}
	}
	if len(rest) == 0 {
		return fmt.Errorf("every DataNode of the block has failed; the last: %w", failure)
	}
	b.located = pick(b.located, rest...)
	if !b.wantsReplacement() {
		return nil
	}

	if err := b.replenish(); err != nil {
		return fmt.Errorf("%w; %w", failure, err)
	}
	return nil
}

// replenish adds a node to the pipeline. It does without only if the site's policy allows.
func (b *replicatedBlock) replenish() error {
	c, left := b.w.client, len(b.located.GetNodes())
	err := b.replace()
	if err == nil || settings.ReplaceBestEffort.Get(c.conf) || c.minPipeline > 0 && left >= c.minPipeline {
		return nil
	}
	return fmt.Errorf("that leaves %d of %d replicas, and no other node can be added (%w); to go on so, "+
		"set %sbest-effort=true", left, b.w.status.GetReplication(), err, settings.ReplacePrefix)
}

func sameNode(a *pb.Datanode) func(*pb.Datanode) bool {
	return func(b *pb.Datanode) bool { return a.GetId().GetUuid() == b.GetId().GetUuid() }
}

// wantsReplacement is Hadoop's policy.
func (b *replicatedBlock) wantsReplacement() bool {
	c, want, have := b.w.client.conf, int(b.w.status.GetReplication()), len(b.located.GetNodes())
	switch policy := settings.ReplacePolicy.Get(c); {
	case !settings.ReplaceDataNode.Get(c) || policy == "NEVER" || have >= want:
		return false
	case policy == "ALWAYS":
		return true
	}
	return want >= 3 && (have <= want/2 || b.w.visible)
}

// replace adds a node, with a copy of what the others hold.
func (b *replicatedBlock) replace() error {
	w, old := b.w, b.located
	exclude := w.excluded.nodes()
	var failure error
	for try := range 3 {
		var reply pb.BlockReply
		err := w.client.call(w.ctx, "getAdditionalDatanode", &pb.AddDatanodeRequest{
			Path: w.path, FileId: w.status.GetId(), Client: w.client.dataNodes.Client, Count: 1,
			Block: old.GetBlock(), Existing: old.GetNodes(), StorageIds: old.GetStorageIds(), Exclude: exclude,
		}, &reply)
		if err != nil {
			return err
		}
		grown := reply.GetBlock()
		added := slices.IndexFunc(grown.GetNodes(), func(n *pb.Datanode) bool {
			return !slices.ContainsFunc(old.GetNodes(), sameNode(n))
		})
		if added < 0 || len(grown.GetStorageIds()) != len(grown.GetNodes()) ||
			len(grown.GetStorageTypes()) != len(grown.GetNodes()) {
			return errors.Join(failure, errors.New("the NameNode has none to offer"))
		}
		grown.Block = old.GetBlock()
		if failure = w.client.dataNodes.Transfer(w.ctx, grown, old.GetNodes()[try%len(old.GetNodes())],
			added); failure == nil {
			b.located = grown
			return nil
		}
		exclude = append(exclude, grown.GetNodes()[added])
	}
	return failure
}
