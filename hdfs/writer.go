package hdfs

import (
	"cmp"
	"context"
	"crypto/cipher"
	"errors"
	"fmt"
	"io/fs"
	"math"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
)

// A Writer appends to a file. It buffers, and only one goroutine may use it.
//
// It goes on when a DataNode dies, before or in the middle of a block. After an
// error that it cannot mend, every call returns that error. To give up a file,
// cancel the context and then Close: what reached the DataNodes stays.
type Writer struct {
	client *Client
	name   string
	path   string
	status *pb.FileStatus
	ctx    context.Context
	cancel context.CancelCauseFunc
	err    error

	keys      cipher.Stream
	encrypted []byte

	current  blockWriter // nil between blocks
	previous *pb.Block   // the last that was finished
	excluded exclusions
	visible  bool // the file has been flushed or resumed, so readers may rely on its last block
	recorded bool // the NameNode has logged the current block
	closed   bool
}

// A blockWriter writes a replicated block or a striped group.
type blockWriter interface {
	// room returns how many more bytes it can take.
	room() int64
	write(p []byte) error
	// finish stores the block, and returns it with its final length.
	finish() (*pb.Block, error)
}

// CreateOptions say how to make a file. A zero field takes its default.
type CreateOptions struct {
	Perm        fs.FileMode // before fs.permissions.umask-mode; default 0666
	Replication int         // default dfs.replication
	BlockSize   int64       // default dfs.blocksize
	Exclusive   bool        // fail if the file exists
	NoParents   bool        // fail if its folder does not
}

const maxReplication = math.MaxInt16

// The NameNode's flags for opening a file.
const (
	flagCreate    = 1
	flagOverwrite = 2
	flagAppend    = 4
	flagNewBlock  = 32
)

// Create makes or replaces a file, and makes its missing parents. The file is
// striped or encrypted if its folder says so. The context covers the Writer's whole life.
func (c *Client) Create(ctx context.Context, name string) (*Writer, error) {
	return c.CreateFile(ctx, name, CreateOptions{})
}

// CreateFile is like Create, with options.
func (c *Client) CreateFile(ctx context.Context, name string, o CreateOptions) (*Writer, error) {
	perm, copies, blockSize := cmp.Or(o.Perm, 0o666), cmp.Or(o.Replication, c.replication), cmp.Or(o.BlockSize,
		c.blockSize)
	if chunk := int64(c.checksum.GetChunk()); blockSize <= 0 || blockSize%chunk != 0 {
		return nil, pathError("create", name,
			fmt.Errorf("the block size %d is not a multiple of dfs.bytes-per-checksum, %d", blockSize, chunk))
	} else if copies < 1 || copies > maxReplication {
		return nil, pathError("create", name, fmt.Errorf("a replication of %d: %w", copies, fs.ErrInvalid))
	}
	req := &pb.CreateRequest{
		Path: c.abs(name), Client: c.dataNodes.Client, Flags: flagCreate | flagOverwrite, CreateParent: new(!o.NoParents),
		Masked: permission(perm &^ c.umask), Unmasked: permission(perm),
		Replication: new(uint32(copies)), BlockSize: &blockSize, CryptoVersions: []int32{encryptionZones},
	}
	if o.Exclusive {
		req.Flags = flagCreate
	}
	var reply pb.StatusReply
	err := c.do(ctx, "create", name, "create", req, &reply)
	for tries := 0; rpc.Threw(err, "RetryStartFileException") && tries < 10; tries++ { // a zone's key was changing
		err = c.do(ctx, "create", name, "create", req, &reply)
	}
	if err != nil {
		return nil, err
	}
	w, err := c.newWriter(ctx, name, reply.GetStatus(), nil)
	return w, pathError("create", name, err)
}

