// Package javalang holds the rules of Java that show in Hadoop's own bytes: how a string is decoded, measured,
// hashed and ordered, how a float is parsed and printed, and the order in which a HashMap yields its entries.
//
// The engine and the formats need these, and must not import package java, which is the run-time library of
// translated jobs. That package is built on this one, and its tests compare both with the JDK.
package javalang
