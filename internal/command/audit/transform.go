package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/cmplx"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/fftdrift/fftdrift/array"
	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/compare"
	"github.com/fftdrift/fftdrift/harness"
	"github.com/fftdrift/fftdrift/internal/command/capture"
	"github.com/fftdrift/fftdrift/internal/defects"
	"github.com/fftdrift/fftdrift/internal/judge"
	"github.com/fftdrift/fftdrift/internal/model"
)

// keptBytes bounds the inputs that one audit adds to the store, after the first.
const keptBytes = 256 << 20

// Transform is the executions of one case in one run.
type Transform struct {
	// Name is that of the case that has noise in place of the program's data.
	Name string `json:"name"`
	Judgement
	Executions int64 `json:"executions"`
	// Judged counts the executions that were held against the exact answer: by some of their batch members, if Sampled is set.
	Judged  int  `json:"judged"`
	Sampled bool `json:"sampled,omitempty"`
	// NonFiniteInputs counts those that were not, because a NaN or an infinity came in.
	NonFiniteInputs int `json:"non_finite_inputs,omitempty"`
	// InGraphs counts those that were captured in a graph, whose replays cannot be seen.
	InGraphs int64 `json:"in_graphs,omitempty"`
	// L2 is the largest error, in u. Asymmetry is the furthest that a C2R input was from Hermitian, over its norm.
	L2        float64         `json:"l2"`
	Asymmetry float64         `json:"asymmetry,omitempty"`
	Defect    *defects.Record `json:"defect,omitempty"`
	// Repro is a command that writes a program for the first wrong execution.
	Repro string `json:"repro,omitempty"`

	wrong   *baselines.Result
	wrongAt int64
	blame   string // what is wrong with its input
	unseen  string // why it could not be judged
	nonZero bool   // a judged input was not all zero, so it can speak for executions that were not seen
	plan    string // its name with no stream, which a graph always needs
}

// note changes what is known of a case.
func (s *sampler) note(c cases.Case, change func(*Transform)) { s.noteName(c.String(), change) }

func (s *sampler) noteName(name string, change func(*Transform)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.transforms[name] == nil {
		s.transforms[name] = &Transform{Name: name}
	}
	change(s.transforms[name])
}

// sample is the input of a [dense] case.
type sample []byte

func (s sample) Input(string) ([]byte, error) { return s, nil }

// judge holds a window against the exact answer, and reports whether it has one.
func (s *sampler) judge(e *capture.Execution, w *window) bool {
	given, got := gather(w.in, w.input), gather(w.out, w.output)
	largest := 0.0
	for _, v := range given.Floats() {
		largest = max(largest, math.Abs(v))
	}
	if !(largest <= math.MaxFloat64) {
		return false
	}
	part := dense(e.Case, w.in.Batch)
	stage := part.Stages()[0]
	in, _ := part.Input(sample(given.Data)) // It has the right size. For C2R, it is made Hermitian.
	want := part.Answers(in)[0]
	var asymmetry float64
	if part.Kind == model.C2R {
		want.Floors, asymmetry = asymmetryOf(given, in, part.Batch)
	}
	out := harness.Measure(part, stage, got, want)
	if extent := out.Errors.Extent; extent != nil {
		extent.Before, extent.After = extent.Before+w.first, extent.After+e.Case.Batch-w.first-part.Batch
	}
	result := &baselines.Result{Case: e.Case, Named: true, Status: model.Ran, Outputs: []baselines.Output{out}, Watch: model.Metrics{}}
	if w.inputAfter != nil {
		result.Watch[model.InputBytes] = differing(given.Data, gather(w.in, w.inputAfter).Data)
	}
	if w.outBefore != nil {
		w.out.Scatter(w.outBefore, got.Data)
		result.Watch[model.GapBytes] = differing(w.outBefore, w.output)
	}
	blame := ""
	// The steps before a transform may enlarge rounding, but not to half of the digits.
	if asymmetry > math.Sqrt(part.Precision.Unit()) {
		for _, d := range compare.DiagnoseC2RInput(stage.Problem, given) {
			blame = d.Message
		}
	}
	if out.Errors.OutOfRange > 0 {
		blame = fmt.Sprintf("the exact result overflows %s in %s: scale the input down, as by 1/%d, or use a wider format",
			part.Precision, judge.Count(out.Errors.OutOfRange, "bin"), array.Count(part.Dims))
	}
	s.note(e.Case, func(t *Transform) {
		t.Asymmetry, t.nonZero = max(t.Asymmetry, asymmetry), t.nonZero || largest > 0
		if blame != "" {
			t.blame = cmp.Or(t.blame, fmt.Sprintf("the program is at fault: in execution %d, %s", e.Number, blame))
			return
		}
		t.L2 = max(t.L2, out.Errors.L2)
		if t.wrong == nil && len(judge.Defects(result)) > 0 {
			t.wrong, t.wrongAt, t.Repro = result, e.Number, s.auditor.repro(e.Case, in, part.Batch)
		}
	})
	return true
}

