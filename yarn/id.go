package yarn

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// An ApplicationID names an application.
type ApplicationID struct {
	Cluster int64 // when the ResourceManager started, in milliseconds
	ID      int32
}

// An AttemptID names one of an application's masters. The first is 1.
type AttemptID struct {
	Application ApplicationID
	ID          int32
}

// A ContainerID names a container.
type ContainerID struct {
	Attempt AttemptID
	ID      int64 // above the low 40 bits: how often the ResourceManager has restarted
}

const epochShift = 40

func (id ApplicationID) String() string { return fmt.Sprintf("application_%d_%04d", id.Cluster, id.ID) }

// JobID returns the name that MapReduce gives the application.
func (id ApplicationID) JobID() string { return fmt.Sprintf("job_%d_%04d", id.Cluster, id.ID) }

func (id AttemptID) String() string {
	return fmt.Sprintf("appattempt_%d_%04d_%06d", id.Application.Cluster, id.Application.ID, id.ID)
}

func (id ContainerID) String() string {
	var epoch string
	if e := id.ID >> epochShift; e > 0 {
		epoch = fmt.Sprintf("e%02d_", e)
	}
	app := id.Attempt.Application
	return fmt.Sprintf("container_%s%d_%04d_%02d_%06d", epoch, app.Cluster, app.ID, id.Attempt.ID, id.ID&(1<<epochShift-1))
}

var (
	applicationPattern = regexp.MustCompile(`^(?:application|job)_(\d{1,18})_(\d{1,9})$`)
	containerPattern   = regexp.MustCompile(`^container_(?:e(\d{1,6})_)?(\d{1,18})_(\d{1,9})_(\d{1,9})_(\d{1,12})$`)
)

// number parses digits that a pattern has matched. No digits are 0.
func number(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64)
	return n
}

// ParseApplicationID reads "application_1700000000000_0007", or the same with "job".
func ParseApplicationID(s string) (ApplicationID, error) {
	m := applicationPattern.FindStringSubmatch(strings.TrimSpace(s))
	if m == nil {
		return ApplicationID{}, fmt.Errorf("%q is not an id like application_1700000000000_0007 or job_1700000000000_0007", s)
	}
	return ApplicationID{number(m[1]), int32(number(m[2]))}, nil
}

// ParseContainerID reads an id such as a container finds in $CONTAINER_ID.
func ParseContainerID(s string) (ContainerID, error) {
	m := containerPattern.FindStringSubmatch(strings.TrimSpace(s))
	if m == nil {
		return ContainerID{}, fmt.Errorf("%q is not an id like container_1700000000000_0007_01_000002", s)
	}
	attempt := AttemptID{ApplicationID{number(m[2]), int32(number(m[3]))}, int32(number(m[4]))}
	return ContainerID{attempt, number(m[1])<<epochShift | number(m[5])}, nil
}

func (id ApplicationID) wire() *pb.AppId { return &pb.AppId{Cluster: id.Cluster, Id: id.ID} }
func (id AttemptID) wire() *pb.AttemptId { return &pb.AttemptId{App: id.Application.wire(), Id: id.ID} }

func (id ContainerID) wire() *pb.ContainerId {
	return &pb.ContainerId{Attempt: id.Attempt.wire(), Id: id.ID}
}

func applicationID(m *pb.AppId) ApplicationID { return ApplicationID{m.GetCluster(), m.GetId()} }
func attemptID(m *pb.AttemptId) AttemptID     { return AttemptID{applicationID(m.GetApp()), m.GetId()} }

func containerID(m *pb.ContainerId) ContainerID {
	return ContainerID{attemptID(m.GetAttempt()), m.GetId()}
}
