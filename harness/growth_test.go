package harness

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAPoolGrowsOnlyForWorkThatProcessesShareOut(t *testing.T) {
	t.Parallel()
	const ms = time.Millisecond
	wanted := func(g growth, size int, plans ...time.Duration) int {
		for _, planning := range plans {
			g.add(planning+2*ms, planning)
		}
		return g.wanted(size)
	}
	gpu := growth{onGPU: true, most: 16, pools: 1, startup: 300 * ms, ahead: 900}
	assert.Equal(t, 1, wanted(gpu, 1, ms, ms, ms), "warm")
	assert.Equal(t, busyGPU, wanted(gpu, 1, 12*ms, 12*ms), "slow cases that compile nothing")
	module := gpu
	module.onHost = true
	assert.Equal(t, busyGPU, wanted(module, 1, ms, ms, ms), "a Python module")
	assert.Equal(t, busyGPU, wanted(gpu, busyGPU, 5*time.Second, ms), "one slow plan")
	assert.InDelta(t, 12, wanted(gpu, busyGPU, 70*ms, 70*ms), 2, "cold, in one step")
	long := gpu
	long.ahead, long.timed, long.compiled = 14000, 2000, tally{50, 3500 * ms}
	assert.Greater(t, long.wanted(busyGPU), 8, "a long run in which few plans compile")

	few, shared, cpu := gpu, gpu, module
	few.ahead, shared.pools, shared.most, cpu.onGPU = 3, 6, 2, false
	assert.Equal(t, 1, wanted(few, 1, 70*ms, 70*ms))
	assert.Equal(t, 1, wanted(shared, 1, ms, ms))
	assert.Equal(t, 2, wanted(shared, 1, 70*ms, 70*ms))
	assert.Equal(t, 16, wanted(cpu, 1, 10*ms))
}

func TestAForecastGrowsWithThePlansThatCompile(t *testing.T) {
	t.Parallel()
	g := growth{onGPU: true, most: 16, pools: 1}
	for compiling, want := range map[int]int{0: 1, 3: 1, 18: busyGPU, 906: 10, 20000: 16} {
		assert.Equal(t, want, g.forecast(compiling), compiling)
	}
	g.pools, g.most = 6, 2
	assert.Equal(t, 2, g.forecast(906))
}
