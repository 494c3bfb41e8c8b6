package harness

import (
	"cmp"
	"context"
	"hash/crc32"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/cases"
)

// headStartShare is the part of the memory budget that inputs may take before their cases start.
const headStartShare = 8

// queued is a case that waits for its turn.
type queued struct {
	cases.Entry
	index int // its place in the job
	// plan is the same for cases that may share a plan.
	plan string
	// input makes the case's input the first time that it is called.
	input func() (member, error)
}

// member is a case of a group, with what all targets need of it.
type member struct {
	index int
	in    array.Array
	*measurer
}

// newQueue returns the cases of a job in the order in which they start. Unless the job forbids it,
// that is a fixed shuffle: neighbours in a suite need the same kernels, which workers would then
// compile side by side, and the first cases would say little of the rest.
func newQueue(job Job) []*queued {
	queue := make([]*queued, len(job.Cases))
	rank := make([]uint32, len(job.Cases))
	for i, entry := range job.Cases {
		q := &queued{Entry: entry, index: i, plan: entry.Name}
		if job.Fails != nil && sharesPlan(entry.Case) {
			q.plan = entry.Case.PlansKey()
		}
		q.input = sync.OnceValues(func() (member, error) {
			in, err := entry.Case.Input(job.Files)
			m := member{i, in, newMeasurer(entry.Case, in, job.cache())}
			go m.input() // Hash it while the GPU works.
			return m, err
		})
		queue[i], rank[i] = q, crc32.ChecksumIEEE([]byte(q.plan))
	}
	if !job.InOrder {
		slices.SortStableFunc(queue, func(a, b *queued) int { return cmp.Compare(rank[a.index], rank[b.index]) })
	}
	return queue
}

// take returns the input of a case, which the queue then no longer holds in memory.
func (q *queued) take() (member, error) {
	input := q.input
	q.input = nil
	return input()
}

// headStart makes the first inputs, up to some bytes, until ctx ends. It is for the time in which
// workers start, when the cores have little else to do.
func headStart(ctx context.Context, queue []*queued, bytes int64) {
	var making errgroup.Group
	making.SetLimit(max(runtime.GOMAXPROCS(0)/2, 1))
	for _, q := range queue {
		layout := q.Case.InputLayout()
		bytes -= int64(layout.Len() * layout.ElementSize())
		if bytes < 0 || ctx.Err() != nil {
			return
		}
		input := q.input
		making.Go(func() error {
			_, _ = input() // The case gets the error when it takes its input.
			return nil
		})
	}
}
