package record

import (
	"testing"

	"github.com/gomr-project/gomr/conf"
)

func TestPostponedFilesKeepTheSettingsOfTheirTime(t *testing.T) {
	c, p := conf.New(), new(postponed)
	c.Set("separator", ",")
	first, second := p.settings(c), p.settings(c)
	c.Set("separator", ";")
	third := p.settings(c)
	if first != second {
		t.Error("the same settings were kept twice")
	}
	if got := first.Get("separator", "") + third.Get("separator", ""); got != ",;" {
		t.Errorf("the separators are %q", got)
	}
}
