// Package gocode inspects, checks and tidies the Go text that the translator writes. It knows nothing of Java.
package gocode
