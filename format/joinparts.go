package format

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/gomr-project/gomr/split"
)

// A joinInput is the files of one path of a Join.
type joinInput struct {
	path    string
	files   []split.Split
	numbers []int // of each file's part; nil unless all have one
}

// partName matches part-00003, name-r-00003.gz, Spark's part-00003-UUID and Hive's
// 000003_0, also as a MapFile's folder.
var partName = regexp.MustCompile(`/(?:(?:part|[^/]+-[mr])-(\d{1,9})\b|(\d{6})_\d)[^/]*(?:/data)?$`)

func partNumbers(files []split.Split) []int {
	numbers := make([]int, len(files))
	for i, file := range files {
		m := partName.FindStringSubmatch(file.Path)
		if m == nil {
			return nil
		}
		numbers[i], _ = strconv.Atoi(m[1] + m[2])
	}
	return numbers
}

// numbered reports whether each file has a number of its own.
func (in joinInput) numbered() bool {
	distinct := slices.Compact(slices.Sorted(slices.Values(in.numbers)))
	return len(distinct) == len(in.files)
}

// complete reports whether a numbered input has every part from 0 to its last.
func (in joinInput) complete() bool {
	return len(in.numbers) > 0 && slices.Max(in.numbers) == len(in.numbers)-1
}

// pairFiles returns rows that have one file of each input, or a zero Split where an input lacks that part.
func pairFiles(inputs []joinInput) ([][]split.Split, error) {
	allNumbered, allComplete, allSingle := true, true, true
	for _, in := range inputs {
		allNumbered = allNumbered && in.numbered()
		allComplete = allComplete && in.complete()
		allSingle = allSingle && len(in.files) == 1
	}
	// Complete inputs of different lengths come from different numbers of reducers, which pairInOrder refuses.
	if allNumbered && !allSingle && (!allComplete || sameLength(inputs)) {
		return pairByNumber(inputs), nil
	}
	return pairInOrder(inputs)
}

func sameLength(inputs []joinInput) bool {
	return !slices.ContainsFunc(inputs, func(in joinInput) bool { return len(in.files) != len(inputs[0].files) })
}

func pairByNumber(inputs []joinInput) (rows [][]split.Split) {
	byNumber := map[int][]split.Split{}
	for i, in := range inputs {
		for n, number := range in.numbers {
			if byNumber[number] == nil {
				byNumber[number] = make([]split.Split, len(inputs))
			}
			byNumber[number][i] = in.files[n]
		}
	}
	for _, number := range slices.Sorted(maps.Keys(byNumber)) {
		rows = append(rows, byNumber[number])
	}
	return rows
}

func pairInOrder(inputs []joinInput) ([][]split.Split, error) {
	first := inputs[0]
	rows := make([][]split.Split, len(first.files))
	for _, in := range inputs {
		if len(in.files) != len(rows) {
			return nil, fmt.Errorf("cannot join %s, with %d files, to %s, with %d: sort both with the same number of reducers",
				first.path, len(rows), in.path, len(in.files))
		}
		if len(rows) > 1 && in.numbers != nil && first.numbers != nil && !slices.Equal(in.numbers, first.numbers) {
			return nil, fmt.Errorf("cannot pair the files of %s with those of %s, since some have the same part number: "+
				"name one series of parts in each, as with part-r-*", first.path, in.path)
		}
		for n, file := range in.files {
			rows[n] = append(rows[n], file)
		}
	}
	return rows, nil
}
