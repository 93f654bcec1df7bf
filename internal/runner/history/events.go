package history

import (
	"reflect"
	"strings"
)

// The events of a .jhist file, cut to the fields that have no default. Each
// type's and field's name is that of Hadoop's Avro record, capitalized.
type (
	aMStarted struct {
		ApplicationAttemptID string `json:"applicationAttemptId"`
		StartTime            int64  `json:"startTime"`
		ContainerID          string `json:"containerId"`
		Host                 string `json:"nodeManagerHost"`
		Port                 int    `json:"nodeManagerPort"`
		HTTPPort             int    `json:"nodeManagerHttpPort"`
	}
	jobSubmitted struct {
		Job        string            `json:"jobid"`
		Name       string            `json:"jobName"`
		User       string            `json:"userName"`
		SubmitTime int64             `json:"submitTime"`
		ConfPath   string            `json:"jobConfPath"`
		ACLs       map[string]string `json:"acls"`
		Queue      string            `json:"jobQueueName"`
	}
	jobInited struct {
		Job        string `json:"jobid"`
		LaunchTime int64  `json:"launchTime"`
		Maps       int    `json:"totalMaps"`
		Reduces    int    `json:"totalReduces"`
		Status     string `json:"jobStatus"`
		Uberized   bool   `json:"uberized"`
	}
	jobEnded struct {
		Job        string `json:"jobid"`
		FinishTime int64  `json:"finishTime"`
		Maps       int    `json:"finishedMaps"`
		Reduces    int    `json:"finishedReduces"`
	}
	jobFinished struct {
		jobEnded
		FailedMaps     int        `json:"failedMaps"`
		FailedReduces  int        `json:"failedReduces"`
		Counters       jhCounters `json:"totalCounters"`
		MapCounters    jhCounters `json:"mapCounters"`
		ReduceCounters jhCounters `json:"reduceCounters"`
	}
	jobUnsuccessfulCompletion struct {
		jobEnded
		Status      string `json:"jobStatus"`
		Diagnostics string `json:"diagnostics"`
	}

	taskName struct {
		Task string `json:"taskid"`
		Type string `json:"taskType"`
	}
	taskStarted struct {
		taskName
		StartTime int64  `json:"startTime"`
		Locations string `json:"splitLocations"`
	}
	taskFinished struct {
		taskName
		FinishTime int64      `json:"finishTime"`
		Status     string     `json:"status"`
		Counters   jhCounters `json:"counters"`
		Attempt    string     `json:"successfulAttemptId"`
	}
	taskAttemptStarted struct {
		taskName
		Attempt     string `json:"attemptId"`
		StartTime   int64  `json:"startTime"`
		Host        string `json:"trackerName"`
		HTTPPort    int    `json:"httpPort"`
		ShufflePort int    `json:"shufflePort"`
		ContainerID string `json:"containerId"`
	}
	attemptFinished struct {
		taskName
		Attempt    string     `json:"attemptId"`
		Status     string     `json:"taskStatus"`
		FinishTime int64      `json:"finishTime"`
		Host       string     `json:"hostname"`
		Port       int        `json:"port"`
		Rack       string     `json:"rackname"`
		State      string     `json:"state"`
		Counters   jhCounters `json:"counters"`
		Clock      [0]int     `json:"clockSplits"`
		CPU        [0]int     `json:"cpuUsages"`
		Virtual    [0]int     `json:"vMemKbytes"`
		Physical   [0]int     `json:"physMemKbytes"`
	}
	mapAttemptFinished struct {
		attemptFinished
		MapFinishTime int64 `json:"mapFinishTime"`
	}
	reduceAttemptFinished struct {
		attemptFinished
		ShuffleFinishTime int64 `json:"shuffleFinishTime"`
		SortFinishTime    int64 `json:"sortFinishTime"`
	}

	jhCounters struct {
		Name   string           `json:"name"`
		Groups []jhCounterGroup `json:"groups"`
	}
	jhCounterGroup struct {
		Name        string      `json:"name"`
		DisplayName string      `json:"displayName"`
		Counts      []jhCounter `json:"counts"`
	}
	jhCounter struct {
		Name        string `json:"name"`
		DisplayName string `json:"displayName"`
		Value       int64  `json:"value"`
	}
)

const namespace = "org.apache.hadoop.mapreduce.jobhistory."

func recordName(t reflect.Type) string {
	return namespace + strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
}

type object = map[string]any

// schema returns the Avro schema of the file's lines.
func schema() object {
	seen := map[reflect.Type]bool{}
	var union []any
	for _, event := range []any{
		aMStarted{}, jobSubmitted{}, jobInited{}, jobFinished{}, jobUnsuccessfulCompletion{},
		taskStarted{}, taskFinished{}, taskAttemptStarted{}, mapAttemptFinished{}, reduceAttemptFinished{},
	} {
		union = append(union, avroType(reflect.TypeOf(event), seen))
	}
	kinds := strings.Fields(`AM_STARTED JOB_SUBMITTED JOB_INITED JOB_FINISHED JOB_FAILED JOB_KILLED
		TASK_STARTED TASK_FINISHED
		MAP_ATTEMPT_STARTED MAP_ATTEMPT_FINISHED REDUCE_ATTEMPT_STARTED REDUCE_ATTEMPT_FINISHED`)
	return object{"type": "record", "name": namespace + "Event", "fields": []object{
		{"name": "type", "type": object{"type": "enum", "name": namespace + "EventType", "symbols": kinds}},
		{"name": "event", "type": union},
	}}
}

func avroType(t reflect.Type, seen map[reflect.Type]bool) any {
	switch t.Kind() {
	case reflect.Int64:
		return "long"
	case reflect.Bool:
		return "boolean"
	case reflect.Slice, reflect.Array:
		return object{"type": "array", "items": avroType(t.Elem(), seen)}
	case reflect.Map:
		return object{"type": "map", "values": avroType(t.Elem(), seen)}
	case reflect.Struct:
		if seen[t] {
			return recordName(t)
		}
		seen[t] = true
		var fields []object
		for _, f := range reflect.VisibleFields(t) {
			if !f.Anonymous {
				fields = append(fields, object{"name": f.Tag.Get("json"), "type": avroType(f.Type, seen)})
			}
		}
		return object{"type": "record", "name": recordName(t), "fields": fields}
	}
	return t.Kind().String() // int and string
}
