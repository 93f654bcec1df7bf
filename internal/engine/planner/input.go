package planner

import (
	"fmt"

	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/task"
)

// A job is cut into at least this many map tasks, if it has the splits. One that
// combines gains more from long tasks.
const (
	minTasks          = 16
	minCombiningTasks = 4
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
	if most := settings.MaxMaps.Get(env.Conf()); most >= 0 && total > most {
		return fmt.Errorf("the job has %d splits, and %s allows %d: read less, or make the splits larger",
			total, settings.MaxMaps.Key, most)
	}
	settings.Maps.Set(env.Conf(), total)
	if p.Slots, err = site.Slots(env.Context(), p.Settings); err != nil {
		return err
	}
	for i, s := range prog.Sources {
		if s.Shuffled && p.Settings.Reduces > 0 {
			if splits[i], err = s.refine(env, splits[i], p.Slots); err != nil {
				return err
			}
		}
		tasks := max(minTasks, 4*p.Slots)
		if s.Combined && p.Settings.Reduces > 0 {
			tasks = max(minCombiningTasks, 2*p.Slots)
		}
		p.Maps = append(p.Maps, plan.Group(splits[i], p.Settings.TaskBytes, tasks))
	}
	return nil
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
