// Package sessions cuts each user's clicks into sessions. It shows values that
// reach a reducer in order, and a collection that feeds two outputs.
package sessions

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/flow"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/writable"
)

// gap is how many seconds without a click end a session.
const gap = 30 * 60

type session struct{ Start, End, Clicks int64 }

// Flow reads lines of a user, a tab and a time in seconds. Under the output it
// writes every session to "all", and the ten with the most clicks to "busiest".
var Flow = flow.Define("sessions", func(f *flow.Flow, p gomr.Paths) error {
	clicks := flow.Read(f, format.KeyValueText{}, parse, p.In...)
	all := flow.ReduceInOrder(clicks, (*writable.Key).Int64, cut)
	all.Write(nil, fsys.Join(p.Out, "all"))
	flow.Top(all, 10, mostClicks).Write(nil, fsys.Join(p.Out, "busiest"))
	return nil
})

func parse(t *gomr.Task[string, int64], user, seconds string) error {
	if user == "" && seconds == "" {
		return nil
	}
	at, err := strconv.ParseInt(strings.TrimSpace(seconds), 10, 64)
	if err != nil {
		return fmt.Errorf("a line must have a user, a tab and a time in seconds: %w", err)
	}
	t.Emit(user, at)
	return nil
}

func cut(t *gomr.Task[string, session], user string, times *gomr.Values[string, int64]) error {
	var s session
	for at := range times.All() {
		if s.Clicks > 0 && at-s.End > gap {
			t.Emit(user, s)
			s = session{}
		}
		if s.Clicks == 0 {
			s.Start = at
		}
		s.End = at
		s.Clicks++
	}
	t.Emit(user, s)
	return nil
}

func mostClicks(k *writable.Key, user string, s session) {
	k.Int64Desc(s.Clicks)
	k.Text(user)
	k.Int64(s.Start)
}
