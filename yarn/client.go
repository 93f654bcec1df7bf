package yarn

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/errkind"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
	"github.com/gomr-project/gomr/internal/hadoop/web"
	"github.com/gomr-project/gomr/security"
)

// A Client talks to the ResourceManager. It is safe for concurrent use.
type Client struct {
	conf *conf.Config
	id   *auth.Identity
	rm   *rpc.Client
	web  *web.Client
}

// NewClient returns a client for the cluster that c describes. It connects on first use.
func NewClient(c *conf.Config) (*Client, error) {
	id, err := auth.Current(c)
	if err != nil {
		return nil, err
	}
	addrs, err := addresses(c, "address", "8032")
	if err != nil {
		return nil, err
	}
	cl := &Client{conf: c, id: id, web: web.New(c, id)}
	cl.rm, err = dialRM(c, id, rpc.Service{
		Protocol: protocolBase + "ApplicationClientProtocolPB", Addrs: addrs, PrincipalKey: rmPrincipal, Token: cl.heldToken,
	})
	if err != nil {
		return nil, err
	}
	return cl, nil
}

func (c *Client) heldToken() *security.Token {
	if c.id.Token(auth.KindRM) == nil {
		return nil // and spare the DNS
	}
	var services []string
	for _, addr := range c.rm.Addrs {
		services = append(services, auth.Services(c.conf, addr)...)
	}
	return c.id.Token(auth.KindRM, services...)
}

// Close drops the client's connections.
func (c *Client) Close() error { return c.rm.Close() }

// User returns the short name of the user that the client acts as.
func (c *Client) User() string { return c.id.User }

// Addr returns the ResourceManagers' addresses, separated by commas.
func (c *Client) Addr() string { return strings.Join(c.rm.Addrs, ",") }

// NewApplication reserves an id, and returns the largest container that the cluster grants.
func (c *Client) NewApplication(ctx context.Context) (ApplicationID, Resource, error) {
	var reply pb.NewAppReply
	err := c.rm.Call(ctx, "getNewApplication", nil, &reply)
	return applicationID(reply.GetId()), resource(reply.GetMax()), err
}

// An Application is a master to run.
type Application struct {
	ID          ApplicationID // from NewApplication
	Name        string
	Type        string   // at most 20 characters; "YARN" if empty
	Queue       string   // "default" if empty
	Tags        []string // at most 10, of 100 ASCII characters each
	Priority    int      // larger wins; 0 is the queue's default
	MaxAttempts int      // 0, and the limit, is yarn.resourcemanager.am.max-attempts
	Label       string   // the node label of every container that names none
	MasterLabel string
	Resource    Resource // the master's
	Launch      Launch   // the master's
	// KeepTokens stops the ResourceManager from cancelling Launch's tokens at
	// the end. It is implied if one of them was given to this process.
	KeepTokens bool
}

// Submit hands over an application, and waits until the scheduler has accepted
// or refused it. Submitting the same id again does no harm.
func (c *Client) Submit(ctx context.Context, app *Application) error {
	launch, err := app.Launch.wire()
	if err != nil {
		return err
	}
	s := &pb.Submission{
		Id: app.ID.wire(), Name: app.Name, Type: app.Type, Queue: app.Queue, Tags: convert(app.Tags, strings.ToLower),
		Priority: &pb.Priority{Value: new(int32(app.Priority))}, MaxAttempts: int32(app.MaxAttempts), Label: app.Label,
		Resource: app.Resource.wire(), Master: launch,
		CancelTokens: new(!app.KeepTokens && !c.borrows(app.Launch.Credentials)),
	}
	if app.Priority == 0 {
		s.Priority = nil
	}
	if app.MasterLabel != "" {
		s.MasterRequests = []*pb.ResourceRequest{row{place: anywhere}.wire(demand{app.Resource, app.MasterLabel, 1})}
	}
	for step, known := 2, false; ; step++ {
		if !known {
			if err := c.rm.Call(ctx, "submitApplication", &pb.SubmitRequest{Submission: s}, nil); err != nil {
				return err
			}
		}
		r, err := c.Report(ctx, app.ID)
		// A ResourceManager that fails over before saving the application forgets it.
		switch known = !errors.Is(err, fs.ErrNotExist); {
		case known && err != nil:
			return err
		case r.State == StateFailed || r.State == StateKilled:
			return fmt.Errorf("%v was refused: %s", app.ID, strings.TrimSpace(r.Diagnostics))
		case r.State == StateAccepted || r.State == StateRunning || r.State == StateFinished:
			return nil
		}
		if err := rpc.Backoff(ctx, min(step, 8)); err != nil {
			return err
		}
	}
}

// borrows reports whether passed holds a token that this process was given, which others may still need.
func (c *Client) borrows(passed *security.Credentials) bool {
	for _, t := range cmp.Or(passed, new(security.Credentials)).Tokens {
		if held := c.id.Token(t.Kind, t.Service); held != nil && bytes.Equal(held.Identifier, t.Identifier) {
			return true
		}
	}
	return false
}

// Report describes an application.
func (c *Client) Report(ctx context.Context, id ApplicationID) (Report, error) {
	var reply pb.AppReportReply
	if err := c.rm.Call(ctx, "getApplicationReport", &pb.AppRequest{Id: id.wire()}, &reply); err != nil {
		return Report{}, err
	}
	return report(reply.GetReport()), nil
}

