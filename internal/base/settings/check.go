package settings

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gomr-project/gomr/conf"
)

// A Group is settings that are read together, and a section of the manual.
type Group struct {
	title, intro string
	everyJob     bool // all jobs read it, so Check refuses any bad value in it
	rows         []*row
}

// groups is the whole table, in the manual's order.
var groups = []*Group{
	job, tasks, faults, limits, input, output, Tables, streaming, local, onYARN, HDFS, Stores, cluster, Security,
	given,
}

// Check returns an error for the bad values that c has in the group.
func (g *Group) Check(c *conf.Config) error {
	var errs []error
	for _, r := range g.rows {
		if r.strict || !r.lenient {
			errs = append(errs, r.check(c))
		}
	}
	return errors.Join(errs...)
}

// Check examines a job's configuration. It returns an error for the values that the job cannot run with, and a
// warning for each setting that has no effect or is probably a mistake.
func Check(c *conf.Config) (warnings []string, err error) {
	var errs []error
	for _, g := range groups {
		for _, r := range g.rows {
			switch err := r.check(c); {
			case err == nil:
			case r.strict, g.everyJob && !r.lenient:
				errs = append(errs, err)
			case r.lenient:
				warnings = append(warnings, fmt.Sprintf("%v; the job uses the default", err))
			}
		}
	}
	for _, u := range unhonoured {
		if u.isSet(c) {
			warnings = append(warnings, noEffect(u.key, u.instead))
		}
	}
	for key := range c.All() {
		if isResource(key) {
			warnings = append(warnings,
				noEffect(key, "containers are sized by memory.mb and cpu.vcores, and ask for no other resource"))
		}
		switch meant := meantFor(key); {
		case strings.HasPrefix(meant, "gomr."): // no other program reads it, and it may have asked for a dry run
			errs = append(errs, fmt.Errorf("there is no setting %s: did you mean %s?", key, meant))
		case meant != "":
			warnings = append(warnings, noEffect(key, "did you mean "+meant+"?"))
		}
	}
	return warnings, errors.Join(errs...)
}

func noEffect(key, advice string) string {
	return key + " is set, and has no effect on this job: " + advice
}

// isResource reports whether key asks for a resource by YARN's name for it, as
// mapreduce.map.resource.yarn.io/gpu does.
func isResource(key string) bool {
	if name, ok := strings.CutPrefix(key, "yarn.app.mapreduce.am.resource."); ok {
		return name != "mb" && name != "cpu-vcores"
	}
	return strings.HasPrefix(key, "mapreduce.map.resource.") || strings.HasPrefix(key, "mapreduce.reduce.resource.")
}

// meantFor returns the common setting that key is a misspelling of, or "". Any key is allowed in a configuration,
// so a misspelled one would pass unseen.
func meantFor(key string) (meant string) {
	lower := strings.ToLower(key)
	for _, g := range groups {
		for _, r := range g.rows {
			if r.key == key {
				return ""
			}
			if r.common && withinOneLetter(lower, r.key) {
				meant = r.key
			}
		}
	}
	return meant
}

// withinOneLetter reports whether a and b differ by at most one letter more, less, changed or moved by one place.
func withinOneLetter(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return swapped || len(a) <= 1 && len(b) <= 1
}
