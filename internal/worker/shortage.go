package worker

import (
	"errors"
	"fmt"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/worker/wire"
)

const (
	// kernelBytes allows for the kernels and tables that cuFFT loads, and for their local memory.
	kernelBytes = 256 << 20
	// worstWorkArea is the most complex values that cuFFT's guide lets a plan take for each point.
	worstWorkArea = 8
)

// blameShortage turns an error into a lack of memory if the GPU has less room than the plan may need,
// since cuFFT often reports that as an internal error. With more room it asks for a second try, since the
// GPU may have been full a moment before. Call it before the plan's memory is freed.
func (s *server) blameShortage(plan model.Plan, measuredWorkArea int64, err error) error {
	fault, isFault := errors.AsType[*wire.Fault](err)
	meter, metered := s.arena.device.(interface{ FreeBytes() (int64, error) })
	if !isFault || fault.Status != model.Errored || !metered {
		return err
	}
	need := int64(kernelBytes)
	// A plan that is executing has its work area already, but a module plans inside its one call.
	if _, remote := s.library.(Remote); remote || fault.Stop.Phase == model.Planning {
		members := plan.Batch
		if plan.WorkArea || plan.StaysOnGPU() && !remote {
			members, need = 1, need+measuredWorkArea // Only its tables are unknown.
		}
		values := worstWorkArea * members * array.Count(plan.Dims) * max(plan.Threads+plan.Alive, 1)
		need += int64(values * 2 * max(plan.Precision.Size(), array.F32.Size()))
	}
	// A broken context cannot tell its free memory, and its error stands.
	free, unknown := meter.FreeBytes()
	if unknown == nil && free < need {
		text := fmt.Sprintf("out of GPU memory: %v, with %d MiB free where it may need %d", err, free>>20, need>>20)
		return &wire.Fault{Status: model.Skipped, Retry: true, Text: text}
	}
	fault.Retry = unknown == nil
	return err
}