// Append opens a file to add to its end. The context covers the Writer's whole life.
//
// A file that is being written gives EBUSY. If its writer has died, Append can
// take it over a minute later, and waits while HDFS settles its length.
func (c *Client) Append(ctx context.Context, name string) (*Writer, error) {
	info, err := c.Stat(ctx, name)
	if err != nil {
		return nil, pathError("append", name, err)
	}
	req := &pb.AppendRequest{Path: c.abs(name), Client: c.dataNodes.Client, Flags: flagAppend}
	if info.ErasurePolicy() != "" { // a finished group cannot grow
		req.Flags |= flagNewBlock
	} else {
		c.awaitReplicas(ctx, info)
	}
	var reply pb.AppendReply
	err = c.call(ctx, "append", req, &reply)
	if rpc.Threw(err, "RecoveryInProgressException") {
		if err = c.awaitClosed(ctx, req.GetPath()); err == nil {
			err = c.call(ctx, "append", req, &reply)
		}
	}
	if err != nil {
		return nil, pathError("append", name, err)
	}
	w, err := c.newWriter(ctx, name, cmp.Or(reply.GetStatus(), info.status), reply.GetBlock())
	return w, pathError("append", name, err)
}

// newWriter starts writing a file that the NameNode has opened. An unfilled last block is resumed.
func (c *Client) newWriter(
	ctx context.Context, name string, status *pb.FileStatus, last *pb.LocatedBlock,
) (*Writer, error) {
	w := &Writer{client: c, name: name, path: c.abs(name), status: status, previous: last.GetBlock()}
	w.ctx, w.cancel = context.WithCancelCause(ctx)
	c.holdLease(w.ctx, status.GetNamespace())

	keys, err := c.cipherFor(ctx, status.GetEncryption())
	if keys != nil && err == nil {
		w.keys = keys.at(status.GetLength())
	}
	if last != nil && status.GetErasure() == nil && err == nil {
		w.current, err = w.resumeBlock(last)
	}
	if err != nil {
		w.cancel(err)
		w.release()
		return nil, err
	}
	return w, nil
}

// WriteFile makes or replaces a file that holds data.
func (c *Client) WriteFile(ctx context.Context, name string, data []byte, perm fs.FileMode) error {
	w, err := c.CreateFile(ctx, name, CreateOptions{Perm: perm})
	if err != nil {
		return err
	}
	_, err = w.Write(data)
	return cmp.Or(err, w.Close())
}

// Name returns the name that the file was opened by.
func (w *Writer) Name() string { return w.name }

// check records the first failure, and lets go of the file's connections and lease.
func (w *Writer) check(op string, err error) error {
	if w.err == nil && (err != nil || w.ctx.Err() != nil) {
		w.err = pathError(op, w.name, cmp.Or(context.Cause(w.ctx), err))
		w.cancel(w.err)
	}
	return w.err
}

// Write implements io.Writer.
func (w *Writer) Write(p []byte) (int, error) {
	const piece = 256 << 10
	done := 0
	for w.check("write", nil) == nil && done < len(p) {
		if w.current == nil && w.check("write", w.nextBlock()) != nil {
			break
		}
		data := p[done:][:min(int64(len(p)-done), w.current.room(), piece)]
		if w.keys != nil {
			w.encrypted = append(w.encrypted[:0], data...)
			data = w.encrypted
			w.keys.XORKeyStream(data, data)
		}
		if w.check("write", w.current.write(data)) != nil {
			break
		}
		done += len(data)
		if w.current.room() == 0 {
			_ = w.check("write", w.finishBlock()) // the loop's condition sees it
		}
	}
	return done, w.err
}

func (w *Writer) nextBlock() (err error) {
	w.excluded.expire(w.client.exclusion)
	if w.status.GetErasure() != nil {
		w.current, err = w.newGroup()
	} else {
		w.current, err = w.newBlock()
	}
	w.recorded = false
	return err
}

func (w *Writer) finishBlock() (err error) {
	w.previous, err = w.current.finish()
	w.current = nil
	return err
}

