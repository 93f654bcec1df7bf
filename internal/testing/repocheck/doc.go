// Package repocheck has only tests. They hold the repository to its documents: the
// floors of docs/architecture.md, the promises of api.txt, and the code and
// commands that the manual shows.
package repocheck
