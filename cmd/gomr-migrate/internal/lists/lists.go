// Package lists has the helpers for slices and sets that every pass needs.
package lists

// Map returns f of each element.
func Map[T, U any](s []T, f func(T) U) []U {
	results := make([]U, len(s))
	for i, v := range s {
		results[i] = f(v)
	}
	return results
}

// AddTo adds v to the set that key has, and reports whether it was absent.
func AddTo[K, V comparable](sets map[K]map[V]bool, key K, v V) (added bool) {
	if sets[key] == nil {
		sets[key] = map[V]bool{}
	}
	added = !sets[key][v]
	sets[key][v] = true
	return added
}
