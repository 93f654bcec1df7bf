package datanode

import (
	"bufio"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"google.golang.org/protobuf/encoding/protodelim"

	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/internal/hadoop/sasl"
)

const (
	saslMagic  = "\xde\xad\xbe\xef"
	suiteAES   = 2
	maxWrapped = 1 << 20
)

var errUnknownKey = errors.New("the DataNode does not know the transfer's encryption key")

// secure runs DIGEST-MD5 on a new connection, where the cluster calls for it:
// with the NameNode's key under dfs.encrypt.data.transfer, or else with the
// block's token. A privileged port is proof enough of a DataNode.
func (d *Dialer) secure(c *conn, node *pb.Datanode, token *pb.Token, key *pb.TransferKey) error {
	digest := &sasl.Digest{URI: "hdfs/0"}
	switch {
	case key != nil:
		digest.User = fmt.Sprintf("%d %s %s", key.GetId(), key.GetPool(), base64.StdEncoding.EncodeToString(key.GetNonce()))
		digest.Password, digest.Cipher = base64.StdEncoding.EncodeToString(key.GetKey()), key.GetAlgorithm()
		digest.Policy = sasl.Policy{Setting: "dfs.encrypt.data.transfer", Levels: []sasl.Protection{sasl.Privacy}}
	case d.Protection != nil && node.GetId().GetTransferPort() >= 1024 && len(token.GetIdentifier()) > 0:
		digest.User, digest.Password = auth.DigestLogin(auth.TokenOf(token))
		digest.Policy = *d.Protection
	default:
		return nil
	}

	reply, err := c.exchange([]byte(saslMagic), nil, nil)
	if err != nil {
		return err
	}
	answer, err := digest.Step(reply.GetPayload())
	if err != nil {
		return err
	}
	// A node that is set up for AES takes this offer, and is then many times faster.
	if reply, err = c.exchange(nil, answer, []*pb.TransferSasl_Cipher{{Suite: suiteAES}}); err != nil {
		return err
	}
	if _, err := digest.Step(reply.GetPayload()); err != nil {
		return err
	}
	layer, err := digest.Layer()
	if layer == nil {
		return err
	}
	if len(reply.GetCiphers()) > 0 {
		return c.useAES(layer, reply.GetCiphers()[0])
	}
	c.useLayer(layer)
	return nil
}

func (c *conn) exchange(prefix, payload []byte, ciphers []*pb.TransferSasl_Cipher) (*pb.TransferSasl, error) {
	msg := &pb.TransferSasl{
		Status:  pb.TransferSasl_SUCCESS.Enum(),
		Payload: append([]byte{}, payload...),
		Ciphers: ciphers,
	}
	if err := c.send(prefix, msg); err != nil {
		return nil, err
	}
	reply := new(pb.TransferSasl)
	switch err := protodelim.UnmarshalFrom(c.r, reply); {
	case err != nil:
		return nil, fmt.Errorf("SASL handshake (is dfs.data.transfer.protection the cluster's?): %w", err)
	case reply.GetStatus() == pb.TransferSasl_UNKNOWN_KEY:
		return nil, errUnknownKey
	case reply.GetTokenError():
		return nil, fmt.Errorf("%w: %s", ErrToken, reply.GetMessage())
	case reply.GetStatus() != pb.TransferSasl_SUCCESS:
		return nil, fmt.Errorf("SASL handshake: %s", reply.GetMessage())
	}
	return reply, nil
}

// useAES switches to the keys that the node sent. "In" and "out" are from its side.
func (c *conn) useAES(layer sasl.Layer, keys *pb.TransferSasl_Cipher) error {
	stream := func(wrappedKey, iv []byte) (cipher.Stream, error) {
		key, err := layer.Unwrap(wrappedKey)
		if err != nil {
			return nil, err
		}
		if keys.GetSuite() != suiteAES || len(iv) != aes.BlockSize {
			return nil, errors.New("the DataNode chose a cipher other than AES")
		}
		block, err := aes.NewCipher(key)
		if err != nil {
			return nil, err
		}
		return cipher.NewCTR(block, iv), nil
	}
	out, err := stream(keys.GetInKey(), keys.GetInIv())
	if err != nil {
		return err
	}
	in, err := stream(keys.GetOutKey(), keys.GetOutIv())
	if err != nil {
		return err
	}
	c.r, c.w = bufio.NewReader(cipher.StreamReader{S: in, R: c.r}), &encrypter{stream: out, w: c.w}
	return nil
}

// An encrypter is a cipher.StreamWriter that keeps its buffer.
type encrypter struct {
	stream cipher.Stream
	w      io.Writer
	buf    []byte
}

func (e *encrypter) Write(p []byte) (int, error) {
	e.buf = append(e.buf[:0], p...)
	e.stream.XORKeyStream(e.buf, e.buf)
	return e.w.Write(e.buf)
}

// useLayer switches to wrapped messages, each after a 4-byte length.
func (c *conn) useLayer(layer sasl.Layer) {
	r, w := c.r, c.w
	c.w = sasl.Writer{Layer: layer, Send: func(wrapped []byte) error {
		_, err := w.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(wrapped))), wrapped...))
		return err
	}}
	var buf []byte
	c.r = bufio.NewReader(&sasl.Reader{Layer: layer, Next: func() ([]byte, error) {
		var size uint32
		if err := binary.Read(r, binary.BigEndian, &size); err != nil {
			return nil, err
		}
		if size > maxWrapped {
			return nil, fmt.Errorf("a wrapped message of %d bytes", size)
		}
		buf = resize(buf, int(size))
		_, err := io.ReadFull(r, buf)
		return buf, err
	}})
}

// resize returns n bytes, in buf's memory if that is enough.
func resize(buf []byte, n int) []byte {
	if n > cap(buf) {
		return make([]byte, n)
	}
	return buf[:n]
}
