package local

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/files/claim"
)

// HoldKey fails if a live process of this user on this machine holds the key. Each
// leaves a note before it looks for others, so two cannot both miss the other.
func HoldKey(key string) (release func(), err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	dir, id := filepath.Join(cache, "gomr", "keys"), NewJobID()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	data, err := json.Marshal(owner("a local job"))
	if err != nil {
		return nil, err
	}
	own := filepath.Join(dir, key+"."+id)
	if err := os.WriteFile(own, data, 0o600); err != nil {
		return nil, err
	}
	release = func() { os.Remove(own) }
	notes, err := os.ReadDir(dir)
	for _, note := range notes {
		name := filepath.Join(dir, note.Name())
		var holder claim.Owner
		data, _ := os.ReadFile(name) // one that is not yet written will find this one
		if name == own || json.Unmarshal(data, &holder) != nil {
			continue
		}
		switch life := Judge(holder); {
		case life == commit.Dead:
			os.Remove(name)
		case life == commit.Alive && note.Name() == key+filepath.Ext(name):
			err = fmt.Errorf("%s has this key: wait for it, or kill it", holder)
		}
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}
