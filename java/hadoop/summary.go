package hadoop

import "github.com/gomr-project/gomr/java"

// A Summary is a ContentSummary.
type Summary struct{ Length, Files, Folders int64 }

// Summary adds up a file, or a folder and all that is in it.
func (f *FileSystem) Summary(name string) Summary {
	if status := f.Status(name); !status.IsDir {
		return Summary{Length: status.Size, Files: 1}
	}
	total := Summary{Folders: 1}
	for _, entry := range f.List(name, nil) {
		part := Summary{Length: entry.Size, Files: 1}
		if entry.IsDir {
			part = f.Summary(entry.Path)
		}
		total = Summary{total.Length + part.Length, total.Files + part.Files, total.Folders + part.Folders}
	}
	return total
}

// CopyFrom is FileUtil.copy. It reports whether it did all that was asked.
func (f *FileSystem) CopyFrom(source *FileSystem, from, to string, remove, overwrite bool) bool {
	if f.Exists(to) && f.Status(to).IsDir {
		to = Child(to, Name(source.Qualify(from)))
	}
	switch {
	case f.Exists(to) && !overwrite:
		panic(java.NewException("IOException", "Target "+to+" already exists"))
	case !source.Status(from).IsDir:
		CopyBytes(source.Open(from), f.Create(to, true), true)
	case java.HasPrefix(f.Qualify(to)+"/", source.Qualify(from)+"/"):
		panic(java.NewException("IOException", "Cannot copy "+from+" to its subdirectory "+to))
	default:
		f.Mkdirs(to)
		for _, entry := range source.List(from, nil) {
			f.CopyFrom(source, entry.Path, Child(to, entry.Name()), remove, overwrite)
		}
	}
	return !remove || source.Delete(from, true)
}
