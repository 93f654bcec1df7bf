// Package table reads and writes tables: folders of partitions such as dt=2024-02-29,
// which the Hive metastore may know by name.
//
// A table is given as DB.TABLE, or else by its folder. A partition column is a field
// of the row like any other, and a condition on it decides which folders are read:
//
//	type Sale struct {
//		Day    date.Date       `row:"dt"`
//		Shop   string          `row:"shop"`
//		Amount decimal.Decimal `row:"amount,decimal(18,2)"`
//	}
//
//	today := where.All{where.Equal("dt", day)}
//	sales := flow.Read(f, table.Input[Sale]{Where: today}, clean, "raw.sales")
//	sales.Write(table.Output[Sale]{Table: "shop.sales", By: []string{"dt"}, Mode: table.Replace, Where: today}, "")
//
// The page docs/tables.md has the rules.
package table
