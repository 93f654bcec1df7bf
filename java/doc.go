// Package java keeps Java's rules where Go's differ, so that a job ported from
// Java writes the same bytes: how numbers are parsed and printed, how strings
// are measured, split, hashed and ordered, and the order of hash tables.
//
// The reference is OpenJDK 17 with UTF-8 and the en_US locale. Strings are Go
// strings; positions and lengths count UTF-16 units, as in Java.
package java
