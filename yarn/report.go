package yarn

import (
	"net"
	"slices"
	"strconv"
	"time"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// A State is a stage of an application's life.
type State string

// The states, in the order that an application passes through them.
const (
	StateNew       State = "NEW"
	StateNewSaving State = "NEW_SAVING"
	StateSubmitted State = "SUBMITTED"
	StateAccepted  State = "ACCEPTED"
	StateRunning   State = "RUNNING"
	StateFinished  State = "FINISHED" // the master unregistered, with any Outcome
	StateFailed    State = "FAILED"
	StateKilled    State = "KILLED"
)

// Done reports whether the application has ended.
func (s State) Done() bool { return s == StateFinished || s == StateFailed || s == StateKilled }

// An Outcome is how an application ended: YARN's "final status".
type Outcome string

// The outcomes.
const (
	Undefined Outcome = "UNDEFINED"
	Succeeded Outcome = "SUCCEEDED"
	Failed    Outcome = "FAILED"
	Killed    Outcome = "KILLED"
)

// Each name's index is its number on the wire.
var (
	states = []State{
		"", StateNew, StateNewSaving, StateSubmitted, StateAccepted, StateRunning, StateFinished, StateFailed, StateKilled,
	}
	outcomes   = []Outcome{Undefined, Succeeded, Failed, Killed, "ENDED"}
	nodeStates = []string{
		"", "NEW", "RUNNING", "UNHEALTHY", "DECOMMISSIONED", "LOST", "REBOOTED", "DECOMMISSIONING", "SHUTDOWN",
	}
	aggregations = []string{
		"", "DISABLED", "NOT_START", "RUNNING", "SUCCEEDED", "FAILED", "TIME_OUT", "RUNNING_WITH_FAILURE",
	}
	queueStates = []string{"", "STOPPED", "RUNNING", "DRAINING"}
)

func nameOf[S ~string](names []S, n int32) S {
	if n < 0 || int(n) >= len(names) {
		return S(strconv.Itoa(int(n)))
	}
	return names[n]
}

func numberOf[S ~string](names []S, name S) int32 { return int32(slices.Index(names, name)) }

func convert[A, B any](from []A, f func(A) B) []B {
	var to []B
	for _, a := range from {
		to = append(to, f(a))
	}
	return to
}

func timeOf(millis int64) time.Time {
	if millis <= 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis)
}

func diagnostics(s string) string {
	if s == "N/A" {
		return ""
	}
	return s
}

// A Resource is an amount of memory and cores.
type Resource struct {
	MemoryMB int
	Cores    int
}

func resource(m *pb.Resource) Resource { return Resource{int(m.GetMemory()), int(m.GetCores())} }

func (r Resource) wire() *pb.Resource {
	return &pb.Resource{Memory: new(int64(r.MemoryMB)), Cores: new(int32(max(r.Cores, 1)))}
}

// A Report describes an application.
type Report struct {
	ID                      ApplicationID
	Attempt                 AttemptID // the latest
	Name, Type, User, Queue string
	Tags                    []string // in lower case
	Priority                int
	State                   State
	Outcome                 Outcome
	Progress                float64   // 0 to 1
	Diagnostics             string    // YARN may put words of its own before the master's
	Started, Finished       time.Time // zero until then

	// Host, Port and MasterURL are what the master registered, or MasterURL what
	// it finished with. TrackingURL reaches MasterURL through YARN's web proxy.
	Host                   string
	Port                   int
	MasterURL, TrackingURL string

	Containers                   int // in use now
	Used                         Resource
	MemoryMBSeconds, CoreSeconds int64
	LogAggregation               string // DISABLED, NOT_START, RUNNING, SUCCEEDED, FAILED, ...
}

func report(m *pb.AppReport) Report {
	return Report{
		ID: applicationID(m.GetId()), Attempt: attemptID(m.GetAttempt()),
		Name: m.GetName(), Type: m.GetType(), User: m.GetUser(), Queue: m.GetQueue(),
		Tags: m.GetTags(), Priority: int(m.GetPriority().GetValue()),
		State: nameOf(states, m.GetState()), Outcome: nameOf(outcomes, m.GetFinalStatus()),
		Progress: float64(m.GetProgress()), Diagnostics: diagnostics(m.GetDiagnostics()),
		Started: timeOf(m.GetStarted()), Finished: timeOf(m.GetFinished()),
		Host: m.GetHost(), Port: int(m.GetPort()), MasterURL: m.GetOriginalTrackingUrl(), TrackingURL: m.GetTrackingUrl(),
		Containers: max(int(m.GetUsage().GetContainers()), 0), Used: resource(m.GetUsage().GetUsed()),
		MemoryMBSeconds: m.GetUsage().GetMemorySeconds(), CoreSeconds: m.GetUsage().GetCoreSeconds(),
		LogAggregation: nameOf(aggregations, m.GetLogAggregation()),
	}
}

