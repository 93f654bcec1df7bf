package jobtest

import (
	"strconv"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/flow"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
)

// TroubledFlow writes each key's sum in WriteInput's files to "sums", and after
// two more shuffles how many keys have each sum to "counts". Its third stage
// meets [Trouble]'s trouble under the name "middle", and its commit under "commit".
var TroubledFlow = flow.Define("troubled flow", func(f *flow.Flow, p gomr.Paths) error {
	read := flow.Read(f, format.KeyValueText{}, func(t *numbers, key, value string) error {
		n, err := strconv.ParseInt(value, 10, 64)
		t.Emit(key, n)
		return err
	}, p.In...)
	sums := flow.Fold(read, flow.Sum)
	sums.Write(nil, fsys.Join(p.Out, "sums"))
	ones := flow.Reduce(sums, func(t *numbers, _ string, values *gomr.Values[string, int64]) error {
		sum, _ := values.Next()
		t.Emit(strconv.FormatInt(sum, 10), 1)
		if t.Conf().Get("test.when", "") != "middle" {
			return nil
		}
		return trouble(t.Env, "middle")
	})
	flow.Fold(ones, flow.Sum).Write(troubledOutput{}, fsys.Join(p.Out, "counts"))
	return nil
})
