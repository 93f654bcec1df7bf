package fakehadoop

import (
	"maps"
	"net"
	"slices"
	"strconv"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// Applications' states and outcomes, by their numbers on the wire.
const (
	StateAccepted, StateRunning, StateFinished, StateFailed, StateKilled = 4, 5, 6, 7, 8
	Succeeded, Failed, Killed                                            = 1, 2, 3
)

// AppID is the ID of a ResourceManager's one application.
const AppID = "application_1700000000000_0001"

// A ResourceManager knows one application. It starts no master, and grants
// nothing until the test says so. Its NodeManagers run nothing either: a test
// receives their launches from Started.
type ResourceManager struct {
	*Server
	Nodes   []*Server
	Started chan Start

	app           App
	news          *pb.AllocateReply
	lastContainer int64
}

// An App is what the ResourceManager has heard of its application.
type App struct {
	Submission *pb.Submission
	Report     *pb.AppReport
	Asks       map[Place]int
	Blacklist  map[string]bool
	Released   []int64
}

// A Place is where containers of a priority are wanted: a host, a rack or "*".
type Place struct {
	Priority int
	Name     string
}

// A Start is a container that a NodeManager was told to start.
type Start struct {
	Container int64
	Launch    *pb.LaunchContext
}

func appID() *pb.AppId { return &pb.AppId{Cluster: 1700000000000, Id: 1} }

func containerID(n int64) *pb.ContainerId {
	return &pb.ContainerId{Attempt: &pb.AttemptId{App: appID(), Id: 1}, Id: n}
}

// NewResourceManager starts a ResourceManager with nodes of 8 GB, which last as long as the test.
func NewResourceManager(t testing.TB, nodes int) *ResourceManager {
	m := &ResourceManager{
		Server:        newServer(t),
		Started:       make(chan Start, 1000),
		app:           App{Asks: map[Place]int{}, Blacklist: map[string]bool{}},
		news:          new(pb.AllocateReply),
		lastContainer: 1, // the master's
	}
	for range nodes {
		node := newServer(t)
		handle(node, "startContainers", m.start)
		m.Nodes = append(m.Nodes, node)
	}
	s, largest := m.Server, &pb.Resource{Memory: new(int64(8192)), Cores: new(int32(4))}
	handle(s, "getNewApplication", func(*pb.Empty) (proto.Message, error) {
		return &pb.NewAppReply{Id: appID(), Max: largest}, nil
	})
	handle(s, "getClusterNodes", func(*pb.Empty) (proto.Message, error) {
		const running = 2
		reply := new(pb.NodesReply)
		for i := range m.Nodes {
			reply.Reports = append(reply.Reports, &pb.NodeReport{Id: m.nodeID(i), Capability: largest, State: running})
		}
		return reply, nil
	})
	handle(s, "submitApplication", m.submit)
	handle(s, "getApplicationReport", func(*pb.AppRequest) (proto.Message, error) {
		if m.app.Report == nil {
			return nil, Exception("ApplicationNotFoundException", "Application doesn't exist in RM.")
		}
		return &pb.AppReportReply{Report: m.app.Report}, nil
	})
	handle(s, "forceKillApplication", func(r *pb.KillRequest) (proto.Message, error) {
		return m.end(StateKilled, Killed, r.GetDiagnostics()), nil
	})
	handle(s, "registerApplicationMaster", func(r *pb.RegisterRequest) (proto.Message, error) {
		if m.app.Report == nil {
			m.app.Report = &pb.AppReport{Id: appID(), User: User}
		}
		m.app.Report.State, m.app.Report.OriginalTrackingUrl = StateRunning, r.GetTrackingUrl()
		return &pb.RegisterReply{Max: largest, Queue: "placed"}, nil
	})
	handle(s, "allocate", m.allocate)
	handle(s, "finishApplicationMaster", func(r *pb.FinishRequest) (proto.Message, error) {
		return m.end(StateFinished, r.GetFinalStatus(), r.GetDiagnostics()), nil
	})
	return m
}

func (m *ResourceManager) nodeID(i int) *pb.NodeId {
	host, port, _ := net.SplitHostPort(m.Nodes[i].Addr)
	n, _ := strconv.ParseInt(port, 10, 32)
	return &pb.NodeId{Host: host, Port: int32(n)}
}

func (m *ResourceManager) submit(r *pb.SubmitRequest) (proto.Message, error) {
	s := r.GetSubmission()
	m.app.Submission = s
	m.app.Report = &pb.AppReport{
		Id: s.GetId(), User: User, Queue: s.GetQueue(), Name: s.GetName(), Type: s.GetType(), Tags: s.GetTags(),
		State: StateAccepted,
	}
	return nil, nil
}

func (m *ResourceManager) end(state, outcome int32, diagnostics string) proto.Message {
	if r := m.app.Report; r != nil {
		r.State, r.FinalStatus, r.Diagnostics = state, outcome, diagnostics
	}
	return &pb.DoneReply{Done: true}
}

func (m *ResourceManager) allocate(r *pb.AllocateRequest) (proto.Message, error) {
	for _, ask := range r.GetAsks() {
		m.app.Asks[Place{int(ask.GetPriority().GetValue()), ask.GetPlace()}] = int(ask.GetCount())
	}
	for _, id := range r.GetRelease() {
		m.app.Released = append(m.app.Released, id.GetId())
	}
	for _, host := range r.GetBlacklist().GetAdd() {
		m.app.Blacklist[host] = true
	}
	for _, host := range r.GetBlacklist().GetRemove() {
		delete(m.app.Blacklist, host)
	}
	reply := m.news
	reply.ResponseId = r.GetResponseId() + 1
	m.news = new(pb.AllocateReply)
	return reply, nil
}

// start finds the container's number in its token, as a NodeManager does.
func (m *ResourceManager) start(r *pb.StartRequest) (proto.Message, error) {
	for _, s := range r.GetStarts() {
		n, err := strconv.ParseInt(string(s.GetToken().GetIdentifier()), 10, 64)
		if err != nil {
			return nil, err
		}
		m.Started <- Start{n, s.GetLaunch()}
	}
	return nil, nil
}

// App returns what has been heard so far.
func (m *ResourceManager) App() App {
	m.mu.Lock()
	defer m.mu.Unlock()
	a := m.app
	return App{
		a.Submission, proto.CloneOf(a.Report), maps.Clone(a.Asks), maps.Clone(a.Blacklist), slices.Clone(a.Released),
	}
}

// End ends the application, as when its last master has died.
func (m *ResourceManager) End(state, outcome int32, diagnostics string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.end(state, outcome, diagnostics)
}

// Grant puts a container on a node into the next heartbeat, and returns its number.
func (m *ResourceManager) Grant(node, priority int) int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.lastContainer++
	m.news.Granted = append(m.news.Granted, &pb.Container{
		Id:       containerID(m.lastContainer),
		Node:     m.nodeID(node),
		Priority: &pb.Priority{Value: new(int32(priority))},
		Token:    &pb.Token{Identifier: strconv.AppendInt(nil, m.lastContainer, 10)},
	})
	m.news.NodeTokens = append(m.news.NodeTokens, &pb.AllocateReply_NodeToken{Node: m.nodeID(node), Token: new(pb.Token)})
	m.app.Asks[Place{priority, "*"}]--
	return m.lastContainer
}

// Complete puts a container's end into the next heartbeat.
func (m *ResourceManager) Complete(container int64, status int32, diagnostics string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.news.Completed = append(m.news.Completed,
		&pb.ContainerStatus{Id: containerID(container), ExitStatus: &status, Diagnostics: diagnostics})
}

// Preempt puts a notice that a container is wanted back into the next heartbeat.
func (m *ResourceManager) Preempt(container int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	victims := []*pb.AllocateReply_Preemption_Victim{{Id: containerID(container)}}
	m.news.Preemption = &pb.AllocateReply_Preemption{Strict: &pb.AllocateReply_Preemption_Strict{Victims: victims}}
}
