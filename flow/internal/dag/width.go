package dag

import "github.com/gomr-project/gomr/internal/engine/plan"

const (
	// tasksPerSlot lets tasks of uneven length even out.
	tasksPerSlot = 2

	minTaskBytes = 64 << 10
	minFileBytes = 4 << 20 // for a stage that writes an output, since each task makes a file
	maxTaskBytes = 256 << 20
)

// partitions returns how finely edges are cut. A stage can have at most that many
// tasks, and a task on another node asks for each of its partitions by itself.
func partitions(input int64, slots int) int {
	const least, most = 8, 1024
	wanted := max(4*int64(slots), input>>25)
	return int(min(max(min(wanted, input/minTaskBytes), least), most))
}

func total(inputs [][]plan.Written) (size int64) {
	for _, writers := range inputs {
		for _, w := range writers {
			size += sum(w.Sizes)
		}
	}
	return size
}

// runs gathers neighbours into ranges of about the target size. There is at least one.
func runs(sizes []int64, target int64) []plan.Range {
	ranges := []plan.Range{{}}
	var size int64
	for i, n := range sizes {
		if size > 0 && n > 0 && size+n/2 > target {
			ranges, size = append(ranges, plan.Range{Start: i}), 0
		}
		ranges[len(ranges)-1].End = i + 1
		size += n
	}
	return ranges
}

// column returns each writer's size of one partition. A task that was skipped has none.
func column(writers []plan.Written, part int) []int64 {
	sizes := make([]int64, len(writers))
	for i, w := range writers {
		if w.Sizes != nil {
			sizes[i] = w.Sizes[part]
		}
	}
	return sizes
}

// cutByWriters gives each task what some neighbouring tasks stored.
func cutByWriters(writers []plan.Written, target int64) (tasks []plan.Task) {
	for _, r := range runs(column(writers, 0), target) {
		tasks = append(tasks, plan.Task{Reads: []plan.Read{{Parts: plan.Range{End: 1}, Writers: r}}})
	}
	return tasks
}

// cutByParts gives each task some neighbouring partitions of every input. It also
// returns how many of the tasks have only a share of a hot one.
//
// A partition is hot if one input that may be split has far more in it than in the
// average one. Each of its tasks reads some of that input's writers, and all of the
// other input's, so every pair of records still meets exactly once.
func cutByParts(inputs [][]plan.Written, parts int, splits [2]bool, target int64) (tasks []plan.Task, shares int) {
	reading := func(parts plan.Range) plan.Task {
		var t plan.Task
		for _, writers := range inputs {
			t.Reads = append(t.Reads, plan.Read{Parts: parts, Writers: plan.Range{End: len(writers)}})
		}
		return t
	}
	hot := max(2*target, 3*total(inputs)/int64(parts))
	var sizes []int64 // of the partitions since the last hot one
	flush := func(end int) {
		for _, r := range runs(sizes, target) {
			start := end - len(sizes)
			if r.Len() > 0 {
				tasks = append(tasks, reading(plan.Range{Start: start + r.Start, End: start + r.End}))
			}
		}
		sizes = nil
	}
	for part := range parts {
		size, largest, most := measure(inputs, part)
		if most <= hot || !splits[largest] {
			sizes = append(sizes, size)
			continue
		}
		flush(part)
		pieces := runs(column(inputs[largest], part), max(target, size-most))
		for _, writers := range pieces {
			t := reading(plan.Range{Start: part, End: part + 1})
			t.Reads[largest].Writers = writers
			tasks = append(tasks, t)
		}
		if len(pieces) > 1 {
			shares += len(pieces)
		}
	}
	flush(parts)
	return tasks, shares
}

// measure returns a partition's size, and which input has how much of that the most.
func measure(inputs [][]plan.Written, part int) (size int64, largest int, most int64) {
	for i, writers := range inputs {
		n := sum(column(writers, part))
		size += n
		if n > most {
			largest, most = i, n
		}
	}
	return size, largest, most
}
