package master

import (
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/task"
)

// addStages fills in a Status's counters and progress.
func (m *Master) addStages(s *report.Status) {
	running, ahead := m.runningByStage()
	phases := [...]*report.Phase{plan.MapTask: &s.Maps, plan.ReduceTask: &s.Reduces}
	for _, st := range m.tasks.stages {
		counters := task.Counters{}
		counters.Merge(st.counters)
		p := report.Phase{Total: len(st.Tasks), Done: st.done, Running: running[st]}
		if !st.end.IsZero() && p.Running == 0 { // what it has lost since may never be needed
			p.Done = p.Total
		}
		p.Progress = float64(p.Done)
		for _, r := range ahead[st] {
			p.Progress += r.Progress
			if m.tasks.records[r.id.Kind][r.id.Task] == nil {
				counters.Merge(r.counters)
			}
		}
		s.Counters.Merge(counters)
		sum := phases[st.Kind]
		sum.Total += p.Total
		sum.Done += p.Done
		sum.Running += p.Running
		sum.Progress += p.Progress
		if st.Steps != nil {
			s.Stages = append(s.Stages, st.report(p, counters))
		}
	}
	s.Reduces.Progress /= float64(max(s.Reduces.Total, 1))
	s.Maps.Progress /= float64(max(s.Maps.Total, 1))
	if s.Maps.Total == 0 && m.sched != nil {
		s.Maps.Progress = 1
	}
	s.Progress = s.Maps.Progress
	if s.Reduces.Total > 0 || s.Stages != nil {
		s.Progress = 0.7*s.Maps.Progress + 0.3*s.Reduces.Progress
	}
}

// runningByStage returns how many attempts each stage has running, and the
// furthest attempt of each of its running tasks.
func (m *Master) runningByStage() (running map[*stage]int, ahead map[*stage]map[int]*run) {
	running, ahead = map[*stage]int{}, map[*stage]map[int]*run{}
	for r := range m.attempts.running {
		st, _ := m.tasks.task(r.id)
		running[st]++
		if ahead[st] == nil {
			ahead[st] = map[int]*run{}
		}
		if other := ahead[st][r.id.Task]; other == nil || r.Progress > other.Progress {
			ahead[st][r.id.Task] = r
		}
	}
	return running, ahead
}

// report describes a stage of a flow, whose progress p counts in tasks.
func (st *stage) report(p report.Phase, c task.Counters) report.Stage {
	p.Progress = min(p.Progress/float64(max(p.Total, 1)), 1)
	if p.Total == 0 {
		p.Progress = 1
	}
	count := func(name string) int64 { return c.Get(task.TaskGroup, name) }
	return report.Stage{
		Phase:       p,
		Name:        st.Name,
		Parents:     st.parents,
		Notes:       st.Notes,
		Start:       st.start,
		End:         st.end,
		RecordsIn:   inputRecords(c),
		RecordsOut:  count("MAP_OUTPUT_RECORDS") + count("REDUCE_OUTPUT_RECORDS"),
		BytesIn:     c.Get(task.InputGroup, "BYTES_READ") + count("REDUCE_SHUFFLE_BYTES"),
		BytesOut:    c.Get(task.OutputGroup, "BYTES_WRITTEN") + count("MAP_OUTPUT_MATERIALIZED_BYTES"),
		MostRecords: st.mostRecords,
	}
}
