package hdfs

import (
	"context"
	"crypto/md5"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/gomr-project/gomr/hdfs/internal/datanode"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// A Checksum is a digest of a file's stored checksums, as "hadoop fs -checksum" prints it.
type Checksum struct {
	Algorithm string // such as "MD5-of-0MD5-of-512CRC32C", or "NONE" for a file that is stored without checksums
	Sum       []byte // nil for NONE
}

// Checksum has the DataNodes digest a file. By default the result depends on the
// file's block size; with dfs.checksum.combine.mode=COMPOSITE_CRC it is the CRC
// of the contents.
func (c *Client) Checksum(ctx context.Context, name string) (Checksum, error) {
	located, err := c.locate(ctx, name, 0, wholeFile)
	if err != nil {
		return Checksum{}, pathError("checksum", name, err)
	}
	if located.GetUnderConstruction() {
		return Checksum{}, pathError("checksum", name, errors.New("the file is still being written"))
	}
	const byMD5, byCRC = 1, 2
	options := &pb.ChecksumOptions{Type: byMD5}
	if settings.ChecksumMode.Get(c.conf) == "COMPOSITE_CRC" {
		options.Type = byCRC
	}
	var sums []*pb.BlockChecksum
	for _, b := range located.GetBlocks() {
		sum, err := c.blockChecksum(ctx, b, located.GetErasure(), options)
		if err != nil && options.Type == byCRC { // A DataNode hangs up when it is asked to join no checksums.
			plain, plainErr := c.blockChecksum(ctx, b, located.GetErasure(), &pb.ChecksumOptions{Type: byMD5})
			if plainErr == nil && plain.GetType() == datanode.NoCRC {
				sum, err = plain, nil
			}
		}
		if err != nil {
			return Checksum{}, pathError("checksum", name, err)
		}
		if sum.GetType() == datanode.NoCRC {
			return Checksum{Algorithm: "NONE"}, nil
		}
		sums = append(sums, sum)
	}
	if options.Type == byMD5 || len(sums) == 0 {
		return digestOfDigests(sums), nil
	}
	sum, err := compositeCRC(sums, located.GetBlocks())
	return sum, pathError("checksum", name, err)
}

// blockChecksum asks a block's nodes in turn.
func (c *Client) blockChecksum(
	ctx context.Context, b *pb.LocatedBlock, policy *pb.ErasurePolicy, options *pb.ChecksumOptions,
) (sum *pb.BlockChecksum, err error) {
	err = errNoReplica
	for i := 0; err != nil && i < len(b.GetNodes()); i++ {
		sum, err = c.dataNodes.Checksum(ctx, b, i, policy, options)
	}
	return sum, err
}

func crcName(sums []*pb.BlockChecksum) string {
	if len(sums) > 0 && sums[0].GetType() == datanode.CRC32C {
		return "CRC32C"
	}
	return "CRC32"
}

func digestOfDigests(sums []*pb.BlockChecksum) Checksum {
	// Java digests the whole of a buffer that starts at 32 bytes and doubles.
	size := 2 * md5.Size
	for size < len(sums)*md5.Size {
		size *= 2
	}
	buf := make([]byte, size)
	for i, s := range sums {
		copy(buf[i*md5.Size:], s.GetDigest())
	}
	var chunk uint32
	var chunks int64
	if len(sums) > 0 {
		chunk = sums[0].GetChunk()
	}
	if len(sums) > 1 {
		chunks = sums[0].GetChunks()
	}
	digest := md5.Sum(buf)
	head := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(nil, chunk), uint64(chunks))
	return Checksum{fmt.Sprintf("MD5-of-%dMD5-of-%d%s", chunks, chunk, crcName(sums)), append(head, digest[:]...)}
}

func compositeCRC(sums []*pb.BlockChecksum, blocks []*pb.LocatedBlock) (Checksum, error) {
	var poly uint32 = crc32.IEEE
	if crcName(sums) == "CRC32C" {
		poly = crc32.Castagnoli
	}
	// CRCs are polynomials, with x^0 in the top bit.
	multiply := func(a, b uint32) (product uint32) {
		for ; a != 0; a <<= 1 {
			product ^= b * (a >> 31)
			b = b>>1 ^ poly*(b&1)
		}
		return product
	}
	var crc uint32
	for i, s := range sums {
		if len(s.GetDigest()) != crc32.Size || s.GetType() != sums[0].GetType() {
			return Checksum{}, errors.New("COMPOSITE_CRC needs Hadoop 3.1, and blocks of one checksum type")
		}
		// Appending n bytes multiplies by x^8n.
		for n, power := blocks[i].GetBlock().GetLength(), uint32(1)<<(31-8); n > 0; n, power = n>>1, multiply(power, power) {
			if n&1 != 0 {
				crc = multiply(crc, power)
			}
		}
		crc ^= binary.BigEndian.Uint32(s.GetDigest())
	}
	return Checksum{"COMPOSITE-" + crcName(sums), binary.BigEndian.AppendUint32(nil, crc)}, nil
}
