package tpch_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/examples/tpch"
	"github.com/gomr-project/gomr/gomrtest"
)

func item(flag, quantity, price, discount, day string) string {
	return `{"l_returnflag":"` + flag + `","l_linestatus":"F","l_quantity":` + quantity + `,"l_extendedprice":` + price +
		`,"l_discount":` + discount + `,"l_tax":0.10,"l_shipdate":"` + day + `"}` + "\n"
}

func TestJoins(t *testing.T) {
	files := gomrtest.Files{
		"t/region.jsonl":   `{"r_regionkey":1,"r_name":"ASIA"}`,
		"t/nation.jsonl":   `{"n_nationkey":7,"n_name":"JAPAN","n_regionkey":1}`,
		"t/supplier.jsonl": `{"s_suppkey":1,"s_nationkey":7}` + "\n" + `{"s_suppkey":2,"s_nationkey":8}`,
		"t/customer.jsonl": `{"c_custkey":1,"c_name":"a","c_nationkey":7,"c_mktsegment":"BUILDING"}
			{"c_custkey":2,"c_name":"b","c_nationkey":7,"c_mktsegment":"OTHER"}`,
		"t/orders.jsonl": `{"o_orderkey":5,"o_custkey":1,"o_orderdate":"1994-02-01","o_shippriority":0,` +
			`"o_totalprice":9.50,"o_comment":"requests special"}`,
		"t/lineitem.jsonl": sold(1, "100.00", "1995-04-01") + sold(2, "10.00", "1995-04-01") + sold(1, "1.00", "1995-01-01"),
	}
	for query, want := range map[int][]string{
		3:  {"5\t99.0000\t1994-02-01\t0"},
		5:  {"JAPAN\t90.9000"},
		13: {"1\t1", "0\t1"},
		18: {"a\t1\t5\t1994-02-01\t9.50\t303.00"},
	} {
		result := gomrtest.Run(t, tpch.Flow, tpch.Params{Query: query, Dir: "t", Out: "out"}, files)
		if got := result.Lines("out"); !slices.Equal(got, want) {
			t.Errorf("query %d: got %q", query, got)
		}
	}
}

func sold(supplier int, price, day string) string {
	return fmt.Sprintf(`{"l_orderkey":5,"l_suppkey":%d,"l_quantity":101.00,"l_extendedprice":%s,"l_discount":0.10,`+
		`"l_shipdate":%q}`+"\n", supplier, price, day)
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
		result := gomrtest.Run(t, tpch.Flow, tpch.Params{Query: query, Dir: "tables", Out: "out"}, files)
		if got := strings.Join(result.Lines("out"), "\n") + "\n"; got != want {
			t.Errorf("query %d: got %q", query, got)
		}
	}
}
