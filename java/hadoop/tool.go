package hadoop

import (
	"slices"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/java"
)

// Configurable is org.apache.hadoop.conf.Configurable.
type Configurable interface {
	SetConf(*conf.Config)
	GetConf() *conf.Config
}

// Configured is a [Configurable] to embed.
type Configured struct{ Conf *conf.Config }

// SetConf sets c.Conf.
func (c *Configured) SetConf(settings *conf.Config) { c.Conf = settings }

// GetConf returns c.Conf.
func (c *Configured) GetConf() *conf.Config { return c.Conf }

// A Tool is a driver that takes Hadoop's generic options.
type Tool interface {
	Configurable
	Run(args []string) int32
}

// RunTool is ToolRunner.run. If c is nil, it uses the tool's configuration or a new one.
func RunTool(c *conf.Config, tool Tool, args []string) int32 {
	if c == nil {
		c = tool.GetConf()
	}
	if c == nil {
		c = NewConf()
	}
	args = ParseOptions(c, args).Args
	tool.SetConf(c)
	return tool.Run(args)
}

// Options is what GenericOptionsParser finds.
type Options struct {
	Conf *conf.Config
	Args []string // those that are left
}

// ParseOptions applies the generic options in args to c.
func ParseOptions(c *conf.Config, args []string) *Options {
	return &Options{c, slices.Clone(java.Must(c.ParseArgs(args)))}
}

// GenericUsage describes the generic options.
const GenericUsage = `Generic options, before all others:
  -D key=value            set a property
  -conf file              read properties from a file
  -fs uri                 the default file system
  -jt local|host:port     where the job runs
  -files a,b              files for each task's working folder
  -archives a,b           archives to unpack there
`
