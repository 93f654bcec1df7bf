package sequencefile_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/gomr-project/gomr/sequencefile"
)

func ExampleMapReader() {
	var data, index bytes.Buffer
	w, err := sequencefile.NewMapWriter[string, int32](&data, &index, sequencefile.Options{}, 0)
	if err != nil {
		log.Fatal(err)
	}
	for i, tree := range []string{"ash", "elm", "oak"} {
		if err := w.Write(tree, int32(i)); err != nil {
			log.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}

	r, err := sequencefile.NewMapReader[string, int32](bytes.NewReader(data.Bytes()), &index)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Header().KeyClass)
	fmt.Println(r.Get("oak"))
	if err := r.SeekKey("beech"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Read())
	// Output:
	// org.apache.hadoop.io.Text
	// 2 true <nil>
	// elm 1 <nil>
}
