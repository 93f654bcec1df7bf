package integration

import (
	"fmt"
	"testing"
	"time"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/internal/testing/jobtest"
)

func TestReplacedOutputGoesToTheTrash(t *testing.T) {
	r := Plain(t).newTrial(t)
	name := fmt.Sprint("old-", time.Now().UnixNano())
	check(t, r.ns.WriteFile(t.Context(), r.dir+"/out/"+name, []byte("precious")))
	r.start("wait", "r_000000_0$", "gomr.output.overwrite=true", "fs.trash.interval=60")
	r.at("r_000000_0")
	must(r.ns.Stat(t.Context(), r.dir+"/out/"+name))(t)
	r.finish()
	match(t, r.c.Gomr(t, "fs", "-ls", "-R", ".Trash").Stdout, name)
}

func TestDeadJobsFolderIsTakenOver(t *testing.T) {
	r := Plain(t).newTrial(t)
	in, out := []string{r.dir + "/in"}, r.dir+"/out"
	client := r.c.client(t, append(r.settings("wait", "r_000000_0$"), "mapreduce.am.max-attempts=1")...)
	r.Run = must(jobtest.Trouble.Start(t.Context(), client, gomr.Paths{In: in, Out: out}))(t)
	r.at("r_000000_0")
	_, err := jobtest.Trouble.Start(t.Context(), r.c.client(t), gomr.Paths{In: in, Out: out})
	match(t, fmt.Sprint(err), "being written by .*"+r.ID())

	r.Close() // or this client would clean up
	kill(t, r.masterPID())
	eventually(t, "the job ended", func() bool {
		return must(r.c.YARN(t).Report(t.Context(), r.app()))(t).State.Done()
	})
	_, err = jobtest.Trouble.Start(t.Context(), r.c.client(t), gomr.Paths{In: []string{out}, Out: r.dir + "/next"})
	match(t, fmt.Sprint(err), r.ID())

	check(t, r.ns.RemoveAll(t.Context(), staging.Dir(r.c.Conf(t), r.c.YARN(t).User(), r.app())))
	r.start("", "^$")
	r.finish()
}
