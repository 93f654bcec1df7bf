package java_test

import (
	"fmt"
	"slices"

	"github.com/gomr-project/gomr/java"
)

func ExampleSplit() {
	fmt.Printf("%q\n", java.Split(",a,,b,,", ","))
	fmt.Printf("%q\n", java.Split(`x,"y,z"`, `,(?=(?:[^"]*"[^"]*")*[^"]*$)`))
	// Output:
	// ["" "a" "" "b"]
	// ["x" "\"y,z\""]
}

func ExampleFormatDouble() {
	fmt.Println(java.FormatDouble(3), java.FormatDouble(1e7), java.FormatDouble(0.0001), java.FormatDouble(2e23))
	// Output: 3.0 1.0E7 1.0E-4 1.9999999999999998E23
}

func ExampleFormat() {
	fmt.Println(java.Format("%.2f %,d", 0.125, 1234567))
	// Output: 0.13 1,234,567
}

func ExampleTry() {
	fields := []string{"a", "b"}
	for _, i := range []int{1, 2} {
		if e := java.Try(func() { java.Must(java.ParseInt(fields[i])) }, "RuntimeException"); e != nil {
			fmt.Println(e)
		}
	}
	// Output:
	// java.lang.NumberFormatException: For input string: "b"
	// java.lang.ArrayIndexOutOfBoundsException: Index 2 out of bounds for length 2
}

func ExampleNewHashMap() {
	m := java.NewHashMap[string, int](java.HashCode, java.Same)
	for i, word := range []string{"one", "two", "three", "four"} {
		m.Put(word, i+1)
	}
	for word, n := range m.All() {
		fmt.Println(word, n)
	}
	// Output:
	// four 4
	// one 1
	// two 2
	// three 3
}

func ExampleCompile() {
	for m := java.Compile(`(?<=id=)[a-f\d]+`, java.CaseInsensitive).Matcher("é ID=7F id=0a"); m.Find(); {
		fmt.Println(m.Start(0), m.Group(0))
	}
	// Output:
	// 5 7F
	// 11 0a
}

func ExampleTokens() {
	fmt.Printf("%q\n", slices.Collect(java.Tokens(" a\tb\u00a0c ", java.Blanks)))
	// Output: ["a" "b\u00a0c"]
}

func ExampleConcat() {
	fmt.Println(java.Concat("day", ":", java.FormatInt(19675), ":", java.FormatDouble(2)))
	// Output: day:19675:2.0
}

func ExampleDateFormat() {
	f := java.NewDateFormat("yyyy-MM-dd")
	fmt.Println(f.Format(java.Must(f.Parse("2023-02-30 and more"))))
	// Output: 2023-03-02
}
