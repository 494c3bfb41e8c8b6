package worker

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

// hasher hashes libraries, each once for as long as it does not change.
type hasher struct {
	mu    sync.Mutex
	known wire.Hashes
	files map[string]model.File // that this process has mapped, by path
}

// hash returns the file that was mapped from a path, or an error if that can no longer be told.
func (h *hasher) hash(mapped string) (model.File, error) {
	path, deleted := strings.CutSuffix(mapped, deletedMark)
	changed := fmt.Errorf("%s changed during the run: run it again", path)
	h.mu.Lock()
	first, seen := h.files[path]
	h.mu.Unlock()
	switch {
	case deleted && seen:
		return first, nil // This process goes on with the file that it mapped.
	case deleted:
		return first, changed
	}
	digest, err := h.sum(path)
	if err != nil {
		return first, fmt.Errorf("hashing a loaded library: %w", err)
	}
	if seen && digest != first.SHA256 {
		return first, changed
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.files[path] = model.File{Path: path, SHA256: digest}
	return h.files[path], nil
}

func (h *hasher) sum(path string) (model.Digest, error) {
	file, err := os.Open(path)
	if err != nil {
		return model.Digest{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return model.Digest{}, err
	}
	key := path + " " + stamp(info)
	h.mu.Lock()
	digest, ok := h.known[key]
	h.mu.Unlock()
	if !ok {
		digest, err = model.SumOf(file)
		if err != nil {
			return digest, err
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.known[key] = digest
	return digest, nil
}
