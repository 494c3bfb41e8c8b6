package harness

import (
	"math"
	"time"
)

const (
	// busyGPU is the number of workers that keep a GPU busy. More only make it switch between them.
	busyGPU = 3
	// longJob is a number of cases for which those workers are worth starting at once.
	longJob = 300
	// compilingPlan is the least CPU time of a plan whose kernels are not in the JIT cache.
	compilingPlan = 15 * time.Millisecond
	// outlier bounds what one plan counts for, so that a few slow ones do not speak for all.
	outlier = 100 * time.Millisecond
	// Compiling grows as the number of cases to this power, which is under 1 since kernels recur.
	compilingExponent = 0.75
	// contextStall is how long the making of a CUDA context holds up the plans of all other workers.
	contextStall = 110 * time.Millisecond
)

// growth decides how many workers a pool should have. Planning with a cold JIT cache is slow, and
// only processes share it out, but each new one holds up the others on its GPU.
type growth struct {
	onGPU   bool
	most    int
	pools   int           // that run at once, and so may all start a worker
	startup time.Duration // of a worker
	ahead   int           // cases not yet run

	timed, compiled int           // cases so far, and those among them for which the driver compiled
	took, compiling time.Duration // their total times
}

// add notes the time of a case, and the CPU time of its planning.
func (g *growth) add(took, planning time.Duration) {
	g.timed, g.took = g.timed+1, g.took+took
	if planning >= compilingPlan {
		g.compiled, g.compiling = g.compiled+1, g.compiling+min(planning, outlier)
	}
}

// wanted returns the size that a pool should grow to. A worker is added if the work left for each one
// exceeds a worker's start-up time, and the time saved exceeds what the start costs the others.
func (g *growth) wanted(size int) int {
	scale := float64(g.timed+max(g.ahead, 0)) / float64(g.timed) // from the cases so far to all of them
	for ; size < g.most; size++ {
		left := float64(g.took) * (scale - 1)
		if g.onGPU && size >= busyGPU/g.pools {
			if g.compiled < 2 { // One slow plan may be chance.
				break
			}
			left = float64(g.compiling) * (math.Pow(scale, compilingExponent) - 1)
		}
		each := time.Duration(left) / time.Duration(size)
		saved := each / time.Duration(size+1)
		if each < g.startup || g.onGPU && saved < contextStall*time.Duration(g.pools) {
			break
		}
	}
	return size
}
