package terasort

import (
	"fmt"
	"hash/crc32"
	"math"
	"math/big"
	"path"
	"strconv"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
)

// Validate writes the sum of the rows' checksums, which should be that of
// [Generate], and a line that starts with "error" for each row out of order.
var Validate = gomr.Define("TeraValidate", func(c *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	c.Set("mapreduce.job.reduces", "1")
	c.Set("mapreduce.input.fileinputformat.split.minsize", strconv.FormatInt(math.MaxInt64, 10))
	return gomr.NewJob(gomr.MapTask(rows, checkFile, p.In...), gomr.ReduceTask(checkBetweenFiles, nil), p.Out), nil
})

// checkFile checks the order within a file, and emits its first and last keys.
func checkFile(t *gomr.Task[string, string], in *gomr.Records[int64, string]) error {
	name := path.Base(t.Split().Path)
	var last string
	var checksum uint128
	buf := make([]byte, rowSize)
	for _, row := range in.All() {
		key := row[:keySize]
		if last == "" {
			t.Emit(name+":begin", key)
		} else if key < last {
			t.Emit("error", fmt.Sprintf("misorder in %s between % x and % x", name, last, key))
		}
		copy(buf, row)
		last, checksum = key, checksum.plus(uint128{lo: uint64(crc32.ChecksumIEEE(buf))})
	}
	if last != "" {
		t.Emit(name+":end", last)
		t.Emit("checksum", fmt.Sprintf("%x%016x", checksum.hi, checksum.lo))
	}
	return nil
}

// checkBetweenFiles gets the files' first and last keys in the order of their names.
func checkBetweenFiles(t *gomr.Task[string, string], groups *gomr.Groups[string, string]) error {
	var lastPlace, lastKey string
	for name, values := range groups.All() {
		switch name {
		case "error":
			for message := range values.All() {
				t.Emit(name, message)
			}
		case "checksum":
			sum := new(big.Int)
			for hex := range values.All() {
				n, _ := new(big.Int).SetString(hex, 16)
				sum.Add(sum, n)
			}
			t.Emit(name, sum.Text(16))
		default:
			key, _ := values.Next()
			if key < lastKey {
				t.Emit("error",
					fmt.Sprintf("bad key partitioning:\n  file %s key % x\n  file %s key % x", lastPlace, lastKey, name, key))
			}
			lastPlace, lastKey = name, key
		}
	}
	return nil
}
