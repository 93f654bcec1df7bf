package format

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gomr-project/gomr/internal/base/javalang"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// hasGaps reports whether an input has some of a join's parts, and lacks others.
func hasGaps(rows [][]split.Split, inputs []joinInput) bool {
	return slices.ContainsFunc(inputs, func(in joinInput) bool { return len(in.files) > 0 && len(in.files) < len(rows) })
}

// checkHashed tells parts that were left out because they were empty from parts of
// another number of reducers, whose equal keys would never meet. It looks for one
// number that sends the first keys of every file to that file's part.
func checkHashed[K, V any](env *task.Env, input Input[K, V], inputs []joinInput) error {
	const mostReducers = 100_000
	counts := make([]int, mostReducers)
	for i := range counts {
		counts[i] = i + 1
	}
	for _, in := range inputs {
		for i, file := range in.files {
			hashes, err := firstHashes(env, input, file)
			if err != nil {
				return err
			}
			counts = slices.DeleteFunc(counts, func(n int) bool {
				return slices.ContainsFunc(hashes, func(h int32) bool { return javalang.HashPartition(h, n) != in.numbers[i] })
			})
			if len(counts) == 0 {
				return fmt.Errorf("cannot join %s, since the inputs have different parts and their keys are not spread alike: "+
					"write them all with the same number of reducers, and with no part left out", file.Path)
			}
		}
	}
	return nil
}

// firstHashes returns the hashes of a file's first keys.
func firstHashes[K, V any](env *task.Env, input Input[K, V], file split.Split) (hashes []int32, err error) {
	const enough = 1000
	r, err := input.Open(env, file)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	var keys *writable.Codec[K]
	for range enough {
		key, _, err := r.Read()
		if err == io.EOF {
			break
		}
		if err == nil && keys == nil {
			keys, err = writable.Match[K](writable.ClassOf(key))
		}
		if err != nil {
			return nil, err
		}
		hashes = append(hashes, keys.Hash(key))
	}
	return hashes, nil
}
