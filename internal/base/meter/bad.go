package meter

import "fmt"

// The counters of bad records, in [Group]. Each record that an input reads earns the
// job its input's MaxBad, in parts of which PerRecord make a whole.
const (
	BadRecords   = "BAD_RECORDS"
	BadAllowance = "BAD_RECORDS_ALLOWED_MILLIONTHS"
	PerRecord    = 1_000_000
)

// BadFolder is where in a job's output its bad records are kept.
const BadFolder = "_bad"

// CheckBadRecords refuses a finished stage, by its counters in [Group], if it passed
// over more bad records than its inputs allow.
func CheckBadRecords(counters map[string]int64) error {
	bad, allowed := counters[BadRecords], counters[BadAllowance]/PerRecord
	if bad <= allowed {
		return nil
	}
	return fmt.Errorf("%d input records are bad, and MaxBad allows %d: set it to 0 to see the first, "+
		"or raise it to have them all in the output's folder %s", bad, allowed, BadFolder)
}
