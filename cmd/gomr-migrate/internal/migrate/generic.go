package migrate

func apply[T, U any](s []T, f func(T) U) []U {
	results := make([]U, len(s))
	for i, v := range s {
		results[i] = f(v)
	}
	return results
}

func addTo[K, V comparable](sets map[K]map[V]bool, key K, v V) (added bool) {
	if sets[key] == nil {
		sets[key] = map[V]bool{}
	}
	added = !sets[key][v]
	sets[key][v] = true
	return added
}
