package judge

import (
	"slices"
	"strings"

	"github.com/fftdrift/fftdrift/compare"
	"github.com/fftdrift/fftdrift/internal/model"
)

// Finding is one thing that keeps a result from being tested and sound.
type Finding struct {
	Kind    Kind    `json:"kind"`
	Verdict Verdict `json:"verdict"`
	Location
	// Size counts elements or bytes. For [OverLimit] it is the error over its limit, for a [Leak] the bytes
	// of each plan, and for what has no size it is 1.
	Size float64 `json:"size"`
	// broad holds, for [OverLimit], the L2 and the peak error over their limits. Size may be a single bin's.
	broad [2]float64
	// Text is for readers. No rule looks at it.
	Text string `json:"text"`
	// Excuse is the offer that covers the finding, if one does.
	Excuse *Offer `json:"-"`
}

// Found returns a finding that has no place or size.
func Found(kind Kind, text string) Finding {
	return Finding{Kind: kind, Verdict: kinds[kind].verdict, Size: 1, Text: text}
}

// as returns the finding with another verdict.
func (f Finding) as(v Verdict) Finding {
	f.Verdict = v
	return f
}

// Location is where a finding is, and how far it reaches.
type Location struct {
	Site
	// Guards holds the sides of the buffers that a [GuardWrite] went past.
	Guards guardSet `json:"-"`
	// Extent holds the bins and the batch members that are wrong by more than rounding. It is only a
	// bound unless Counted is set.
	Extent  compare.Extent `json:"-"`
	Counted bool           `json:"-"`
}

// Site is the part of a case that a finding is in.
type Site struct {
	Stage string `json:"stage,omitempty"`
	// Shared marks a finding on a plan that other cases had used.
	Shared bool `json:"-"`
	// Stop says where and how a case ended that did not finish.
	Stop model.Stop `json:"-"`
	// Metric is the one that counted the finding, if any did.
	Metric model.Metric `json:"-"`
	// Digest stands for the wrong values of a [RepeatMismatch], whose members and sizes are not measured.
	Digest int64 `json:"-"`
}

// guardSet has a bit for each of [guards].
type guardSet uint8

const allGuards = ^guardSet(0)

// pastOutput is the last of the guards.
const pastOutput guardSet = 1 << 5

var guards = []model.Metric{model.BeforeWorkArea, model.AfterWorkArea, model.BeforeInput, model.AfterInput, model.BeforeOutput, model.AfterOutput}

// Kind tells findings apart, so that an excuse for one cannot cover another.
type Kind uint8

// The kinds. Those up to [Leak] are defects of a result on its own, the gravest first.
const (
	Crash Kind = iota + 1
	Hang
	Error
	IntermittentHang
	UnknownMetric
	Unwritten
	NonFinite
	OverLimit
	RepeatMismatch
	DefaultsMismatch
	GuardWrite
	GapWrite
	InputWrite
	Instability
	ReplayMismatch
	ThreadMismatch
	PlanReuse
	Leak

	Absence      // the baseline has the case, and the run does not
	LostSupport  // it is refused, where the baseline gave right values
	Degradation  // the error has doubled, or single bins stand out
	Distance     // two results are further apart than rounding explains, with no exact answer to say which is right
	Disagreement // another GPU of this model gives another result
	BadInput     // a program gave cuFFT an input whose transform is not defined, or does not fit the format
	Fragile      // a program fails once its transforms are rounded otherwise

	AnyLoss // the error has grown significantly
	Change  // a bit or the status differs from the baseline's
	Refusal
	Slowdown

	NotRun    // it was skipped or refused
	Unproven  // it may have a defect, and the run cannot show whether it does
	NotJudged // it ran, and a part of it could not be judged
)

func (k Kind) String() string { return kinds[k].word }

// MarshalText implements [encoding.TextMarshaler].
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// Describe says what each finding is.
func Describe(findings []Finding) string {
	var texts []string
	for _, f := range findings {
		if f.Text != "" {
			texts = append(texts, f.Text)
		}
	}
	return strings.Join(slices.Compact(texts), "; ")
}

// when returns a text if a condition holds, and otherwise "".
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
