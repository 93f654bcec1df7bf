package analyze

import (
	"maps"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A world is what one path knows. Its values are classes, jobIDs, inputs, true for a
// flag, false for null, and the node where a ControlledJob took a job.
type world map[slot]any

// A slot is a variable, or a setting of a job.
type slot struct {
	variable *types.Variable
	job      jobID
	role     string
}

// A jobID names a Job or a Configuration by the calls that led to its creation.
type jobID string

// An Input is one of MultipleInputs.
type Input struct{ Format, Mapper *types.Class }

func (in Input) String() string {
	if in.Mapper == nil {
		return in.Format.Name
	}
	return in.Mapper.Name + "." + in.Format.Name
}

// Settings are a job's, by role.
type Settings map[string]any

func (s Settings) Class(role string) *types.Class {
	c, _ := s[role].(*types.Class)
	return c
}

// List returns the values of the roles that start with a prefix, in order.
func (s Settings) List(prefix string) (values []any) {
	for _, role := range slices.Sorted(maps.Keys(s)) {
		if strings.HasPrefix(role, prefix+"/") {
			values = append(values, s[role])
		}
	}
	return values
}

func (w world) with(s slot, v any) world {
	if w[s] == v {
		return w
	}
	w = maps.Clone(w)
	w[s] = v
	if v == nil {
		delete(w, s)
	}
	return w
}

func (w world) settings(job jobID) Settings {
	s := Settings{}
	for key, v := range w {
		if key.job == job {
			s[key.role] = v
		}
	}
	return s
}
