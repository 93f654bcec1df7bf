package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr/yarn"
)

type nodeInfo struct {
	ID         string   `json:"id"`
	State      string   `json:"state"`
	Rack       string   `json:"rack"`
	Labels     []string `json:"labels,omitempty"`
	Containers int      `json:"containers"`
	UsedMB     int      `json:"usedMB"`
	MemoryMB   int      `json:"memoryMB"`
	UsedCores  int      `json:"usedCores"`
	Cores      int      `json:"cores"`
}

type queueInfo struct {
	Name        string  `json:"name"`
	State       string  `json:"state"`
	Capacity    float64 `json:"capacity"`
	MaxCapacity float64 `json:"maxCapacity"`
	Used        float64 `json:"used"`
}

func newClusterCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cluster",
		Short: "Show the cluster's nodes and queues",
		Long: "Show the cluster's nodes and queues. A queue's capacity is a share of its\nparent's, " +
			"and its use a share of that capacity.",
		Example: "  gomr cluster --json",
		Args:    cobra.NoArgs,
	}
	settings, asJSON := settingsFlags(cmd), cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		_, client, err := connect(settings)
		if err != nil {
			return err
		}
		defer client.Close()
		found, err := client.Nodes(cmd.Context())
		if err != nil {
			return err
		}
		root, err := client.Queue(cmd.Context(), "root")
		if err != nil {
			return err
		}
		nodes, queues := []nodeInfo{}, flatten(root, "")
		for _, n := range found {
			nodes = append(nodes, nodeInfo{
				n.ID.String(), n.State, n.Rack, n.Labels, n.Containers, n.Used.MemoryMB, n.Capacity.MemoryMB, n.Used.Cores,
				n.Capacity.Cores,
			})
		}
		slices.SortFunc(nodes, func(a, b nodeInfo) int { return cmp.Compare(a.ID, b.ID) })
		out := cmd.OutOrStdout()
		if *asJSON {
			return printJSON(out, map[string]any{"nodes": nodes, "queues": queues})
		}
		rows := [][]any{{"NODE", "STATE", "CONTAINERS", "MB", "CORES", "RACK", "LABELS"}}
		for _, n := range nodes {
			rows = append(rows, []any{
				n.ID, n.State, n.Containers, fmt.Sprint(n.UsedMB, "/", n.MemoryMB), fmt.Sprint(n.UsedCores, "/", n.Cores), n.Rack,
				strings.Join(n.Labels, ","),
			})
		}
		rows = append(rows, nil, []any{"QUEUE", "STATE", "CAPACITY", "AT MOST", "USED"})
		for _, q := range queues {
			rows = append(rows, []any{q.Name, q.State, percent(q.Capacity), percent(q.MaxCapacity), percent(q.Used)})
		}
		return printTable(out, rows)
	}
	return cmd
}

func flatten(q yarn.Queue, parent string) []queueInfo {
	name := parent + strings.TrimPrefix(q.Name, parent) // some schedulers give full names
	all := []queueInfo{{name, q.State, q.Capacity, q.MaxCapacity, q.Used}}
	for _, child := range q.Children {
		all = append(all, flatten(child, name+".")...)
	}
	return all
}