// asymmetryOf measures a half spectrum against its Hermitian form. cuFFT may do as it likes with the difference, so each
// member's errors are held against a floor of which that is a few roundings.
func asymmetryOf(given, hermitian array.Array, members int) (floors []compare.Scale, share float64) {
	if bytes.Equal(given.Data, hermitian.Data) {
		return nil, 0
	}
	floors = make([]compare.Scale, members)
	var off, norm float64
	rounding, each := 2*given.Precision.Unit(), given.Len()/members
	for i := range given.Len() {
		v := given.At(i)
		norm = math.Hypot(norm, cmplx.Abs(v))
		if d, floor := cmplx.Abs(v-hermitian.At(i)), &floors[i/each]; d > 0 {
			off, floor.RMS, floor.Peak = math.Hypot(off, d), math.Hypot(floor.RMS, d/rounding), floor.Peak+d/rounding
		}
	}
	return floors, off / max(norm, math.SmallestNonzeroFloat64)
}

func differing(a, b []byte) (n int64) {
	if bytes.Equal(a, b) {
		return 0
	}
	for i := range a {
		if a[i] != b[i] {
			n++
		}
	}
	return n
}

// repro keeps the input of some members, and returns the command for it. If it cannot be kept, the command has noise in its place.
func (a *auditor) repro(c cases.Case, in array.Array, members int) string {
	if a.storedBytes == 0 || a.storedBytes+len(in.Data) <= keptBytes {
		own := c
		own.Batch = members
		own, err := own.WithData(in.Data)
		if err == nil {
			err = a.Store.AddInput(in.Data)
		}
		if err == nil {
			c, a.storedBytes = own, a.storedBytes+len(in.Data)
		} else {
			a.say("The input of %s was not kept: %v.", c, err)
		}
	}
	return shellescape.QuoteCommand(append([]string{"fftdrift", "repro", c.String()}, a.StoreFlags...))
}

// conclude joins the samples with all the calls of a run, and returns its transforms, the worst first.
func (s *sampler) conclude(calls []capture.Call, library model.Library) []*Transform {
	for _, c := range calls {
		s.noteName(c.Name, func(t *Transform) {
			t.Executions += c.Executions
			switch {
			case c.Hidden != nil:
				t.doubt("%s could not be seen: %v", judge.Count(int(c.Executions), "execution"), c.Hidden)
				return
			case c.Status != 0:
				t.add(judge.Found(judge.Error, fmt.Sprintf("cuFFT gave status %d in %s", c.Status, judge.Count(int(c.Executions), "execution"))))
			case c.InGraph:
				t.InGraphs += c.Executions
				t.unseen = cmp.Or(t.unseen, "it runs only in a graph, whose replays cannot be seen: run it once outside the graph, on data that is not all zero")
			}
			c.Case.Stream = false
			t.plan = c.Case.String()
		})
	}
	covered := map[string]bool{"": true}
	for _, t := range s.transforms {
		covered[t.plan] = covered[t.plan] || t.nonZero
	}
	for _, t := range s.transforms {
		t.conclude(library, covered[t.plan])
	}
	return slices.SortedFunc(maps.Values(s.transforms), func(a, b *Transform) int {
		return cmp.Or(cmp.Compare(b.Verdict, a.Verdict), cmp.Compare(b.Executions, a.Executions), cmp.Compare(a.Name, b.Name))
	})
}

func (t *Transform) conclude(library model.Library, covered bool) {
	t.add()
	if t.wrong != nil {
		c := judge.Alone(t.wrong, model.Environment{Library: library})
		t.Defect = c.Defect
		c.Findings[0].Text = fmt.Sprintf("in execution %d, %s", t.wrongAt, c.Findings[0].Text)
		t.add(c.Findings...)
	}
	switch {
	case t.blame != "":
		t.add(judge.Found(judge.BadInput, t.blame))
	case covered || t.Judged > 0 && t.InGraphs == 0 || t.Outcome != judge.Passed:
	case t.NonFiniteInputs > 0:
		t.doubt("a NaN or an infinity came in at every execution that was sampled, so look for its cause before this transform")
	default:
		t.doubt("%s", cmp.Or(t.unseen, "its buffers could not be copied"))
	}
}
