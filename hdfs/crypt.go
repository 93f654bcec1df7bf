package hdfs

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"errors"
	"math/bits"
	"strings"

	"github.com/gomr-project/gomr/hdfs/internal/kms"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

const (
	suiteAES        = 2
	encryptionZones = 2 // the version of the crypto protocol
)

var errNoKMS = errors.New("the file is encrypted, but neither the NameNode nor hadoop.security.key.provider.path " +
	"names a KMS")

func (c *Client) kms(ctx context.Context) (*kms.Client, error) {
	return c.keyServer.get(nil, func() (*kms.Client, error) {
		uri := settings.KeyProvider.Or(settings.OldKeyProvider.Get(c.conf)).Get(c.conf)
		d, err := c.serverDefaults(ctx)
		if err != nil {
			return nil, err
		}
		if d.GetKeyProvider() != "" && !settings.IgnoreNameNodeKMS.Get(c.conf) {
			uri = d.GetKeyProvider()
		}
		if uri = strings.TrimSpace(uri); !strings.HasPrefix(uri, "kms:") {
			return nil, errNoKMS
		}
		return kms.New(c.conf, c.id, uri)
	})
}

// A fileCipher is AES in counter mode, which encrypts and decrypts alike, from any offset.
type fileCipher struct {
	block cipher.Block
	iv    [aes.BlockSize]byte
}

// cipherFor returns nil for a file that is not encrypted.
func (c *Client) cipherFor(ctx context.Context, e *pb.FileEncryption) (*fileCipher, error) {
	if e == nil {
		return nil, nil
	}
	if e.GetSuite() != suiteAES || len(e.GetIv()) != aes.BlockSize {
		return nil, errors.New("the file's encryption zone has a cipher other than AES/CTR/NoPadding")
	}
	keys, err := c.kms(ctx)
	if err != nil {
		return nil, err
	}
	key, err := keys.Decrypt(ctx, e)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	return &fileCipher{block, [aes.BlockSize]byte(e.GetIv())}, err
}

// at returns the key stream from an offset in the file.
func (f *fileCipher) at(offset int64) cipher.Stream {
	iv := f.iv
	low, carry := bits.Add64(binary.BigEndian.Uint64(iv[8:]), uint64(offset/aes.BlockSize), 0)
	binary.BigEndian.PutUint64(iv[:8], binary.BigEndian.Uint64(iv[:8])+carry)
	binary.BigEndian.PutUint64(iv[8:], low)
	stream := cipher.NewCTR(f.block, iv[:])
	skip := make([]byte, offset%aes.BlockSize)
	stream.XORKeyStream(skip, skip)
	return stream
}
