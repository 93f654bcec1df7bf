package hadoop

import (
	"errors"
	"io"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/java"
)

// Codec returns the codec of a Java class.
func Codec(class string) *codec.Codec {
	c, err := codec.ForClass(class)
	if err != nil {
		panic(java.NewException("IllegalArgumentException", err.Error()))
	}
	return c
}

// OutputCodec is FileOutputFormat.getOutputCompressorClass. Hadoop's own default hides the one that a program gives.
func OutputCodec(c *conf.Config) string {
	return java.Or(GetTrimmed(c, compressKey+".codec"), codec.Deflate.Class())
}

// Compressed is CompressionCodec.createOutputStream. Closing the result closes w.
func Compressed(c *codec.Codec, w *java.Writer) *java.Writer {
	return java.NewWriter(compressed{java.Must(c.NewWriter(w)), w})
}

type compressed struct {
	io.WriteCloser
	under *java.Writer
}

func (c compressed) Close() error {
	err := c.WriteCloser.Close()
	if e := java.Try(c.under.Close, "IOException"); e != nil {
		return errors.Join(err, e)
	}
	return err
}
