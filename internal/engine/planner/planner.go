package planner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/task"
)

// A Site is where a job is to run.
type Site interface {
	Local() bool
	// Slots returns how many of the job's tasks could run at once.
	Slots(context.Context, plan.Settings) (int, error)
	// Judge says whether the job that has claimed a folder lives.
	Judge(context.Context, claim.Owner) commit.Life
}

// Plan checks a Program and completes p, whose Conf is env's.
func Plan(env *task.Env, prog *Program, p *plan.Plan, site Site) (err error) {
	c := env.Conf()
	if prog.OldAPI {
		settings.NewMapperAPI.Set(c, false)
		settings.NewReducerAPI.Set(c, false)
	}
	// Prepare may have effects, so a job that cannot run is refused before it.
	if err := prog.readSettings(p, site); err != nil {
		return err
	}
	if settings.Explain.Get(c) { // it must change nothing
		return prog.cutInput(env, p, site)
	}
	if prog.Prepare != nil {
		if err := prog.Prepare(env); err != nil {
			return err
		}
		if err := prog.readSettings(p, site); err != nil {
			return err
		}
	}
	if err := prog.checkOutputs(env, p, site); err != nil {
		return err
	}
	if p.Cache, err = plan.ReadCache(env.Context(), c, env.FS()); err != nil {
		return err
	}
	if err := prog.cutInput(env, p, site); err != nil {
		return err
	}
	wd, err := env.FS().Abs(env.Context(), ".")
	if err != nil {
		return err
	}
	p.Name = settings.JobName.Or(p.Def).Get(c)
	p.Shuffles = p.Settings.Reduces > 0
	p.Fingerprint = prog.Fingerprint()
	settings.JobName.Set(c, p.Name)
	settings.WorkingDir.Set(c, wd)
	settings.Reduces.Set(c, p.Settings.Reduces)
	if err := prog.Complete(env, p); err != nil {
		return err
	}
	return cmp.Or(env.Err(), c.Err())
}

func (prog *Program) readSettings(p *plan.Plan, site Site) (err error) {
	if prog.MapOnly {
		settings.Reduces.Set(p.Conf, 0)
	}
	if p.Settings, err = plan.ReadSettings(p.Conf, site.Local()); err != nil {
		return err
	}
	if err := prog.Check(p.Settings); err != nil {
		return err
	}
	return prog.checkInputDir(p.Conf)
}

// checkInputDir refuses the setting by which a Java job can be given more input.
// A ported job may keep its own paths there, with their commas escaped.
func (prog *Program) checkInputDir(c *conf.Config) error {
	const key = "mapreduce.input.fileinputformat.inputdir"
	var paths []string
	for _, s := range prog.Sources {
		for _, in := range s.Inputs {
			paths = append(paths, in.Paths...)
		}
	}
	plain := strings.NewReplacer(`\`, "")
	mapped := "," + plain.Replace(strings.Join(paths, ",")) + ","
	for _, path := range c.Strings(key) {
		if !strings.Contains(mapped, ","+plain.Replace(path)+",") {
			return fmt.Errorf("%s names %s, which this job would not read: unset it, and give Map the paths", key, path)
		}
	}
	return nil
}

func (prog *Program) checkOutputs(env *task.Env, p *plan.Plan, site Site) error {
	inspector := commit.Inspector{FS: env.FS(), Judge: site.Judge}
	for _, f := range prog.Folders {
		if strings.HasPrefix(f.Dir, "--") {
			name, _, _ := strings.Cut(f.Dir, "=") // the value may be a secret
			return fmt.Errorf("the output %s looks like an option: if you mean a folder, write ./%[1]s", name)
		}
		folder, err := inspector.Inspect(env.Context(), f.Dir, f.Overwrite || settings.Overwrite.Get(env.Conf()))
		if err != nil {
			return err
		}
		overlaps := func(other plan.Folder) bool { return inspector.Overlap(env.Context(), other, folder) }
		if i := slices.IndexFunc(p.Folders, overlaps); i >= 0 {
			return fmt.Errorf("%s: the outputs %s and %s are in one place: give each a folder of its own, "+
				"and none inside another", f.Where, p.Folders[i].URI, folder.URI)
		}
		p.Folders = append(p.Folders, folder)
	}
	if len(p.Folders) > 0 {
		settings.OutputDir.Set(env.Conf(), p.Folders[0].URI)
	}
	env = env.WithContext(claim.WithJudge(env.Context(), inspector.IsDead))
	for _, out := range prog.Sinks {
		dir := ""
		if out.Folder != commit.NoFolder {
			dir = p.Folders[out.Folder].URI
		}
		err := commit.Check(env, out, dir)
		if err != nil && out.Where != "" {
			err = fmt.Errorf("%s: %w", out.Where, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
