package launcher

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/security"
)

// log4j prints a driver's progress and counters as "hadoop jar" does.
const log4j = `log4j.rootLogger=INFO,console
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.target=System.err
log4j.appender.console.layout=org.apache.log4j.PatternLayout
log4j.appender.console.layout.ConversionPattern=%d{ISO8601} %p %c{2}: %m%n
`

// The class paths that Hadoop uses if the settings name none.
const (
	yarnPath = "$HADOOP_CONF_DIR,$HADOOP_COMMON_HOME/share/hadoop/common/*," +
		"$HADOOP_COMMON_HOME/share/hadoop/common/lib/*," +
		"$HADOOP_HDFS_HOME/share/hadoop/hdfs/*,$HADOOP_HDFS_HOME/share/hadoop/hdfs/lib/*," +
		"$HADOOP_YARN_HOME/share/hadoop/yarn/*,$HADOOP_YARN_HOME/share/hadoop/yarn/lib/*"
	mapReducePath = "$HADOOP_MAPRED_HOME/share/hadoop/mapreduce/*,$HADOOP_MAPRED_HOME/share/hadoop/mapreduce/lib/*"
)

// javaCommand returns what "hadoop jar" would run on this node.
func (s *Spec) javaCommand(confDir string) []string {
	wd := filepath.Dir(confDir)
	// NodeManagers do not pass this one on by default, and it is usually the same.
	os.Setenv("HADOOP_MAPRED_HOME", cmp.Or(os.Getenv("HADOOP_MAPRED_HOME"), os.Getenv("HADOOP_YARN_HOME")))
	lists := []string{
		settings.MapReduceClasspath.Or(mapReducePath).Get(s.Conf),
		settings.YARNClasspath.Or(yarnPath).Get(s.Conf),
	}
	path := []string{confDir}
	for entry := range strings.FieldsFuncSeq(strings.Join(lists, ","), func(r rune) bool { return r == ',' || r == ':' }) {
		path = append(path,
			os.ExpandEnv(strings.NewReplacer("{{", "${", "}}", "}", "<CPS>", ":").Replace(strings.TrimSpace(entry))))
	}
	path = append(path, filepath.Join(wd, "gomr-libjars", "*"))
	java := "java"
	if home := os.Getenv("JAVA_HOME"); home != "" {
		java = filepath.Join(home, "bin", "java")
	}
	// A small reserve for classes keeps the JVM within YARN's virtual-memory check.
	args := []string{
		java,
		fmt.Sprintf("-Xmx%dm", s.MemoryMB/2),
		"-XX:CompressedClassSpaceSize=256m",
		"-Djava.net.preferIPv4Stack=true",
		"-Djava.io.tmpdir=" + filepath.Join(wd, "tmp"),
	}
	args = append(args, strings.Fields(settings.LauncherJavaOptions.Get(s.Conf))...)
	return append(append(args, "-cp", strings.Join(path, ":"), "org.apache.hadoop.util.RunJar", JarLink), s.Args...)
}

var kmsURI = regexp.MustCompile(`^kms://\w+@([^;:/]+)[^:/]*:(\d+)`)

// aliasKMS files each KMS token under its first server's address. Java looks for
// it there before it submits a job, and would otherwise ask for a new one.
func aliasKMS(c *conf.Config, credentials *security.Credentials) {
	for alias, token := range credentials.Tokens {
		if m := kmsURI.FindStringSubmatch(alias); m != nil {
			delete(credentials.Tokens, alias)
			credentials.Tokens[auth.Services(c, m[1]+":"+m[2])[0]] = token
		}
	}
}
