package hadoop

import (
	"slices"
	"strconv"
	"sync"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/java"
)

var siteConf = sync.OnceValues(conf.FromEnv)

// NewConf is new Configuration(): the site files in HADOOP_CONF_DIR, if it is set.
func NewConf() *conf.Config { return java.Must(siteConf()).Clone() }

// defaults are those of Hadoop's own that programs read.
var defaults = map[string]string{
	"fs.defaultFS": "file:///", "fs.default.name": "file:///", "mapreduce.framework.name": "local",
	"mapreduce.job.reduces": "1", "mapred.reduce.tasks": "1", "io.file.buffer.size": "4096",
}

// Get is Configuration.get: a property's value, or nil.
func Get(c *conf.Config, key string) *string {
	if v, ok := c.Lookup(key); ok {
		return &v
	}
	return java.Get(defaults, key)
}

// GetTrimmed is [Get] without the blanks around the value.
func GetTrimmed(c *conf.Config, key string) *string {
	v := Get(c, key)
	return java.Ptr(java.Trim(java.OrZero(v)), v != nil)
}

func number[T any](v T, err error) T {
	if err != nil {
		panic(java.NewException("NumberFormatException", err.Error()))
	}
	return v
}

// GetInt is Configuration.getInt.
func GetInt(c *conf.Config, key string, def int32) int32 {
	if n, err := strconv.Atoi(defaults[key]); err == nil {
		def = int32(n)
	}
	return int32(number(c.Int(key, int(def))))
}

// GetLong is Configuration.getLong.
func GetLong(c *conf.Config, key string, def int64) int64 { return number(c.Int64(key, def)) }

// GetDouble is Configuration.getDouble.
func GetDouble(c *conf.Config, key string, def float64) float64 { return number(c.Float(key, def)) }

// GetFloat is Configuration.getFloat.
func GetFloat(c *conf.Config, key string, def float32) float32 {
	if v, ok := c.Lookup(key); ok {
		return java.Must(java.ParseFloat(v))
	}
	return def
}

// GetStrings is Configuration.getStrings: the value's parts between commas, not
// trimmed, or def. With no parts it returns nil.
func GetStrings(c *conf.Config, key string, def ...string) []string {
	if v, ok := c.Lookup(key); ok {
		return slices.Collect(java.Tokens(v, ","))
	}
	return def
}

// GetTrimmedStrings is Configuration.getTrimmedStrings, which keeps empty parts
// unless they are last.
func GetTrimmedStrings(c *conf.Config, key string) []string {
	if v := java.Trim(c.Get(key, "")); v != "" {
		return java.Split(v, `\s*[,\n]\s*`)
	}
	return []string{}
}

// AddResource adds a local XML file to c, if there is one.
func AddResource(c *conf.Config, path string) {
	if _, _, path = fsys.Split(path); java.Stat(path) != nil {
		java.Check(c.AddFile(path))
	}
}

// Reducers returns the number of reducers.
func Reducers(c *conf.Config) int32 { return GetInt(c, "mapreduce.job.reduces", 1) }

const compressKey = "mapreduce.output.fileoutputformat.compress"

// SetOutputCodec turns on compression of the output, by the codec of a Java class.
func SetOutputCodec(c *conf.Config, class string) {
	c.Set(compressKey, "true")
	c.Set(compressKey+".codec", class)
}

// SetOutputCompressionType turns on compression of the output, and sets a
// SequenceFile's kind of it: NONE, RECORD or BLOCK.
func SetOutputCompressionType(c *conf.Config, kind string) {
	c.Set(compressKey, "true")
	c.Set(compressKey+".type", kind)
}

// GetMatching is Configuration.getValByRegex. It does not know Hadoop's own defaults.
func GetMatching(c *conf.Config, regex string) *java.Map[string, string] {
	pattern, found := java.Compile(regex), java.NewHashMap[string, string](java.HashCode, java.Same)
	for key := range c.All() {
		if pattern.Matcher(key).Find() {
			found.Put(key, c.Get(key, ""))
		}
	}
	return found
}

// GetInts is Configuration.getInts.
func GetInts(c *conf.Config, key string) []int32 {
	return java.Apply(GetTrimmedStrings(c, key), func(s string) int32 { return java.Must(java.ParseInt(s)) })
}
