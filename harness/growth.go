package harness

import (
	"math"
	"time"

	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

const (
	// busyGPU is the number of workers that keep a GPU busy. More only make it switch between them.
	busyGPU = 3
	// slowCase is the least time of a case from which a second worker on the GPU gains. In quicker ones, the
	// time goes to the driver, which serves one process at a time.
	slowCase = 10 * time.Millisecond
	// compilingPlan is the least CPU time of a plan whose kernels are not in the JIT cache.
	compilingPlan = 15 * time.Millisecond
	// outlier bounds what one plan counts for, so that a few slow ones do not speak for all.
	outlier = 100 * time.Millisecond
	// Compiling grows as the number of cases to this power, which is under 1 since kernels recur.
	compilingExponent = 0.75
	// contextStall is how long the making of a CUDA context holds up the plans of all other workers.
	contextStall = 110 * time.Millisecond
	// usualCompiling and usualStartup stand for the times of a plan that compiles and of a worker's start, in a forecast.
	usualCompiling, usualStartup = 60 * time.Millisecond, 300 * time.Millisecond
	// leastSample is the number of slow cases for which a GPU's pool grows, since one may be chance.
	leastSample = 2
	// leastDepth lets a worker read one request while it runs another.
	leastDepth = 2
)

// growth decides how many workers a pool should have. Planning with a cold JIT cache is slow, and
// only processes share it out, but each new one holds up the others on its GPU.
type growth struct {
	onGPU   bool
	onHost  bool // the library is called through the host's memory, and so does much of its work there
	most    int
	pools   int           // that run at once, and so may all start a worker
	startup time.Duration // of a worker
	ahead   int           // cases not yet run

	timed int // cases so far
	// These are the cases among them that other workers could have shared, and those for which the driver compiled.
	slow, compiled tally
}

// tally is some cases and their total time.
type tally struct {
	cases int
	time  time.Duration
}

func (t *tally) add(d time.Duration) { t.cases, t.time = t.cases+1, t.time+d }

// add notes the time of a case, and the CPU time of its planning.
func (g *growth) add(took, planning time.Duration) {
	g.timed++
	if took >= slowCase || g.onHost {
		g.slow.add(took)
	}
	if planning >= compilingPlan {
		g.compiled.add(min(planning, outlier))
	}
}

// wanted returns the size that a pool should grow to. A worker is added if the work left for each one
// exceeds a worker's start-up time, and the time saved exceeds what the start costs the others.
func (g *growth) wanted(size int) int {
	scale := float64(g.timed+max(g.ahead, 0)) / float64(g.timed) // from the cases so far to all of them
	for ; size < g.most; size++ {
		work, exponent := g.slow, 1.0
		if g.onGPU && size >= busyGPU/g.pools {
			work, exponent = g.compiled, compilingExponent
		}
		if g.onGPU && work.cases < leastSample {
			break
		}
		left := float64(work.time) * (math.Pow(scale, exponent) - 1)
		each := time.Duration(left) / time.Duration(size)
		saved := each / time.Duration(size+1)
		if each < g.startup || g.onGPU && saved < contextStall*time.Duration(g.pools) {
			break
		}
	}
	return size
}

// forecast returns the size that a new pool would grow to, if some of its cases are sure to compile.
func (g *growth) forecast(compiling int) int {
	expected := growth{onGPU: g.onGPU, most: g.most, pools: g.pools, startup: usualStartup, ahead: compiling}
	for range leastSample {
		expected.add(usualCompiling, usualCompiling)
	}
	return expected.wanted(1)
}

// depth returns how many requests a worker should have in flight. One that has the device to itself needs many quick
// cases to get on with while the host copies a large one. Among several, a long queue would only leave the others idle.
func (g *growth) depth(size int) int {
	if size*g.pools > 1 {
		return leastDepth
	}
	return min(leastDepth+g.timed-g.slow.cases, wire.MostAhead)
}
