package worker

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

const gib = 1 << 30

// countingGPU has 80 GiB and one allocation at a time. It notes the size of each in whole GiB.
type countingGPU struct {
	GPU
	held        int
	allocations []int
}

func (g *countingGPU) Allocate(size int) (Pointer, error) {
	g.held, g.allocations = size, append(g.allocations, size/gib)
	return 1, nil
}

func (g *countingGPU) Free(Pointer) error {
	g.held = 0
	return nil
}

func (g *countingGPU) FreeBytes() (int64, error) { return int64(80*gib - g.held), nil }

func TestOneAllocationServesLargePlansWhileThereIsRoom(t *testing.T) {
	t.Parallel()
	gpu := new(countingGPU)
	a := arena{device: gpu}
	for _, plan := range []struct{ own, largest, workspace, beside int64 }{
		{10, 60, 0, 0}, {60, 60, 19, 0}, {20, 50, 0, 0},
		{30, 50, 40, 0}, // The work area leaves no room for the allocation, nor for the largest ahead.
		{50, 50, 0, 0},
		{10, 20, 0, 40},
	} {
		a.makeRoom(wire.Large{Largest: plan.largest * gib, Workspace: plan.workspace * gib, Beside: plan.beside * gib})
		_, err := a.reserve(int(plan.own*gib)+4*guardBytes+talliesBytes, false)
		require.NoError(t, err)
	}
	assert.Equal(t, []int{60, 30, 50, 20}, gpu.allocations)

	a.trim()
	assert.Zero(t, gpu.held)
	_, err := a.reserve(1, false)
	require.NoError(t, err)
	assert.Less(t, gpu.held, keptBytes, "a small plan takes little again")
}
