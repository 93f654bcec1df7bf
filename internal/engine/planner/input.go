package planner

import (
	"fmt"
	"math"

	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/task"
)

// cutInput lists the input, and gathers its splits into tasks.
func (prog *Program) cutInput(env *task.Env, p *plan.Plan, site Site) (err error) {
	splits := make([][]plan.Split, len(prog.Sources))
	total := 0
	for i, s := range prog.Sources {
		if splits[i], err = s.splits(env); err != nil {
			return err
		}
		total += len(splits[i])
	}
	most := settings.MaxMaps.Get(env.Conf())
	if most < 0 {
		most = math.MaxInt
	}
	if total > most {
		return fmt.Errorf("the job has %d splits, and %s allows %d: read less, or make the splits larger",
			total, settings.MaxMaps.Key, most)
	}
	settings.Maps.Set(env.Conf(), total)
	if p.Slots, err = site.Slots(env.Context(), p.Settings); err != nil {
		return err
	}
	for i, s := range prog.Sources {
		pieces := splits[i]
		if least, ok := s.minPiece(env.Conf(), p.Settings, site.Local()); ok {
			pieces = refine(pieces, least, p.Slots, most-total)
			total += len(pieces) - len(splits[i])
		}
		tasks := width(pieces, p.Slots, s.Combined && p.Settings.Reduces > 0)
		p.Maps = append(p.Maps, plan.Group(pieces, p.Settings.TaskBytes, tasks))
	}
	return nil
}

// width returns how many tasks to aim for. It is a multiple of the slots, so that the
// last wave of tasks is as wide as the others.
func width(splits []plan.Split, slots int, combined bool) int {
	const (
		minTasks, minCombiningTasks = 16, 4
		tasksPerSlot                = 4 // lets tasks of uneven cost even out
		longTask                    = 4 << 20
	)
	total := plan.Task{Splits: splits}.Length()
	tasks := max(minTasks, tasksPerSlot*slots)
	if combined {
		tasks = max(minCombiningTasks, tasksPerSlot*slots)
	}
	if combined && total/int64(tasks) >= longTask { // longer tasks combine more
		tasks = max(minCombiningTasks, tasks/2)
	}
	tasks = max(tasks, int(total/plan.MaxTaskBytes)+1)
	return (tasks + slots - 1) / slots * slots
}

func (s Source) splits(env *task.Env) ([]plan.Split, error) {
	var all []plan.Split
	for i, in := range s.Inputs {
		splits, err := in.Format.Splits(env, in.Paths)
		if err != nil && s.Where != "" {
			err = fmt.Errorf("%s: %w", s.Where, err)
		}
		if err != nil {
			return nil, err
		}
		for _, s := range splits {
			if s.Length < 0 {
				return nil, fmt.Errorf("%T made the split %s, whose length is negative", in.Format, s)
			}
			all = append(all, plan.Split{Split: s, Mapper: i})
		}
	}
	return all, nil
}
