package gomr

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/task"
)

// A job is cut into at least this many map tasks, if it has the splits. One that
// combines gains more from long tasks.
const (
	minTasks          = 16
	minCombiningTasks = 4
)

// plan checks a job and completes p: its settings, output, cache, tasks and cuts.
func (j *Job) plan(env *task.Env, p *plan.Plan, isLocal bool) (err error) {
	ctx, c := env.Context(), env.Conf()
	if j.OldAPI {
		c.Set("mapred.mapper.new-api", "false")
		c.Set("mapred.reducer.new-api", "false")
	}
	if !j.hasReducer() {
		c.Set("mapreduce.job.reduces", "0")
	}
	// Nothing is to be removed for a job that cannot run.
	if err := j.settle(p, isLocal); err != nil {
		return err
	}
	if j.Prepare != nil {
		if err := cmp.Or(j.Prepare(env), j.settle(p, isLocal)); err != nil {
			return err
		}
	}
	if err := j.checkOutput(env, p); err != nil {
		return err
	}
	if p.Cache, err = plan.ReadCache(ctx, c, env.FS()); err != nil {
		return err
	}
	splits, err := j.splits(env)
	if err != nil {
		return err
	}
	tasks := minTasks
	if j.combines() && p.Settings.Reduces > 0 {
		tasks = minCombiningTasks
	}
	p.Maps = plan.Group(splits, p.Settings.TaskBytes, tasks)

	wd, err := env.FS().Abs(ctx, ".")
	if err != nil {
		return err
	}
	p.Name = c.Get("mapreduce.job.name", p.Def)
	c.Set("mapreduce.job.name", p.Name)
	c.Set("mapreduce.job.working.dir", wd)
	c.Set("mapreduce.job.maps", strconv.Itoa(len(splits)))
	c.Set("mapreduce.job.reduces", strconv.Itoa(p.Settings.Reduces))
	p.Fingerprint = j.fingerprint()
	p.Cuts, err = j.cuts(env, p)
	return cmp.Or(err, env.Err(), c.Err())
}

func (j *Job) settle(p *plan.Plan, isLocal bool) (err error) {
	if p.Settings, err = plan.ReadSettings(p.Conf, isLocal); err != nil {
		return err
	}
	if !j.hasReducer() {
		p.Settings.Reduces = 0
	}
	return cmp.Or(j.check(p.Settings.Reduces), checkSides(j.Sides))
}

func (j *Job) checkOutput(env *task.Env, p *plan.Plan) (err error) {
	if j.dir != "" {
		if p.Output, err = env.FS().Abs(env.Context(), j.dir); err != nil {
			return err
		}
		if err := commit.Check(env.Context(), env.FS(), p.Output); err != nil {
			return err
		}
		env.Conf().Set("mapreduce.output.fileoutputformat.outputdir", p.Output)
	}
	for _, out := range j.outputs() {
		if checker, ok := out.(format.Checker); ok {
			if err := checker.Check(env, p.Output); err != nil {
				return err
			}
		}
	}
	return nil
}

// inputWarnings notices the setting by which a Java job can be given more input.
// A ported job may keep its own paths there, with their commas escaped.
func (j *Job) inputWarnings(c *conf.Config) []string {
	const key = "mapreduce.input.fileinputformat.inputdir"
	mapped := "," + strings.ReplaceAll(strings.Join(j.paths(), ","), `\`, "") + ","
	for _, path := range c.Strings(key) {
		if !strings.Contains(mapped, ","+strings.ReplaceAll(path, `\`, "")+",") {
			return []string{key + " is set, and has no effect on this job: give Map the paths"}
		}
	}
	return nil
}

// runsLocally reads mapreduce.framework.name.
func runsLocally(env *task.Env) (bool, error) {
	switch name := strings.TrimSpace(env.Conf().Get("mapreduce.framework.name", "local")); strings.ToLower(name) {
	case "local":
		if env.Conf().Bool("gomr.detach", false) {
			return false, errors.New("gomr.detach needs YARN: a local job ends with its program")
		}
		return true, nil
	case "yarn", "yarn-tez":
		return false, nil
	default:
		return false, fmt.Errorf("mapreduce.framework.name is %q: set it to yarn or local: %w", name, errors.ErrUnsupported)
	}
}