// allocate has the NameNode place the next block.
func (w *Writer) allocate() (*pb.LocatedBlock, error) {
	req := &pb.AddBlockRequest{
		Path:     w.path,
		Client:   w.client.dataNodes.Client,
		FileId:   w.status.GetId(),
		Previous: w.previous,
		Exclude:  w.excluded.nodes(),
	}
	var reply pb.BlockReply
	err := w.client.call(w.ctx, "addBlock", req, &reply)
	return reply.GetBlock(), err
}

func (w *Writer) abandon(b *pb.LocatedBlock) error {
	req := &pb.AbandonBlockRequest{
		Block:  b.GetBlock(),
		Path:   w.path,
		Client: w.client.dataNodes.Client,
		FileId: w.status.GetId(),
	}
	return w.client.call(w.ctx, "abandonBlock", req, nil)
}

// newGeneration returns the block with a new generation stamp and token. Replicas
// that are left at the old stamp become stale.
func (w *Writer) newGeneration(b *pb.Block) (*pb.LocatedBlock, error) {
	var reply pb.BlockReply
	err := w.client.call(w.ctx, "updateBlockForPipeline",
		&pb.NewGenerationRequest{Block: b, Client: w.client.dataNodes.Client}, &reply)
	return reply.GetBlock(), err
}

// Flush returns once new readers can see all that was written: Hadoop's hflush.
// An erasure-coded file cannot be flushed, and gives [errors.ErrUnsupported].
func (w *Writer) Flush() error { return w.flush("flush", false) }

// Sync is like Flush, and also has the DataNodes write the current block to
// their disks, and the NameNode record the length: Hadoop's hsync.
func (w *Writer) Sync() error { return w.flush("sync", true) }

func (w *Writer) flush(op string, toDisk bool) error {
	if err := w.check(op, nil); err != nil {
		return err
	}
	if w.status.GetErasure() != nil {
		return pathError(op, w.name, fmt.Errorf("the file is erasure-coded: %w", errors.ErrUnsupported))
	}
	length := int64(-1) // unchanged
	if b, ok := w.current.(*replicatedBlock); ok {
		w.visible = true
		if err := w.check(op, b.pipeline.Flush(toDisk)); err != nil {
			return err
		}
		length = b.pipeline.Len()
	} else if w.previous != nil {
		length = w.previous.GetLength()
	}
	if w.recorded && !toDisk && w.current != nil {
		return nil
	}
	w.recorded = true
	req := &pb.SyncRequest{
		Path:            w.path,
		Client:          w.client.dataNodes.Client,
		FileId:          w.status.GetId(),
		LastBlockLength: &length,
	}
	return w.check(op, w.client.call(w.ctx, "fsync", req, nil))
}

// Close stores the rest of the data, and returns nil only once the DataNodes have
// it and the NameNode has closed the file. After a failure it asks the NameNode
// to close the file as it is, and does not wait for that.
func (w *Writer) Close() error {
	if w.closed {
		return w.err
	}
	w.closed = true
	if w.check("close", nil) == nil && w.current != nil {
		_ = w.check("close", w.finishBlock()) // seen below
	}
	if w.err == nil {
		req := &pb.CompleteRequest{
			Path:   w.path,
			Client: w.client.dataNodes.Client,
			FileId: w.status.GetId(),
			Last:   w.previous,
		}
		if err := w.client.until(w.ctx, "complete", req); err != nil {
			_ = w.check("close", err) // seen below
		}
	}
	if w.err != nil {
		w.release()
		return w.err
	}
	w.err = pathError("write", w.name, fs.ErrClosed)
	w.cancel(w.err)
	return nil
}

// awaitClosed waits for the NameNode to finish recovering a file's last block.
func (c *Client) awaitClosed(ctx context.Context, path string) error {
	return c.until(ctx, "isFileClosed", &pb.PathRequest{Path: path})
}
