package sorter

import "errors"

// Narrow merges neighbouring Files until at most keep are left, and those can
// be merged within c.Memory. Two Files are merged whatever their blocks' size.
func Narrow(c *Config, files []File, keep int) ([]File, error) {
	for len(files) > keep || fit(c, files) < len(files) {
		var merged []File
		for len(files) > 1 {
			n := fit(c, files)
			// In the last pass, rewrite no more than is needed.
			if excess := len(merged) + len(files) - keep; excess > 0 {
				n = min(n, excess+1)
			} else if len(merged) > 0 {
				break
			}
			f, err := mergeFiles(c, files[:n])
			if err != nil {
				return nil, err
			}
			merged, files = append(merged, f), files[n:]
		}
		files = append(merged, files...)
	}
	return files, nil
}

// fit returns how many of the first files one merge can take.
func fit(c *Config, files []File) int {
	var memory int64
	for n, f := range files {
		var block int64
		for _, s := range f.Segments {
			block = max(block, s.Block)
		}
		memory += block
		if n >= 2 && (n == c.Width || memory > int64(c.Memory)) {
			return n
		}
	}
	return len(files)
}

func mergeFiles(c *Config, files []File) (File, error) {
	w, err := newWriter(c, c.plainBytes(0))
	if err != nil {
		return File{}, err
	}
	for part := 0; part < len(files[0].Segments) && err == nil; part++ {
		err = w.copyMerged(files, part)
	}
	merged, closeErr := w.close()
	err = errors.Join(err, closeErr)
	for _, f := range files {
		if f.Temp && err == nil {
			err = c.Disk.Remove(f.Name)
		}
	}
	return merged, err
}

func (w *writer) copyMerged(files []File, part int) error {
	m, err := Merge(w.Config, files, part)
	if err != nil {
		return err
	}
	defer m.Close()
	for key, values, ok := m.Next(); ok && w.err == nil; key, values, ok = m.Next() {
		w.add(key, values)
	}
	w.endSegment()
	return m.Err()
}
