package yarn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
	"github.com/gomr-project/gomr/security"
)

// ErrReplaced is matched by the errors of a master that the ResourceManager has
// given up on. It must exit without touching what its successor may be using.
var ErrReplaced = errors.New("the ResourceManager has ended this attempt")

// A Master is an ApplicationMaster's link to YARN. It is safe for concurrent use.
//
// It follows the rolls of its own token and the nodes', and when the
// ResourceManager restarts it registers again and repeats what it had asked.
type Master struct {
	conf      *conf.Config
	id        *auth.Identity
	container ContainerID
	rm        *rpc.Client
	token     atomic.Pointer[security.Token]

	nodesMu sync.Mutex
	nodes   map[NodeID]*rpc.Client

	mu           sync.Mutex // held across a call to the ResourceManager
	registration Registration
	queue        string
	responseID   int32
	ledger       ledger
}

// NewMaster returns the Master of the container that this process runs in.
func NewMaster(c *conf.Config) (*Master, error) {
	container, err := ParseContainerID(os.Getenv("CONTAINER_ID"))
	if err != nil {
		return nil, fmt.Errorf("a master must be started by YARN: CONTAINER_ID: %w", err)
	}
	id, err := auth.Current(c)
	if err != nil {
		return nil, err
	}
	m := &Master{conf: c, id: id, container: container, nodes: map[NodeID]*rpc.Client{}}
	m.token.Store(id.Token(auth.KindMaster))
	if m.token.Load() == nil {
		return nil, fmt.Errorf("%v is not a master's container: it has no %s", container, auth.KindMaster)
	}
	addrs, err := addresses(c, "scheduler.address", "8030")
	if err != nil {
		return nil, err
	}
	m.rm, err = dialRM(c, id, rpc.Service{
		Protocol: protocolBase + "ApplicationMasterProtocolPB",
		Addrs:    addrs,
		Token:    m.token.Load,
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Container returns the id of the master's own container.
func (m *Master) Container() ContainerID { return m.container }

// Close drops the master's connections. It does not finish the application.
func (m *Master) Close() error {
	m.nodesMu.Lock()
	defer m.nodesMu.Unlock()
	for _, n := range m.nodes {
		n.Close()
	}
	return m.rm.Close()
}

// A Registration says where a master is.
type Registration struct {
	Host        string // "N/A" if empty, which Hadoop's tools take as having no RPC service
	Port        int
	TrackingURL string
	// Racks gives the rack of each host that an Ask may name, as Client.Nodes
	// reports it. Other hosts are taken to be on /default-rack.
	Racks map[string]string
}

// Register must precede Allocate and Finish. It returns the largest container that the queue grants.
func (m *Master) Register(ctx context.Context, r Registration) (Resource, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.registration = r
	return m.register(ctx)
}

func (m *Master) register(ctx context.Context) (Resource, error) {
	r := m.registration
	req := &pb.RegisterRequest{
		Host:        new(cmp.Or(r.Host, "N/A")),
		Port:        new(int32(cmp.Or(r.Port, -1))),
		TrackingUrl: &r.TrackingURL,
	}
	var reply pb.RegisterReply
	err := m.rm.Call(ctx, "registerApplicationMaster", req, &reply)
	if rpc.Threw(err, "InvalidApplicationMasterRequestException") && strings.Contains(err.Error(), "already registered") {
		// The reply to an earlier try was lost, and with it the limit.
		mb, err := settings.MaxContainerMB.Read(m.conf)
		cores, coresErr := settings.MaxContainerCores.Read(m.conf)
		m.responseID = 0
		return Resource{mb, cores}, errors.Join(err, coresErr)
	}
	if err == nil {
		m.responseID, m.queue = 0, reply.GetQueue()
	}
	return resource(reply.GetMax()), replaced(err)
}

// Queue returns the queue that the scheduler has placed the application in, which
// may not be the one that it asked for. It is empty if Register did not hear.
func (m *Master) Queue() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.queue
}

func replaced(err error) error {
	if rpc.Threw(err, "ApplicationAttemptNotFoundException") ||
		rpc.Threw(err, "InvalidToken") && strings.Contains(err.Error(), "not found") {
		return fmt.Errorf("%w: %w", ErrReplaced, err)
	}
	return err
}

func notRegistered(err error) bool { return rpc.Threw(err, "ApplicationMasterNotRegisteredException") }

// A Request is a master's heartbeat.
type Request struct {
	// Asks and Blacklist are the whole of what the master wants now, not
	// changes: Asks counts the containers that it has yet to be granted.
	Asks      []Ask
	Blacklist []string      // hosts to grant nothing on
	Release   []ContainerID // to give back, started or not; name each once
	Progress  float64       // 0 to 1
}

// A Response is the news since the last one.
type Response struct {
	// Granted may be more than was asked for, since asks and grants cross.
	// Start or release each within ten minutes.
	Granted []Container
	// Completed may repeat itself after the ResourceManager restarts.
	Completed    []Completion
	ChangedNodes []Node        // those that became usable or unusable
	Preempt      []ContainerID // soon to be taken away
	Headroom     Resource      // how much more the queue could grant now
	Nodes        int           // in the cluster
}

// Allocate tells the ResourceManager what the master wants, and returns at once.
// Call it about every second, and more often while waiting for a grant.
func (m *Master) Allocate(ctx context.Context, r Request) (Response, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.ledger.want(r, m.registration.Racks); err != nil {
		return Response{}, err
	}
	for {
		req := m.ledger.changes()
		req.ResponseId, req.Progress = new(m.responseID), new(float32(min(max(r.Progress, 0), 1)))
		var reply pb.AllocateReply
		err := m.rm.Call(ctx, "allocate", req, &reply)
		if err == nil {
			return m.accept(&reply)
		}
		m.ledger.doubt()
		if !notRegistered(err) {
			return Response{}, replaced(err)
		}
		if _, err := m.register(ctx); err != nil {
			return Response{}, err
		}
	}
}

func (m *Master) accept(reply *pb.AllocateReply) (Response, error) {
	m.responseID = reply.GetResponseId()
	if t := auth.TokenOf(reply.GetMasterToken()); t != nil {
		m.token.Store(t)
	}
	resp := Response{
		Completed:    convert(reply.GetCompleted(), completion),
		ChangedNodes: convert(reply.GetUpdatedNodes(), node),
		Headroom:     resource(reply.GetHeadroom()),
		Nodes:        int(reply.GetNodes()),
	}
	for _, c := range reply.GetGranted() {
		resp.Granted = append(resp.Granted, Container{
			ID: containerID(c.GetId()), Node: nodeID(c.GetNode()), HTTPAddr: c.GetNodeHttp(),
			Resource: resource(c.GetResource()), Priority: int(c.GetPriority().GetValue()), token: c.GetToken(),
		})
	}
	p := reply.GetPreemption()
	for _, v := range slices.Concat(p.GetStrict().GetVictims(), p.GetNegotiable().GetVictims()) {
		resp.Preempt = append(resp.Preempt, containerID(v.GetId()))
	}
	m.ledger.settle(resp)
	for _, t := range reply.GetNodeTokens() {
		if err := m.setNodeToken(nodeID(t.GetNode()), auth.TokenOf(t.GetToken())); err != nil {
			return resp, err
		}
	}
	return resp, nil
}

// Finish ends the application, and waits until the ResourceManager has recorded
// that. A master that exits without it has failed, and may be started again.
func (m *Master) Finish(ctx context.Context, outcome Outcome, diagnostics, trackingURL string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	req := &pb.FinishRequest{
		FinalStatus: numberOf(outcomes, outcome),
		Diagnostics: strings.ToValidUTF8(diagnostics, "\ufffd"),
		TrackingUrl: trackingURL,
	}
	if req.FinalStatus <= 0 {
		return fmt.Errorf("an application cannot finish as %q", outcome)
	}
	for {
		err := untilDone(ctx, m.rm, "finishApplicationMaster", req)
		if !notRegistered(err) {
			return replaced(err)
		}
		if _, err := m.register(ctx); err != nil {
			return err
		}
	}
}

// untilDone repeats a call until the ResourceManager has saved its effect.
func untilDone(ctx context.Context, rm *rpc.Client, method string, req proto.Message) error {
	for step := 2; ; step++ {
		var reply pb.DoneReply
		if err := rm.Call(ctx, method, req, &reply); err != nil || reply.GetDone() {
			return err
		}
		if err := rpc.Backoff(ctx, min(step, 8)); err != nil {
			return err
		}
	}
}
