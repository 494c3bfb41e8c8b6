package worker

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fftdrift/fftdrift/internal/model"
)

func TestALibraryThatCompilesIsColdUntilTheCacheHoldsAKernel(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("CUDA_CACHE_PATH", "")
	assert.True(t, cold(model.CuFFT, "11.0.0"))
	assert.False(t, cold(model.CuFFT, "10.9.0"))
	assert.False(t, cold(model.Python, "12.0.0"))

	cache := filepath.Join(home, ".nv", "ComputeCache")
	require.NoError(t, os.MkdirAll(cache, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(cache, "index"), nil, 0o600))
	assert.True(t, cold(model.CuFFT, "12.4.0"))
	require.NoError(t, os.Mkdir(filepath.Join(cache, "a"), 0o700))
	assert.False(t, cold(model.CuFFT, "12.4.0"))

	t.Setenv("CUDA_CACHE_PATH", t.TempDir())
	assert.True(t, cold(model.CuFFT, "12.4.0"))
}
