package fsshell

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/hdfs"
)

// amount formats a number, under -h as in "1.5 K".
func (sh *shell) amount(n int64) string {
	if sh.has("h") {
		return human(n)
	}
	return strconv.FormatInt(n, 10)
}

func human(n int64) string {
	if n < 0 && n != math.MinInt64 {
		return "-" + human(-n)
	} else if n < 1024 {
		return strconv.FormatInt(n, 10)
	}
	const units = " KMGTPE"
	unit := 1
	for n>>(10*unit) >= 1024 {
		unit++
	}
	if n%(1<<(10*unit)) == 0 {
		return fmt.Sprintf("%d %c", n>>(10*unit), units[unit])
	}
	tenths := math.Round(math.Ldexp(float64(n), -10*unit) * 10) // Java rounds halves up
	if tenths == 10240 {
		tenths, unit = 10, unit+1
	}
	return fmt.Sprintf("%.1f %c", tenths/10, units[unit])
}

// table prints columns two spaces apart. Those listed are aligned right.
func (sh *shell) table(rows [][]string, right ...int) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], len(cell))
		}
	}
	for _, row := range rows {
		for i, cell := range row {
			if slices.Contains(right, i) {
				row[i] = fmt.Sprintf("%*s", widths[i], cell)
			} else if i < len(row)-1 {
				row[i] = fmt.Sprintf("%-*s", widths[i], cell)
			}
		}
		sh.printf("%s\n", strings.Join(row, "  "))
	}
}

// usage sums up an item, under -x without what only snapshots hold.
func (sh *shell) usage(it *item) (hdfs.Usage, error) {
	if it.volume == nil {
		total := hdfs.Usage{Counts: hdfs.Counts{Folders: 1}, Quota: hdfs.Quota{Names: hdfs.NoQuota, Space: hdfs.NoQuota}}
		children, err := sh.sortedChildren(it)
		for _, child := range children {
			u, err := sh.usage(child)
			if err != nil {
				return u, err
			}
			total.Counts = add(total.Counts, u.Counts, 1)
		}
		return total, err
	}
	u, err := it.volume.Usage(sh.ctx, it.path)
	if sh.has("x") {
		u.Counts = add(u.Counts, u.InSnapshots, -1)
	}
	return u, err
}

func add(a, b hdfs.Counts, sign int64) hdfs.Counts {
	return hdfs.Counts{
		Files:   a.Files + sign*b.Files,
		Folders: a.Folders + sign*b.Folders,
		Size:    a.Size + sign*b.Size,
		Space:   a.Space + sign*b.Space,
	}
}

func du(sh *shell) error {
	sh.defaultArg(".")
	var rows [][]string
	addRow := func(it *item) error {
		u, err := sh.usage(it)
		if err == nil {
			rows = append(rows, []string{sh.amount(u.Size), sh.amount(u.Space), it.name})
		}
		return err
	}
	err := sh.each(func(it *item) error {
		if sh.has("s") || !it.isDir() {
			return addRow(it)
		}
		for child, err := range sh.children(it) {
			if err != nil {
				return err
			}
			sh.report(addRow(child))
		}
		return nil
	})
	if sh.has("v") && len(rows) > 0 {
		rows = slices.Insert(rows, 0, []string{"SIZE", "DISK_SPACE_CONSUMED_WITH_ALL_REPLICAS", "FULL_PATH_NAME"})
	}
	sh.table(rows)
	return err
}

func df(sh *shell) error {
	sh.defaultArg("/")
	rows := [][]string{{"Filesystem", "Size", "Used", "Available", "Use%"}}
	var addRows func(*item) error
	addRows = func(it *item) error {
		if it.volume == nil {
			children, err := sh.sortedChildren(it)
			if err != nil {
				return err
			}
			return sh.forAll(children, addRows)
		}
		c, err := it.volume.Capacity(sh.ctx)
		if err == nil {
			percent := fmt.Sprint(math.Round(100*float64(c.Used)/float64(c.Total)), "%")
			rows = append(rows, []string{it.volume.URI(), sh.amount(c.Total), sh.amount(c.Used), sh.amount(c.Free), percent})
		}
		return err
	}
	err := sh.each(addRows)
	if len(rows) > 1 {
		sh.table(rows, 1, 2, 3, 4)
	}
	return err
}

func count(sh *shell) error {
	quotas := sh.has("q") || sh.has("u")
	if quotas && sh.has("x") {
		sh.printf("q or u option is given, the -x option is ignored.\n")
		delete(sh.flags, "x")
	}
	line := func(quota, counts []any, policy string, snapshots []any, name string) {
		if quotas {
			sh.printf("%12s %15s %15s %15s ", quota...)
		}
		if !sh.has("u") {
			sh.printf("%12s %12s %18s ", counts...)
		}
		if sh.has("e") {
			sh.printf("%20s ", policy)
		}
		if sh.has("s") {
			sh.printf("%18s %24s %24s %28s ", snapshots...)
		}
		sh.printf("%s\n", name)
	}
	if sh.has("v") {
		line([]any{"QUOTA", "REM_QUOTA", "SPACE_QUOTA", "REM_SPACE_QUOTA"}, []any{"DIR_COUNT", "FILE_COUNT", "CONTENT_SIZE"},
			"ERASURECODING_POLICY", []any{
				"SNAPSHOT_LENGTH", "SNAPSHOT_FILE_COUNT", "SNAPSHOT_DIR_COUNT", "SNAPSHOT_SPACE_CONSUMED",
			}, "PATHNAME")
	}
	amounts := func(numbers ...int64) (cells []any) {
		for _, n := range numbers {
			cells = append(cells, sh.amount(n))
		}
		return cells
	}
	limit := func(quota, used int64) []any {
		if quota < 0 {
			return []any{"none", "inf"}
		}
		return amounts(quota, quota-used)
	}
	return sh.each(func(it *item) error {
		u, err := sh.usage(it)
		if err != nil {
			return err
		}
		policy, s := policyOf(it), u.InSnapshots
		if policy != "Replicated" {
			policy = "EC:" + policy
		}
		line(append(limit(u.Quota.Names, u.Files+u.Folders), limit(u.Quota.Space, u.Space)...),
			amounts(u.Folders, u.Files, u.Size), policy, amounts(s.Size, s.Files, s.Folders, s.Space), it.name)
		return nil
	})
}