// An Attempt describes one of an application's masters.
type Attempt struct {
	ID          AttemptID
	Master      ContainerID // zero if it never got a container
	Diagnostics string
}

func attempt(m *pb.AttemptReport) Attempt {
	return Attempt{attemptID(m.GetId()), containerID(m.GetMaster()), diagnostics(m.GetDiagnostics())}
}

// A NodeID names a NodeManager by its RPC address.
type NodeID struct {
	Host string
	Port int
}

func (n NodeID) String() string { return net.JoinHostPort(n.Host, strconv.Itoa(n.Port)) }

func nodeID(m *pb.NodeId) NodeID { return NodeID{m.GetHost(), int(m.GetPort())} }

// A Node describes a NodeManager.
type Node struct {
	ID             NodeID
	HTTPAddr       string
	Rack           string
	Labels         []string
	State          string // RUNNING, UNHEALTHY, LOST, DECOMMISSIONING, ...
	Health         string // why it is unhealthy
	Used, Capacity Resource
	Containers     int
}

// Usable reports whether the node still serves its containers and their output.
func (n Node) Usable() bool {
	return n.State == "RUNNING" || n.State == "NEW" || n.State == "DECOMMISSIONING"
}

func node(m *pb.NodeReport) Node {
	return Node{
		ID: nodeID(m.GetId()), HTTPAddr: m.GetHttp(), Rack: m.GetRack(), Labels: m.GetLabels(),
		State: nameOf(nodeStates, m.GetState()), Health: m.GetHealth(),
		Used: resource(m.GetUsed()), Capacity: resource(m.GetCapability()), Containers: int(m.GetContainers()),
	}
}

// A Queue describes one of the scheduler's queues.
type Queue struct {
	Name                  string
	State                 string  // RUNNING, STOPPED or DRAINING
	Capacity, MaxCapacity float64 // as shares of its parent's
	Used                  float64 // as a share of Capacity
	Children              []Queue // none in a queue that takes applications
}

func queue(m *pb.QueueInfo) Queue {
	return Queue{
		Name: m.GetName(), State: nameOf(queueStates, m.GetState()),
		Capacity: float64(m.GetCapacity()), MaxCapacity: float64(m.GetMaxCapacity()), Used: float64(m.GetCurrentCapacity()),
		Children: convert(m.GetChildren(), queue),
	}
}

// A Container is a share of a node.
type Container struct {
	ID       ContainerID
	Node     NodeID
	HTTPAddr string   // the node's
	Resource Resource // as granted, which may be more than was asked
	Priority int      // of the Ask that it answers

	token *pb.Token
}

// A Completion reports a container's end.
type Completion struct {
	ID          ContainerID
	ExitStatus  int // the process's exit code, or one of the Exit constants
	Diagnostics string
}

// The exit statuses that YARN gives a container that did not end by itself.
const (
	ExitUnknown         = -1000
	ExitAborted         = -100 // released, or its node was lost
	ExitDisksFailed     = -101
	ExitPreempted       = -102
	ExitVirtualMemory   = -103
	ExitPhysicalMemory  = -104
	ExitStoppedByMaster = -105
	ExitStoppedByRM     = -106
	ExitDisplaced       = -108 // its node needed the room for another container
)

// Blameless reports whether the container ended through no fault of its own.
func (c Completion) Blameless() bool {
	return slices.Contains([]int{
		ExitAborted, ExitDisksFailed, ExitPreempted, ExitStoppedByRM, ExitDisplaced,
	}, c.ExitStatus)
}

func completion(m *pb.ContainerStatus) Completion {
	c := Completion{containerID(m.GetId()), ExitUnknown, diagnostics(m.GetDiagnostics())}
	if m.ExitStatus != nil {
		c.ExitStatus = int(m.GetExitStatus())
	}
	return c
}
