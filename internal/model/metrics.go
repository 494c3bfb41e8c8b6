package model

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Metric names something that is counted while a case runs. Manifests store the name.
type Metric string

// The metrics. The judge has a table that says which are defects.
const (
	GapBytes    Metric = "gap_bytes"    // bytes written between the elements of a buffer
	GuardBytes  Metric = "guard_bytes"  // bytes written before or after any buffer
	InputBytes  Metric = "input_bytes"  // bytes changed in an input that had to be kept
	Unwritten   Metric = "unwritten"    // output elements that neither execution wrote
	Unstable    Metric = "unstable"     // output elements that differed between the executions
	Wobbling    Metric = "wobbling"     // unstable elements that differed no more than rounding can
	HangsAlone  Metric = "hangs_alone"  // first tries that hung with no other case running, where the second did not
	HangsShared Metric = "hangs_shared" // the same, with other cases running that may have slowed it
	ErrorOnce   Metric = "error_once"   // 1 if an error did not repeat, or the retry of an error or a hang was cut short
)

// These metrics belong to the options of [Call].
const (
	ReplayDiffers  Metric = "replay_differs"   // output elements in which a graph's replay differed from a direct call
	ThreadsDiffer  Metric = "threads_differ"   // plans of concurrent threads whose output differed from that of a plan alone
	RepeatsDiffer  Metric = "repeats_differ"   // output elements that are further from the member that they repeat than rounding explains
	RepeatsInDoubt Metric = "repeats_in_doubt" // those that are nearer, but too far to show that their member is sound
	RepeatsDigest  Metric = "repeats_digest"   // no count, but a hash of the bits and places of all that differ from that member
	GPULeak        Metric = "gpu_leak_bytes"   // GPU memory that each plan left behind
	HostLeak       Metric = "host_leak_bytes"  // host memory that each plan left behind
	GPULeakUnknown Metric = "gpu_leak_unknown" // 1 if the GPU's free memory would not hold still, or is the host's
	DistinctGPUs   Metric = "distinct_gpus"    // the devices under a multi-GPU plan: 1 if one stood for them all
)

// DefaultsDiffer counts the output elements in which a Python module, called with its default arguments,
// differed by more than rounding from what the call with every argument implies.
const DefaultsDiffer Metric = "defaults_differ"

// SkippedWithRoom is 1 if a large case was skipped, and not for lack of memory.
const SkippedWithRoom Metric = "skipped_with_room"

// GPUPage is the step, in bytes, in which a GPU's free memory changes.
const GPUPage = 2 << 20

// LeastHostLeak is the smallest [HostLeak]. Sound releases of cuFFT keep under 60 bytes a plan.
const LeastHostLeak = 256

// These metrics divide [GuardBytes] by place. Older manifests have only the total.
const (
	BeforeWorkArea Metric = "bytes_before_work_area"
	AfterWorkArea  Metric = "bytes_after_work_area"
	BeforeInput    Metric = "bytes_before_input"
	AfterInput     Metric = "bytes_after_input"
	BeforeOutput   Metric = "bytes_before_output"
	AfterOutput    Metric = "bytes_after_output"
)

// Metrics holds the counts of a case that are not zero.
type Metrics map[Metric]int64

// Raise sets a metric to n, unless it is that large already.
func (m *Metrics) Raise(metric Metric, n int64) {
	if n <= (*m)[metric] {
		return
	}
	if *m == nil {
		*m = Metrics{}
	}
	(*m)[metric] = n
}

// RaiseAll calls [Metrics.Raise] for each of other metrics.
func (m *Metrics) RaiseAll(others Metrics) {
	for metric, n := range others {
		m.Raise(metric, n)
	}
}

// MarshalJSON writes the metrics of format 1 in their first order, since results are stored under
// the hash of their text. Other metrics follow by name.
func (m Metrics) MarshalJSON() ([]byte, error) {
	var members [][]byte
	first := []Metric{GapBytes, GuardBytes, InputBytes, Unwritten, Unstable, Wobbling}
	for i, metric := range slices.Concat(first, slices.Sorted(maps.Keys(m))) {
		if n, ok := m[metric]; ok && (i < len(first) || !slices.Contains(first, metric)) {
			name, _ := json.Marshal(metric) // A string always encodes.
			members = append(members, fmt.Appendf(name, ":%d", n))
		}
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}
