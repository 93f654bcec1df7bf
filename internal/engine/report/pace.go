package report

import "time"

// A pace estimates how long a job's present phase has left, from its rate in
// the later half of the time for which it has been watched. The earlier half
// would mislead: containers start slowly, and a reducer's fetching may be much
// quicker than its share of the progress.
type pace struct {
	mapping bool
	since   time.Time
	samples []sample // from the last one before that half
}

type sample struct {
	at       time.Time
	progress float64
}

// settling is how long a phase is watched before its rate is believed.
const settling = 3 * time.Second

// left notes a status, and returns the estimate, or 0 if there is none.
func (p *pace) left(s *Status) time.Duration {
	if s.State != Running || s.Maps.Total+s.Reduces.Total == 0 {
		return 0
	}
	if p.samples == nil || p.mapping != s.mapping() {
		*p = pace{mapping: s.mapping(), since: s.Now}
	}
	now := sample{s.Now, s.Reduces.Progress}
	if p.mapping {
		now.progress = s.Maps.Progress
	}
	p.samples = append(p.samples, now)
	watched := now.at.Sub(p.since)
	for len(p.samples) > 1 && p.samples[1].at.Sub(p.since) <= watched/2 {
		p.samples = p.samples[1:]
	}
	from := p.samples[0]
	gained := now.progress - from.progress
	if watched < settling || gained < 0.001 {
		return 0
	}
	return time.Duration(float64(now.at.Sub(from.at)) * (1 - now.progress) / gained)
}
