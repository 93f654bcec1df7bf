// Package flow runs a graph of maps, joins and loops as one job.
//
// A flow is defined by a function that builds its graph from typed collections,
// [Data]. Nothing runs meanwhile, and the compiler checks every step:
//
//	var revenue = flow.Define("revenue", func(f *flow.Flow, p gomr.Paths) error {
//		orders := flow.Read(f, parquet.Input[Order]{}, byCustomer, p.In[0])
//		customers := flow.Read(f, parquet.Input[Customer]{}, byID, p.In[1])
//		amounts := flow.Join(orders, customers, amountByCountry)
//		flow.Fold(amounts, flow.Sum).Write(nil, p.Out)
//		return nil
//	})
//
//	func main() { gomr.Main(revenue) }
//
// The functions that handle records are those of a plain job, so a mapper or a
// reducer drops in unchanged. The result of [Define] is a [gomr.Def], which runs,
// is killed and is tested as any other.
//
// Steps between shuffles run together in one task, and a collection that is used
// twice is computed once. The engine chooses from sizes how many tasks a stage has,
// whether a join sends one side to every task, and whether a hot key is cut up.
// Every output is prepared before any commits.
//
// A step that changes a collection's types is a function, since a method cannot
// have type parameters. Types that are shuffled are those of package writable.
package flow
