package migrate

import (
	"maps"
	"slices"
	"strings"
)

// A world is what one path knows. Its values are classes, jobIDs, inputs, true for a
// flag, false for null, and the node where a ControlledJob took a job.
type world map[slot]any

// A slot is a variable, or a setting of a job.
type slot struct {
	variable *variable
	job      jobID
	role     string
}

// A jobID names a Job or a Configuration by the calls that led to its creation.
type jobID string

// An input is one of MultipleInputs.
type input struct{ format, mapper *class }

func (in input) String() string {
	if in.mapper == nil {
		return in.format.name
	}
	return in.mapper.name + "." + in.format.name
}

// settings are a job's, by role.
type settings map[string]any

func (s settings) class(role string) *class {
	c, _ := s[role].(*class)
	return c
}

// list returns the values of the roles that start with a prefix, in order.
func (s settings) list(prefix string) (values []any) {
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

func (w world) settings(job jobID) settings {
	s := settings{}
	for key, v := range w {
		if key.job == job {
			s[key.role] = v
		}
	}
	return s
}
