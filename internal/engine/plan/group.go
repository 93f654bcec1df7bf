package plan

import (
	"cmp"
	"slices"
)

// MaxTaskBytes bounds the splits that are gathered into one task, unless the user says otherwise.
const MaxTaskBytes = 256 << 20

const (
	// smallSplit is the size below which a task's fixed costs outweigh
	// reading the split from another host.
	smallSplit = 32 << 20
	// openCost weighs a split beyond its length, so that thousands of empty
	// files still make several tasks.
	openCost = 64 << 10
)

// Group numbers the splits as Hadoop numbers its maps, longest first, and
// gathers neighbours into tasks of about target bytes. The tasks keep the
// splits' order. A target of 0 aims for at least the given number of tasks.
func Group(splits []Split, target int64, tasks int) []Task {
	byLength := make([]*Split, len(splits))
	var total int64
	for i := range splits {
		byLength[i] = &splits[i]
		total += splits[i].Length + openCost
	}
	slices.SortStableFunc(byLength, func(a, b *Split) int { return cmp.Compare(b.Length, a.Length) })
	for n, s := range byLength {
		s.Number = n
	}
	if target == 0 {
		target = min(total/int64(tasks), MaxTaskBytes)
	}

	var maps []Task
	var done, size int64 // bytes in earlier tasks, and in the last one
	for i, s := range splits {
		weight := s.Length + openCost
		if n := len(maps) - 1; n >= 0 {
			// Aiming at a running total keeps rounding from adding a small last task.
			goal := min(max(int64(n+1)*target-done, target*3/4), target*5/4)
			shared := intersect(maps[n].Hosts, s.Hosts)
			near := len(shared) > 0 || len(s.Hosts) == 0 || s.Length < smallSplit
			if near && size+weight/2 <= goal && !cutSmall(splits, i) {
				maps[n].Splits = append(maps[n].Splits, s)
				if len(shared) > 0 {
					maps[n].Hosts = shared
				}
				size += weight
				continue
			}
		}
		maps = append(maps, Task{Splits: []Split{s}, Hosts: s.Hosts})
		done, size = done+size, weight
	}
	return maps
}

// cutSmall reports whether split i follows a tiny piece of the same file. Nobody
// cuts a file so finely but to get a task for each piece, as when a line stands
// for an hour of work.
func cutSmall(splits []Split, i int) bool {
	return splits[i].Path == splits[i-1].Path && splits[i-1].Length < openCost
}

func intersect(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(host string) bool { return !slices.Contains(b, host) })
}
