package writable_test

import (
	"fmt"
	"log"

	"github.com/gomr-project/gomr/writable"
)

func ExampleFor() {
	type Visit struct {
		Page  string
		Count int32
	}
	codec, err := writable.For[Visit]()
	if err != nil {
		log.Fatal(err)
	}
	wire, err := codec.Append(nil, Visit{"/a", 3})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("% x\n", wire)
	fmt.Println(codec.Decode(string(wire)))
	// Output:
	// 02 2f 61 00 00 00 03
	// {/a 3} <nil>
}

func ExampleForClass() {
	codec, err := writable.ForClass("org.apache.hadoop.io.DoubleWritable")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", codec.AppendText(nil, 1e7))
	// Output: 1.0E7
}

func ExampleKey() {
	// By name, then from the latest year back.
	key := func(name string, year int32) string {
		var k writable.Key
		k.Text(name)
		k.Int32Desc(year)
		return string(k.Bytes())
	}
	fmt.Println(key("ash", 2020) < key("ash", 1999), key("ash", 1999) < key("elm", 2020))
	// Output: true true
}

func ExampleMap() {
	var m writable.Map
	m.Put("b", 2.5)
	m.Put("a", int32(1))
	fmt.Println(m)
	// Output: {a=1, b=2.5}
}
