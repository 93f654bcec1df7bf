package yarn

import (
	"context"
	"fmt"
	"time"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
	"github.com/gomr-project/gomr/security"
)

// nodeMaxWait is short because a master does better to try another node.
const nodeMaxWait = 10 * time.Second

// setNodeToken stores a token that YARN sends once, and again only when its key rolls.
func (m *Master) setNodeToken(id NodeID, t *security.Token) error {
	m.nodesMu.Lock()
	defer m.nodesMu.Unlock()
	// A NodeManager checks a connection's token at each call, so a new token needs a new connection.
	if old := m.nodes[id]; old != nil {
		time.AfterFunc(time.Minute, func() { old.Close() })
	}
	client, err := rpc.New(m.conf, m.id, rpc.Service{
		Name: "NodeManager", Protocol: protocolBase + "ContainerManagementProtocolPB",
		Addrs: []string{id.String()}, Token: func() *security.Token { return t }, MaxWait: nodeMaxWait,
	})
	if err == nil {
		m.nodes[id] = client
	}
	return err
}

func (m *Master) node(id NodeID) (*rpc.Client, error) {
	m.nodesMu.Lock()
	defer m.nodesMu.Unlock()
	if n := m.nodes[id]; n != nil {
		return n, nil
	}
	return nil, fmt.Errorf("this master was granted no container on %v", id)
}

// Start starts a granted container, and returns what each of the node's
// auxiliary services says about itself. It does not wait for Launch's files:
// a failure to fetch them arrives as a Completion.
func (m *Master) Start(ctx context.Context, c Container, l *Launch) (serviceData map[string][]byte, err error) {
	launch, err := l.wire()
	if err != nil {
		return nil, err
	}
	node, err := m.node(c.Node)
	if err != nil {
		return nil, err
	}
	var reply pb.StartReply
	req := &pb.StartRequest{Starts: []*pb.StartRequest_Start{{Launch: launch, Token: c.token}}}
	if err := node.Call(ctx, "startContainers", req, &reply); err != nil {
		return nil, err
	}
	return reply.GetServiceData(), failure(reply.GetFailures())
}

// Stop ends a container's processes: SIGTERM, and a moment later SIGKILL.
func (m *Master) Stop(ctx context.Context, c Container) error {
	node, err := m.node(c.Node)
	if err != nil {
		return err
	}
	var reply pb.StopReply
	if err := node.Call(ctx, "stopContainers", &pb.StopRequest{Ids: []*pb.ContainerId{c.ID.wire()}}, &reply); err != nil {
		return err
	}
	return failure(reply.GetFailures())
}

func failure(failures []*pb.ContainerFailure) error {
	if len(failures) == 0 {
		return nil
	}
	e := failures[0].GetException()
	return rpc.NewRemoteError(e.GetClass(), e.GetMessage())
}
