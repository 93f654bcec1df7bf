package appmaster

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/worker"
	"github.com/gomr-project/gomr/internal/runner/appspec"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/yarn"
)

// What a master tells a worker's container. The secret is among its credentials,
// since a container's environment is copied to its logs.
const (
	masterEnv  = "GOMR_MASTER"
	serveEnv   = "GOMR_SERVE"
	portsEnv   = "GOMR_PORTS"
	workersEnv = "GOMR_WORKERS"
)

// workerConfig describes a worker in this process's container.
func workerConfig() worker.Config {
	wd, _ := os.Getwd()
	logs, hasStderr := staging.LogDir()
	stderr := ""
	if hasStderr {
		stderr = filepath.Join(logs, "stderr")
	}
	return worker.Config{
		ID: os.Getenv("CONTAINER_ID"), Node: net.JoinHostPort(os.Getenv("NM_HOST"), os.Getenv("NM_PORT")),
		Dirs: strings.Split(os.Getenv("LOCAL_DIRS"), ","), CacheDir: wd, LogDir: logs, Stderr: stderr,
		Heartbeat: time.Second, OwnProcess: true,
	}
}

// WorkerMain is the main function of a worker's container. It returns the exit code.
func WorkerMain(build attempt.Builder) int {
	if err := work(build); err != nil {
		fmt.Fprintln(os.Stderr, "gomr: worker:", err)
		return 1
	}
	return 0
}

func work(build attempt.Builder) error {
	credentials, err := yarn.Inherited(conf.New())
	if err != nil {
		return err
	}
	c := workerConfig()
	c.Master, c.Secret = os.Getenv(masterEnv), credentials.Secrets[staging.SecretAlias]
	c.Serve, c.Ports = os.Getenv(serveEnv) == "true", os.Getenv(portsEnv)
	if c.Sharers, err = strconv.Atoi(os.Getenv(workersEnv)); err != nil {
		return fmt.Errorf("%s: %w", workersEnv, err)
	}
	return worker.RunShared(context.Background(), c, build)
}

// shuffleAddr returns the address that a node's shuffle service gives in its
// description of itself, or "".
func shuffleAddr(host string, about []byte) string {
	if len(about) < 4 {
		return ""
	}
	return net.JoinHostPort(host, strconv.Itoa(int(binary.BigEndian.Uint32(about))))
}

// ownShuffleAddr returns the address of this node's shuffle service, or "".
func ownShuffleAddr() string {
	about, _ := base64.StdEncoding.DecodeString(os.Getenv("NM_AUX_SERVICE_" + appspec.ShuffleService))
	return shuffleAddr(os.Getenv("NM_HOST"), about)
}
