package format

import (
	"fmt"
	"strings"

	"github.com/gomr-project/gomr/writable"
)

// simpleName drops the package from the name of one of Hadoop's formats.
func simpleName(class string) string {
	class = strings.TrimSpace(class)
	for _, pkg := range []string{"mapreduce.lib.input.", "mapreduce.lib.output.", "mapred.lib.", "mapred."} {
		if name, ok := strings.CutPrefix(class, "org.apache.hadoop."+pkg); ok {
			return name
		}
	}
	return class
}

// InputForClass returns the format that stands for one of Hadoop's, in either
// API. The class's package may be left out.
func InputForClass(class string) (Input[any, any], error) {
	switch simpleName(class) {
	case "TextInputFormat":
		return Untyped(Text{}), nil
	case "KeyValueTextInputFormat":
		return Untyped(KeyValueText{}), nil
	case "NLineInputFormat":
		return Untyped(NLine{}), nil
	case "FixedLengthInputFormat":
		return Untyped(FixedLength[[]byte]{}), nil
	case "CombineTextInputFormat":
		return Untyped(Combined[int64, string]{Input: Text{}}), nil
	case "SequenceFileInputFormat":
		return SequenceFile[any, any]{}, nil
	case "CombineSequenceFileInputFormat":
		return Combined[any, any]{Input: SequenceFile[any, any]{}}, nil
	case "SequenceFileAsTextInputFormat":
		return Convert(SequenceFile[any, any]{}, func(k, v any) (any, any, error) {
			return string(writable.AppendText(nil, k)), string(writable.AppendText(nil, v)), nil
		}), nil
	case "SequenceFileAsBinaryInputFormat":
		return Convert(SequenceFile[writable.Raw, writable.Raw]{}, func(k, v writable.Raw) (any, any, error) {
			return []byte(k), []byte(v), nil
		}), nil
	}
	return nil,
		fmt.Errorf("unknown input format %q: gomr has TextInputFormat, KeyValueTextInputFormat, NLineInputFormat, "+
			"FixedLengthInputFormat, "+
			"SequenceFileInputFormat, SequenceFileAsTextInputFormat, SequenceFileAsBinaryInputFormat, "+
			"CombineTextInputFormat and CombineSequenceFileInputFormat", class)
}

// OutputForClass is like [InputForClass]. A format that records the classes of
// its keys and values uses those given.
func OutputForClass(class, keyClass, valueClass string) (Output[any, any], error) {
	switch simpleName(class) {
	case "TextOutputFormat":
		return TextOutput[any, any]{}, nil
	case "SequenceFileOutputFormat":
		return SequenceFileOutput[any, any]{KeyClass: keyClass, ValueClass: valueClass}, nil
	case "MapFileOutputFormat":
		return MapFileOutput[any, any]{KeyClass: keyClass, ValueClass: valueClass}, nil
	case "NullOutputFormat":
		return Discard[any, any]{}, nil
	}
	return nil, fmt.Errorf("unknown output format %q: gomr has TextOutputFormat, SequenceFileOutputFormat, "+
		"MapFileOutputFormat and NullOutputFormat", class)
}
