package exact

import (
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/fftdrift/fftdrift/array"
)

// CacheLimit is the most bytes that the package keeps in plans between calls.
// It holds those of a prime near a million in both precisions.
const CacheLimit = 256 << 20

var plans = cache{limit: CacheLimit}

// cache keeps the plans that were used last.
type cache struct {
	limit   int64
	mu      sync.Mutex
	bytes   int64
	entries []*entry // The most recent last.
}

type entry struct {
	n       int
	precise bool
	once    sync.Once
	plan    *plan
}

// get returns the plan for length n, which t makes if no one else has.
func (c *cache) get(t team, n int, precise bool) *plan {
	e := c.entry(n, precise)
	e.once.Do(func() { e.plan = newPlan(t, n, precise) })
	return e.plan
}

func (c *cache) entry(n int, precise bool) *entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, e := range slices.Backward(c.entries) {
		if e.n == n && e.precise == precise {
			c.entries = append(slices.Delete(c.entries, i, i+1), e)
			return e
		}
	}
	e := &entry{n: n, precise: precise}
	if size := planBytes(n, precise); size <= c.limit {
		c.entries, c.bytes = append(c.entries, e), c.bytes+size
	}
	for c.bytes > c.limit {
		c.bytes -= planBytes(c.entries[0].n, c.entries[0].precise)
		c.entries = slices.Delete(c.entries, 0, 1)
	}
	return e
}

// planBytes returns an upper bound on what making and using a plan allocates for its tables.
func planBytes(n int, precise bool) int64 {
	var long int64
	if _, smooth := radices(n); !smooth {
		long = int64(n + paddedLength(n))
		n = paddedLength(n)
	}
	rootTables := 3 * int64(math.Sqrt(float64(2*n))+1)
	short := 2*rootTables + halvesSpan + 5*int64(min(n, maxKernel)) + maxRadix*maxRadix
	for _, length := range split(n) {
		short += rootTables + 5*int64(length) + int64(min(n, length*tileWidth(length)))
	}
	return long*elementBytes(precise) + short*elementBytes(true)
}

// Footprint returns an upper bound on the bytes that one call allocates, its result included,
// whichever of the four transforms it is, or whichever of the two real ones.
func Footprint(dims []int, batch int, onlyReal, doubleDouble bool) int64 {
	const bookkeeping = 2048 // Bytes to hand out the work of one member or one long line, or to start a worker on it.
	const usualCores = 64    // Up to this many, the bound hardly depends on the machine.
	workers, last := int64(runtime.GOMAXPROCS(0)), len(dims)-1
	total := int64(batch) * int64(array.Count(dims))
	// A real transform holds a half spectrum for each member, and another for each that is under way.
	elements := int64(array.Count(array.HalfShape(dims))) * (int64(batch) + min(int64(batch), max(workers, usualCores)))
	if !onlyReal {
		elements = max(elements, total)
	}
	elements += workers * maxTile
	bytes := bookkeeping * (int64(batch) + workers*(16+total/largeTask) + total/span)
	for axis, n := range dims {
		count := total / int64(n)
		_, smooth := radices(n)
		var scratch int
		if !smooth {
			scratch = paddedLength(n)
		}
		long := !smooth || n > maxKernel
		if axis == last && n%2 == 1 || axis < last && long {
			scratch += 2 * n * stagedLines(n)
		}
		if long || n >= minSplit && array.Count(dims)/n < goodWidth/2 {
			bytes += bookkeeping * count
		}
		if n/2 < largeTask { // The line, or a real row of half its length, may be one worker's task.
			scratch *= int(min(workers, count))
		}
		elements += int64(scratch)
		bytes += planBytes(n, doubleDouble)
	}
	return bytes + elements*elementBytes(doubleDouble)
}
