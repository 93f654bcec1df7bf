package yarn

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"strings"

	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
	"github.com/gomr-project/gomr/security"
)

// A Counter is one of a MapReduce job's counters.
type Counter struct {
	Group, Name        string // such as org.apache.hadoop.mapreduce.TaskCounter and MAP_INPUT_RECORDS
	Total, Map, Reduce int64
}

// HistoryURL returns the address of a job's page on the MapReduce history server.
func (c *Client) HistoryURL(id ApplicationID) string {
	return c.historyServer() + "/jobhistory/job/" + id.JobID()
}

func (c *Client) historyServer() string {
	scheme, web := "http://", settings.HistoryWeb
	if settings.HistoryHTTPPolicy.Get(c.conf) == "HTTPS_ONLY" {
		scheme, web = "https://", settings.HistoryWebHTTPS
	}
	addr := web.Get(c.conf)
	if port, ok := strings.CutPrefix(addr, "0.0.0.0:"); ok { // then it shares a host with the RPC service
		host, _, _ := net.SplitHostPort(settings.HistoryAddress.Or("0.0.0.0:10020").Get(c.conf))
		addr = net.JoinHostPort(host, port)
	}
	return scheme + addr
}

func (c *Client) historyAPI() string { return c.historyServer() + "/ws/v1/history" }

// HistoryTokens returns what a Java client in a container needs to ask the history
// server about its jobs: nothing without Kerberos or mapreduce.jobhistory.address.
// A client that itself runs on a token returns that one.
func (c *Client) HistoryTokens(ctx context.Context, renewer string) ([]security.Token, error) {
	addr := settings.HistoryAddress.Get(c.conf)
	if !c.id.Secure || addr == "" {
		return nil, nil
	}
	services := auth.Services(c.conf, addr)
	if t := c.id.Token(auth.KindHistory, services...); t != nil {
		return []security.Token{*t}, nil
	}
	server, err := rpc.New(c.conf, c.id, rpc.Service{
		Name: "history server", Protocol: "org.apache.hadoop.mapreduce.v2.api.HSClientProtocolPB", Addrs: []string{addr},
		PrincipalKey: settings.HistoryPrincipal.Key, MaxWait: nodeMaxWait,
	})
	if err != nil {
		return nil, err
	}
	defer server.Close()
	return fetchToken(ctx, server, renewer, services[0])
}

// Counters returns the counters of a Java MapReduce job: from its master while
// it runs, and then from the history server, which also has those of gomr's jobs.
func (c *Client) Counters(ctx context.Context, id ApplicationID) ([]Counter, error) {
	var reply struct {
		Groups []struct {
			Name     string `xml:"counterGroupName"`
			Counters []struct {
				Name   string `xml:"name"`
				Total  int64  `xml:"totalCounterValue"`
				Map    int64  `xml:"mapCounterValue"`
				Reduce int64  `xml:"reduceCounterValue"`
			} `xml:"counter"`
		} `xml:"counterGroup"`
	}
	resource := "/mapreduce/jobs/" + id.JobID() + "/counters"
	for step := 7; ; step++ {
		r, err := c.Report(ctx, id)
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return nil, err
		case err != nil || r.State.Done():
			if err := c.web.XML(ctx, c.historyAPI()+resource, &reply); err != nil {
				return nil, fmt.Errorf("counters of %s from the history server: %w", id.JobID(), err)
			}
		case r.State != StateRunning:
			return nil, nil
		default:
			// Without approval, the proxy shows a warning to all but the job's owner.
			err := c.web.XML(ctx, strings.TrimSuffix(r.TrackingURL, "/")+"/ws/v1"+resource+"?proxyapproved=true", &reply)
			if err != nil && step < 10 && rpc.Backoff(ctx, step) == nil {
				continue // it may be starting or ending
			} else if err != nil {
				return nil, fmt.Errorf("counters of %s from its master: %w", id.JobID(), err)
			}
		}
		var counters []Counter
		for _, g := range reply.Groups {
			for _, n := range g.Counters {
				counters = append(counters, Counter{g.Name, n.Name, n.Total, n.Map, n.Reduce})
			}
		}
		return counters, nil
	}
}
