package gocode

import (
	"strconv"
	"strings"
)

// ParameterList spells parameters, naming a type once for a run of them.
func ParameterList(names, spelled []string) string {
	var list []string
	for i, name := range names {
		if i+1 == len(names) || spelled[i+1] != spelled[i] {
			name += " " + spelled[i]
		}
		list = append(list, name)
	}
	return strings.Join(list, ", ")
}

func Unique(want string, taken func(string) bool) string {
	name := want
	for i := 2; taken(name); i++ {
		name = want + strconv.Itoa(i)
	}
	return name
}
