// Package defects is the catalogue of cuFFT's known defects: one record for each cause, with the
// transforms and the releases that it touches. It answers from data alone, and needs no GPU.
package defects

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/internal/enum"
	"github.com/fftdrift/fftdrift/internal/releases"
	"github.com/fftdrift/fftdrift/internal/tomlfile"
)

// Record is one cause of failures in cuFFT. As text, and so in JSON, it is its id.
type Record struct {
	ID    string `toml:"id" json:"id"`
	Title string `toml:"title" json:"title"`
	Class Class  `toml:"class" json:"class"`
	// Touches says in words which transforms the rules select.
	Touches string `toml:"touches" json:"touches"`
	Effect  string `toml:"effect" json:"effect"`
	// Contract says what NVIDIA's guide to cuFFT lets a caller expect of such a call.
	Contract string `toml:"contract" json:"contract"`
	// Symptoms lists the ways in which a case can fail by this cause.
	Symptoms []Symptom `toml:"symptoms" json:"symptoms"`
	// OnlyIn holds the releases of each symptom that the record's other releases do not have.
	OnlyIn map[Symptom]releases.Span `toml:"only_in" json:"-"`
	// MostExcess, if set, is the largest error that this cause explains, as a multiple of the limit.
	MostExcess float64 `toml:"most_excess" json:"-"`
	// Erratic, if set, holds the releases whose wrong values depend on what the process ran before.
	Erratic *releases.Span `toml:"erratic" json:"-"`
	// OnlyPastOutput says that what is written outside the buffers lies after the output.
	OnlyPastOutput bool `toml:"only_past_output" json:"-"`
	// OnlyInPlanning says that no error comes from executing a plan.
	OnlyInPlanning bool `toml:"only_in_planning" json:"-"`
	// ShowsOnlyWith, if set, is what a case needs to fail by this cause. A program may meet it without that.
	ShowsOnlyWith *trait `toml:"shows_only_with" json:"-"`
	// PastFirstRow says that the first row of the output is sound.
	PastFirstRow bool          `toml:"past_first_row" json:"-"`
	Releases     releases.Span `toml:"releases" json:"releases"`
	// Untried, if set, holds later releases that may still have the defect. Such a record has no rules or calls.
	Untried *releases.Span `toml:"untried" json:"-"`
	// FirstGood is the first CUDA release, such as 12.4, that is known to get the record's transforms
	// right. It is empty if the newest release has the defect.
	FirstGood string `toml:"first_good" json:"first_good_release,omitempty"`
	// Architectures, if set, holds the compute capabilities that the record is for.
	Architectures *releases.Span `toml:"architectures" json:"architectures,omitempty"`
	// Statuses names the errors that cuFFT returns for this cause, such as CUFFT_INTERNAL_ERROR.
	Statuses []string `toml:"statuses" json:"statuses,omitempty"`
	// Calls holds, for each framework in which one was found, a few lines of Python that meet the defect.
	// They were run on a GPU if the record was reproduced, and are as reported if it was not.
	Calls map[Framework]string `toml:"calls" json:"calls,omitempty"`
	// GPUs is empty for a record that rests only on its sources.
	GPUs []string `toml:"gpus" json:"gpus"`
	// Smallest is nil, and there are no rules, if no case can show the defect.
	Smallest *cases.Case `toml:"smallest" json:"smallest_case,omitempty"`
	// WayRound is a full sentence. SoundCase is Smallest with that advice followed, if a case can say so.
	WayRound  string      `toml:"way_round" json:"way_round"`
	SoundCase *cases.Case `toml:"sound_case" json:"way_round_case,omitempty"`
	Sources   []string    `toml:"sources" json:"sources,omitempty"`
	// Scope holds the conditions that all of the rules share. Its answer is not used.
	Scope rule   `toml:"scope" json:"-"`
	Rules []rule `toml:"rules" json:"-"`
}

// Symptom is the word for one way to fail: a kind of defect, as reports spell it, or [Degraded].
type Symptom string

// Degraded is the symptom of sound values that are much less accurate than the baseline's.
const Degraded Symptom = "degraded"

// Class says how grave a record is.
type Class uint8

// The classes.
const (
	Fault        Class = iota + 1 // a valid call gives wrong results, fails, or harms memory
	AccuracyLoss                  // the error is larger than it need be, which breaks no promise
	Pitfall                       // the call is outside the contract, and is often reported as a defect
)

var classWords = enum.Words[Class]{Fault: "defect", AccuracyLoss: "accuracy-loss", Pitfall: "outside-contract"}

func (c Class) String() string { return classWords.Of(c) }

// MarshalText implements [encoding.TextMarshaler].
func (c Class) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (c *Class) UnmarshalText(text []byte) error { return classWords.Decode(c, "class", text) }

// MarshalText implements [encoding.TextMarshaler] with the id.
func (r *Record) MarshalText() ([]byte, error) { return []byte(r.ID), nil }

// String returns the id and the title.
func (r *Record) String() string { return r.ID + ": " + r.Title }

// Measured reports whether the record was reproduced on a GPU, and not only read about.
func (r *Record) Measured() bool { return len(r.GPUs) > 0 }

// On reports whether GPUs of a compute capability have the defect. For an unknown one, it must be on all.
func (r *Record) On(architecture string) bool {
	return r.Architectures == nil || r.Architectures.Holds(architecture)
}

// WithinTolerance reports whether the record is a loss of accuracy that leaves the result sound.
func (r *Record) WithinTolerance() bool { return slices.Equal(r.Symptoms, []Symptom{Degraded}) }

// Fix says which release ends the defect, in words that can stand in a list.
func (r *Record) Fix() string {
	if r.FirstGood != "" {
		return "gone in CUDA " + r.FirstGood
	} else if r.Untried != nil {
		return "not known to be fixed"
	}
	return "still in CUDA " + r.Releases.Last
}

//go:embed catalogue.toml
var catalogueText []byte

type catalogueFile struct {
	GPUs []string `toml:"gpus"`
	// Statuses says what gives each of cuFFT's errors, besides the records.
	Statuses map[string]string `toml:"statuses"`
	Records  []*Record         `toml:"record"`
}

var catalogue = sync.OnceValue(func() (c catalogueFile) {
	if err := tomlfile.Decode("catalogue.toml", catalogueText, &c); err != nil {
		panic(err) // It is embedded, and tested.
	}
	return c
})

// All returns every record, in order of id.
func All() []*Record { return slices.Clone(catalogue().Records) }

// MeasuredGPUs returns the models of GPU that the catalogue was measured on, such as H100.
func MeasuredGPUs() []string { return slices.Clone(catalogue().GPUs) }

// OtherCauses says what gives one of cuFFT's errors when no defect does.
func OtherCauses(status string) (string, error) {
	causes, ok := catalogue().Statuses[status]
	if !ok {
		return "", fmt.Errorf("the catalogue has nothing on %s: choose from %s", status, strings.Join(slices.Sorted(maps.Keys(catalogue().Statuses)), ", "))
	}
	return causes, nil
}

// ByID returns the record with an id, given in any letter case.
func ByID(id string) (*Record, error) {
	all := catalogue().Records
	for _, r := range all {
		if strings.EqualFold(r.ID, strings.TrimSpace(id)) {
			return r, nil
		}
	}
	return nil, fmt.Errorf("no defect %q: the ids are %s to %s, and `fftdrift defects --all` lists them", id, all[0].ID, all[len(all)-1].ID)
}
