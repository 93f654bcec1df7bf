package yarn

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
)

func TestLedger(t *testing.T) {
	var l ledger
	container := ContainerID{ID: 7}
	maps := func(n int, hosts map[string]int) []Ask { return []Ask{{Priority: 1, Count: n, Hosts: hosts}} }
	for i, step := range []struct {
		request Request
		sent    string
		reply   *Response // nil if the call fails
	}{
		{
			Request{Asks: maps(2, map[string]int{"a": 2, "b": 1, "c": 1})},
			"*=2 /default-rack=1 /r1=2 a=2 b=1 c=1 +[] -[] release 0",
			&Response{},
		},
		{
			Request{Asks: maps(2, map[string]int{"a": 2})},
			"/default-rack=0 b=0 c=0 +[] -[] release 0",
			&Response{Granted: []Container{{Priority: 1}}},
		},
		// YARN has counted the rows down, so the same numbers are news.
		{
			Request{Asks: maps(2, map[string]int{"a": 2}), Blacklist: []string{"b"}},
			"*=2 /r1=2 a=2 +[b] -[] release 0",
			&Response{},
		},
		{Request{Asks: maps(1, nil), Release: []ContainerID{container}}, "*=1 /r1=0 a=0 +[] -[b] release 1", nil},
		{Request{Asks: maps(1, nil)}, "*=1 /r1=0 a=0 +[] -[b] release 1", &Response{}},
		{
			Request{Asks: maps(1, nil)},
			"*=1 /r1=0 a=0 +[] -[b] release 1",
			&Response{Completed: []Completion{{ID: container}}},
		},
		{Request{Asks: maps(1, nil)}, "+[] -[] release 0", &Response{}},
	} {
		if err := l.want(step.request, map[string]string{"a": "/r1", "b": "/r1"}); err != nil {
			t.Fatal(err)
		}
		req, sent := l.changes(), ""
		for _, ask := range req.GetAsks() {
			sent += fmt.Sprintf("%s=%d ", ask.GetPlace(), ask.GetCount())
		}
		sent += fmt.Sprintf("+%v -%v release %d",
			req.GetBlacklist().GetAdd(), req.GetBlacklist().GetRemove(), len(req.GetRelease()))
		if sent != step.sent {
			t.Errorf("step %d sent %s, want %s", i, sent, step.sent)
		}
		if step.reply == nil {
			l.doubt()
		} else {
			l.settle(*step.reply)
		}
	}
}

func TestAddresses(t *testing.T) {
	for settings, want := range map[string]string{
		"":                     "[0.0.0.0:8032] <nil>",
		"hostname=rm":          "[rm:8032] <nil>",
		"hostname=a address=b": "[b:8032] <nil>",
		"ha.enabled=true ha.rm-ids=x,y hostname.x=a address.y=b:1 address=c": "[a:8032 b:1] <nil>",
		"ha.enabled=true ha.rm-ids=x": "[] neither yarn.resourcemanager.address.x " +
			"nor yarn.resourcemanager.hostname.x is set",
	} {
		c := conf.New()
		for setting := range strings.FieldsSeq(settings) {
			key, value, _ := strings.Cut(setting, "=")
			c.Set(rmPrefix+key, value)
		}
		if got := fmt.Sprint(addresses(c, "address", "8032")); got != want {
			t.Errorf("%s: %s", settings, got)
		}
	}
}