// A Filter selects the applications that match one value of each list that is not empty.
type Filter struct {
	Types, Users, Queues, Tags []string
	States                     []State
}

// Applications describes the applications that the ResourceManager remembers, oldest first.
func (c *Client) Applications(ctx context.Context, f Filter) ([]Report, error) {
	req := &pb.AppsRequest{Types: f.Types, Users: f.Users, Queues: f.Queues, Tags: convert(f.Tags, strings.ToLower)}
	for _, s := range f.States {
		n := numberOf(states, State(strings.ToUpper(string(s))))
		if n <= 0 {
			return nil, fmt.Errorf("%q is not one of the states %v", s, states[1:])
		}
		req.States = append(req.States, n)
	}
	var reply pb.AppsReply
	err := c.rm.Call(ctx, "getApplications", req, &reply)
	reports := convert(reply.GetReports(), report)
	slices.SortFunc(reports, func(a, b Report) int {
		return cmp.Or(cmp.Compare(a.ID.Cluster, b.ID.Cluster), cmp.Compare(a.ID.ID, b.ID.ID))
	})
	return reports, err
}

// Kill ends an application, and waits until the ResourceManager has recorded that.
// The reason joins its diagnostics. Killing one that has ended is no error.
func (c *Client) Kill(ctx context.Context, id ApplicationID, reason string) error {
	return untilDone(ctx, c.rm, "forceKillApplication", &pb.KillRequest{Id: id.wire(), Diagnostics: reason})
}

// Nodes describes the NodeManagers that are running.
func (c *Client) Nodes(ctx context.Context) ([]Node, error) {
	var reply pb.NodesReply
	err := c.rm.Call(ctx, "getClusterNodes", &pb.NodesRequest{States: []int32{numberOf(nodeStates, "RUNNING")}}, &reply)
	nodes := convert(reply.GetReports(), node)
	slices.SortFunc(nodes, func(a, b Node) int { return cmp.Compare(a.ID.String(), b.ID.String()) })
	return nodes, err
}

// Queue describes a queue and those beneath it. The top one is "root".
func (c *Client) Queue(ctx context.Context, name string) (Queue, error) {
	var reply pb.QueueReply
	if err := c.rm.Call(ctx, "getQueueInfo", &pb.QueueRequest{Name: name, Children: true, Recursive: true},
		&reply); err != nil {
		return Queue{}, err
	}
	if reply.GetQueue() == nil {
		return Queue{}, errkind.Errorf(fs.ErrNotExist, "the queue %q does not exist", name)
	}
	return queue(reply.GetQueue()), nil
}

// Attempts describes an application's masters, first to last.
func (c *Client) Attempts(ctx context.Context, id ApplicationID) ([]Attempt, error) {
	var reply pb.AttemptsReply
	err := c.rm.Call(ctx, "getApplicationAttempts", &pb.AppRequest{Id: id.wire()}, &reply)
	attempts := convert(reply.GetReports(), attempt)
	slices.SortFunc(attempts, func(a, b Attempt) int { return cmp.Compare(a.ID.ID, b.ID.ID) })
	return attempts, err
}

// Containers describes an attempt's running containers, oldest first.
func (c *Client) Containers(ctx context.Context, id AttemptID) ([]Container, error) {
	var reply pb.ContainersReply
	err := c.rm.Call(ctx, "getContainers", &pb.ContainersRequest{Attempt: id.wire()}, &reply)
	containers := convert(reply.GetReports(), func(m *pb.ContainerReport) Container {
		addr := m.GetNodeHttp()
		if _, rest, ok := strings.Cut(addr, "://"); ok {
			addr = rest
		}
		return Container{
			ID:       containerID(m.GetId()),
			Node:     nodeID(m.GetNode()),
			HTTPAddr: addr,
			Resource: resource(m.GetResource()),
		}
	})
	slices.SortFunc(containers, func(a, b Container) int { return cmp.Compare(a.ID.ID, b.ID.ID) })
	return containers, err
}

// Renewer returns the name to give as the renewer of an application's tokens,
// so that the ResourceManager keeps them alive.
func (c *Client) Renewer() string {
	host, _, _ := net.SplitHostPort(c.rm.Addrs[0])
	return auth.ServerPrincipal(strings.TrimSpace(c.conf.Get(rmPrincipal, "")), host)
}

// DelegationTokens returns what a container needs to use a Client of its own:
// nothing without Kerberos, else a token for the ResourceManager. A client that
// itself runs on a token returns that one.
func (c *Client) DelegationTokens(ctx context.Context, renewer string) ([]security.Token, error) {
	if !c.id.Secure {
		return nil, nil
	}
	if t := c.heldToken(); t != nil {
		return []security.Token{*t}, nil
	}
	services := convert(c.rm.Addrs, func(addr string) string { return auth.Services(c.conf, addr)[0] })
	return fetchToken(ctx, c.rm, renewer, strings.Join(services, ","))
}

// fetchToken gets a new token, whose service is for the client to fill in.
func fetchToken(ctx context.Context, server *rpc.Client, renewer, service string) ([]security.Token, error) {
	var reply pb.TokenReply
	if err := server.Call(ctx, "getDelegationToken", &pb.TokenRequest{Renewer: &renewer},
		&reply); err != nil || reply.GetToken() == nil {
		return nil, err
	}
	t := auth.TokenOf(reply.GetToken())
	t.Service = service
	return []security.Token{*t}, nil
}
