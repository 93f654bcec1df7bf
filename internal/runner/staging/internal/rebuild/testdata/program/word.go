package main

var linked = "plain"

func word() string { return linked }
