// Package library describes the classes of the JDK, Hadoop and common helpers, and what each member becomes in Go.
package library
