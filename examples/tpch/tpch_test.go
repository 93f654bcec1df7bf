package tpch_test

import (
	"testing"

	"github.com/gomr-project/gomr/examples/tpch"
	"github.com/gomr-project/gomr/gomrtest"
)

func item(flag, quantity, price, discount, day string) string {
	return `{"l_returnflag":"` + flag + `","l_linestatus":"F","l_quantity":` + quantity + `,"l_extendedprice":` + price +
		`,"l_discount":` + discount + `,"l_tax":0.10,"l_shipdate":"` + day + `"}` + "\n"
}

func TestQueries(t *testing.T) {
	files := gomrtest.Files{"tables/lineitem.jsonl": item("R", "10.00", "100.00", "0.05", "1994-01-01") +
		item("R", "24.00", "200.00", "0.07", "1994-06-01") + item("A", "1.00", "50.00", "0.06", "1995-01-01") +
		item("A", "1.00", "50.00", "0.06", "1998-09-03")}
	for query, want := range map[int]string{
		1: "A\tF\t1.00\t50.00\t47.0000\t51.700000\t1.000000\t50.000000\t0.060000\t1\n" +
			"R\tF\t34.00\t300.00\t281.0000\t309.100000\t17.000000\t150.000000\t0.060000\t2\n",
		6: "5.0000\n",
	} {
		result := gomrtest.Run(t, tpch.Job, tpch.Params{Query: query, Dir: "tables", Out: "out"}, files)
		if got := result.Files["out/part-r-00000"]; got != want {
			t.Errorf("query %d: got %q", query, got)
		}
	}
}
