package appmaster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"slices"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/hadoop/trust"
	"github.com/gomr-project/gomr/internal/runner/appspec"
)

// followSite gives the job the settings that the client's files or this node's mark
// final. The client's copy of the site's files may be old, or edited.
func (a *app) followSite() error {
	node, err := conf.FromEnv()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("read the node's configuration: %w", err)
	}
	c, planned := a.Plan.Conf, a.Plan.Settings
	before := c.Clone()
	overruled := append(c.ApplyFinal(c), c.ApplyFinal(node)...)
	if settings.ShuffleTLS.Get(node) { // which its shuffle service then speaks
		settings.ShuffleTLS.Set(c, true)
	}
	// The tasks are cut, and their paths resolved.
	a.siteReduces = settings.Reduces.Get(c)
	overruled = slices.DeleteFunc(overruled, func(key string) bool { return key == settings.Reduces.Key })
	settings.Reduces.Set(c, planned.Reduces)
	settings.WorkingDir.Set(c, settings.WorkingDir.Get(before))
	for _, note := range appspec.Overruled(overruled) {
		a.note(note)
	}
	s, err := plan.ReadSettings(c, false)
	if err != nil {
		return fmt.Errorf("with the node's final settings: %w", err)
	}
	a.Plan.Settings = s
	return a.checkSplits()
}

func (a *app) checkSplits() error {
	splits, most := 0, settings.MaxMaps.Get(a.Plan.Conf)
	for _, stage := range a.Plan.Maps {
		for _, t := range stage {
			splits += len(t.Splits)
		}
	}
	if most >= 0 && splits > most {
		return fmt.Errorf("the job has %d splits, and this cluster's %s allows %d", splits, settings.MaxMaps.Key, most)
	}
	return nil
}

// checkReduces refuses a job that was planned for another number of reducers than the site
// fixes. Its cut points and its checks depend on that number, so it is too late to change it.
func (a *app) checkReduces(p plan.Planner) error {
	planned := a.Plan.Settings.Reduces
	if _, plain := p.(plan.TwoStages); !plain || planned == 0 || planned == a.siteReduces {
		return nil
	}
	return fmt.Errorf("%s is final on this cluster's nodes, at %d, and the job was planned with %d: "+
		"update the files in HADOOP_CONF_DIR, or set it to %[2]d", settings.Reduces.Key, a.siteReduces, planned)
}

func (a *app) note(text string) {
	log.Println(text)
	a.notes = append(a.notes, text)
}

// serviceUsable reports whether reducers can fetch from the NodeManagers. Under TLS,
// it tries its own node's, since one that cannot be trusted would stall the job.
func (a *app) serviceUsable(ctx context.Context) bool {
	addr := ownShuffleAddr()
	if addr == "" || !settings.ShuffleTLS.Get(a.Plan.Conf) {
		return addr != ""
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+addr+"/", nil)
	if err != nil {
		return false
	}
	transport := &http.Transport{DialTLSContext: trust.Dialer(a.Plan.Conf), DisableKeepAlives: true}
	resp, err := transport.RoundTrip(req)
	if err != nil {
		a.note(fmt.Sprintf("%s, since the shuffle service at %s could not be used over TLS: %v",
			appspec.KeptContainers, addr, err))
		return false
	}
	resp.Body.Close()
	return true
}
