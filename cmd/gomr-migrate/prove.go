package main

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/migrate"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/prove"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
)

// prove runs the Java and the port where the site's settings say that jobs run. It keeps their outputs and logs unless
// they agree.
func (o options) prove(ctx context.Context, stdout io.Writer, main migrate.Main) error {
	p, err := o.newProof(ctx, main)
	if err != nil {
		return err
	}
	p.Report = stdout
	p.Logs, err = os.MkdirTemp("", "gomr-proof-")
	if err != nil {
		return err
	}
	verdict, err := p.Run(ctx)
	if err != nil {
		return err
	}
	if verdict == prove.Same {
		remove := exec.CommandContext(ctx, p.Gomr, "fs", "-rm", "-r", "-skipTrash", p.Scratch)
		return errors.Join(remove.Run(), os.RemoveAll(p.Logs))
	}
	fmt.Fprintf(stdout, "The outputs are in %s, and the logs in %s.\n", p.Scratch, p.Logs)
	if verdict == prove.OrderOnly {
		return orderOnly
	}
	return differs
}

func (o options) newProof(ctx context.Context, main migrate.Main) (*prove.Proof, error) {
	c, err := conf.FromEnv()
	if err != nil {
		return nil, err
	}
	p := &prove.Proof{
		Jar: o.jar, Class: main.Class, Port: o.out, Args: o.jobArgs, ClassPath: o.classPath, LauncherQueue: o.launcherQueue,
		Cluster: settings.Framework.Get(c) == "yarn", Scratch: "gomr-proof-" + strings.ToLower(rand.Text()[:8]),
	}
	named, err := namesMainClass(o.jar)
	if err != nil {
		return nil, err
	}
	if named { // Hadoop would take the class for the job's first argument
		p.Class = ""
	}
	p.Gomr, err = findGomr()
	if err != nil || p.Cluster || p.ClassPath != "" {
		return p, err
	}
	out, err := exec.CommandContext(ctx, "hadoop", "classpath").Output()
	if err != nil {
		return nil, errors.New("a proof needs a cluster, or a JDK and Hadoop's jars: " +
			"set HADOOP_CONF_DIR, or give --classpath 'FOLDER/*'")
	}
	p.ClassPath = strings.TrimSpace(string(out))
	return p, nil
}

// namesMainClass reports whether a jar's manifest names the class to run.
func namesMainClass(jar string) (bool, error) {
	archive, err := zip.OpenReader(jar)
	if err != nil {
		return false, fmt.Errorf("read the jar %s: %w", jar, err)
	}
	defer archive.Close()
	manifest, _ := fs.ReadFile(archive, "META-INF/MANIFEST.MF") // it need not have one
	return bytes.Contains(manifest, []byte("\nMain-Class:")), nil
}

// findGomr looks for gomr beside this program, and then on the PATH.
func findGomr() (string, error) {
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), "gomr")); err == nil {
			return path, nil
		}
	}
	return exec.LookPath("gomr")
}
