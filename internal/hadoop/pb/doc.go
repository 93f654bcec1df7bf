// Package pb holds the protobuf messages that gomr exchanges with Hadoop.
//
// Only field numbers and types reach the wire, so the messages here have names
// of their own, list only the fields in use, and serve for every call of the
// same shape. Fields that are left out survive when a message is sent back.
//
// Hadoop's messages are proto2 and these are proto3, which does not send zero
// values. A field is therefore "optional" exactly where Hadoop must see a zero:
// where it is required, or its default is something else.
package pb

//go:generate go run generate.go
