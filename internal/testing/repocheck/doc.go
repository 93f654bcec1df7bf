// Package repocheck has only tests. They hold the repository to its documents: the
// layers of docs/architecture.md, the style of CONTRIBUTING.md, and the code and
// commands that the manual shows.
package repocheck
