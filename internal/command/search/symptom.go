package search

import (
	"slices"

	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/internal/defects"
	"github.com/fftdrift/fftdrift/internal/judge"
	"github.com/fftdrift/fftdrift/internal/model"
)

// Symptom is the way in which a case fails. The zero Symptom is no failure.
type Symptom struct {
	Verdict judge.Verdict `json:"verdict"`
	// Defect is the gravest one. There is none in a refusal or a degraded result.
	Defect judge.Kind `json:"defect,omitempty"`
}

// symptomOf returns how a result fails, on its own or against a sound one, which may be nil.
func symptomOf(good, bad *baselines.Result) Symptom {
	c := judge.One(good, bad)
	if found := c.New.Defects; len(found) > 0 {
		return Symptom{found[0].Verdict, found[0].Kind}
	}
	if c.Fails {
		return Symptom{Verdict: c.Verdict}
	}
	return Symptom{}
}

func (s Symptom) String() string {
	switch {
	case s.Defect != 0 && s.Defect != judge.OverLimit:
		return s.Defect.String()
	case s.Verdict == judge.Failed:
		return "refusal"
	default:
		return s.Verdict.String()
	}
}

// catalogued returns the record that explains all that is wrong with a result, or nil.
func catalogued(r *baselines.Result, on model.Environment) *defects.Record {
	return judge.Alone(r, on).Defect
}

// isOldNews reports whether a hunt may set aside what a record explains. One that was only read about has no
// measured edges, so to meet it is a finding.
func isOldNews(r *defects.Record) bool { return r != nil && r.Measured() }

func sound(r *baselines.Result) bool {
	if r == nil {
		return false
	}
	c := judge.One(nil, r)
	return c.Tested() && len(c.Findings) == 0
}

func unproven(r *baselines.Result) bool {
	return slices.ContainsFunc(judge.One(nil, r).Findings, func(f judge.Finding) bool { return f.Kind == judge.Unproven })
}

// describe says what is wrong with a result, or why it did not run.
func describe(r *baselines.Result) string {
	found := judge.Defects(r)
	if len(found) == 0 {
		return r.Detail
	}
	return judge.Describe(found)
}
