//go:build ignore

// This program turns the folder's .proto files into Go, without protoc.
package main

import (
	"context"
	"io"
	"log"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bufbuild/protocompile"
	gengo "google.golang.org/protobuf/cmd/protoc-gen-go/internal_gengo"
	"google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/pluginpb"
)

func main() {
	// The protobuf registry is global, so the paths must be nobody else's. Imports come first.
	names := []string{"gomr/ipc.proto", "gomr/yarn.proto", "gomr/namenode.proto", "gomr/datanode.proto"}
	compiler := protocompile.Compiler{
		SourceInfoMode: protocompile.SourceInfoStandard,
		Resolver: &protocompile.SourceResolver{Accessor: func(name string) (io.ReadCloser, error) {
			return os.Open(filepath.FromSlash(strings.TrimPrefix(name, "gomr/")))
		}},
	}
	files, err := compiler.Compile(context.Background(), names...)
	check(err)

	req := &pluginpb.CodeGeneratorRequest{FileToGenerate: names}
	for _, f := range files {
		req.ProtoFile = append(req.ProtoFile, protodesc.ToFileDescriptorProto(f))
	}
	plugin, err := protogen.Options{}.New(req)
	check(err)
	for _, f := range plugin.Files {
		gengo.GenerateFile(plugin, f)
	}
	resp := plugin.Response()
	if resp.Error != nil {
		log.Fatal(resp.GetError())
	}
	for _, f := range resp.File {
		check(os.WriteFile(path.Base(f.GetName()), []byte(f.GetContent()), 0o644))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
