package shuffle

import (
	"bufio"
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"io"

	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/writable"
)

// A request is GET /mapOutput?job=J&reduce=P&map=ID,ID. Its UrlHash header signs
// the port and that text, and the reply's ReplyHash signs the UrlHash. For each
// id the body holds
//
//	Text id, vlong length, vlong block, vint partition, the segment

func sign(key []byte, text string) string {
	mac := hmac.New(sha1.New, key)
	mac.Write([]byte(text))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func signed(key []byte, text, signature string) bool {
	return hmac.Equal([]byte(sign(key, text)), []byte(signature))
}

func appendHeader(b []byte, id string, part int, s sorter.Segment) []byte {
	b = append(writable.AppendVLong(b, int64(len(id))), id...)
	for _, n := range [...]int64{s.Length, s.Block, int64(part)} {
		b = writable.AppendVLong(b, n)
	}
	return b
}

// readHeader checks every field, since older NodeManagers send an error page
// in the middle of a body.
func readHeader(r *bufio.Reader, id string, part int) (sorter.Segment, error) {
	const longest = 3*9 + 2
	head, err := r.Peek(len(id) + longest)
	if len(head) == 0 {
		return sorter.Segment{}, fmt.Errorf("the reply ends before %s: %w", id, err)
	}
	var d writable.Decoder
	d.Reset(string(head))
	gotID, s, gotPart := d.Text(), sorter.Segment{Length: d.VLong(), Block: d.VLong() & blockMask}, d.VInt()
	if d.Err() != nil || gotID != id || int(gotPart) != part || s.Length < 0 || s.Block > 2*sorter.MaxRecord {
		return s, fmt.Errorf("the reply has %q where %s should begin", head, id)
	}
	_, err = io.CopyN(io.Discard, r, int64(len(head)-d.Len()))
	return s, err
}
