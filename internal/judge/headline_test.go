package judge

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/cases"
	"github.com/fftdrift/fftdrift/compare"
	"github.com/fftdrift/fftdrift/internal/model"
)

func TestAnOwnCaseWhoseAnswerOverflowsIsNoPass(t *testing.T) {
	run := nodeRun("a", "x", 2, model.Metrics{})
	run.Results = append(run.Results, nodeRun("a", "y", 2, model.Metrics{}).Results[0])
	own := &run.Results[1]
	own.Case, own.Named, own.Outputs[0].Errors.OutOfRange = cases.MustParse("c2c-f16-64-noise"), true, 1
	c := Compare(Question{New: run, Basis: ToleranceAlone})
	assert.Equal(t, CouldNotTell, c.Outcome)
	assert.Contains(t, c.Headline, "not fully judged")
}

func TestAHeadlineIsOneShortAnswer(t *testing.T) {
	part, whole := nodeRun("part", "x", 2, model.Metrics{}), nodeRun("whole", "x", 2, model.Metrics{})
	whole.Results = append(whole.Results, baselines.Result{Case: cases.MustParse("c2c-f32-8-noise+callback"), Status: model.Skipped})
	asked := new(cases.Selection)
	asked.Add(part.Results[0].Case, false)

	skipping := Compare(Question{Old: part, New: whole, Basis: Given})
	assert.Equal(t, "No regression in CUDA 12.2 from part to whole: 1 case judged.", skipping.Headline)
	assert.Equal(t, 1, skipping.Coverage.Skipped)
	narrower := Compare(Question{Old: whole, New: part, Basis: Given, Asked: asked})
	assert.Equal(t, 1, narrower.Unasked)
	assert.Equal(t, "No regression in any of 2 comparisons: CUDA 12.2.", Join(skipping, narrower).Headline)

	picked := Compare(Question{Old: whole, New: whole, Basis: Promoted, Asked: asked})
	assert.Contains(t, picked.Warnings, "The run is held against itself, so no change can show.")
	assert.Equal(t, CouldNotTell, Compare(Question{Old: whole, New: whole, Basis: Given, Asked: asked}).Outcome)

	assert.Equal(t, "Could not tell: the store is locked.", Unanswered("the store is locked: "+strings.Repeat("wait, ", 30)).Headline)
	assert.Equal(t, "Could not tell: it was skipped.", Unanswered("it was skipped (no memory (why: "+strings.Repeat("wait, ", 30)+"))").Headline)
	assert.Equal(t, "Could not tell: it is locked.", Unanswered("it is locked: open("+strings.Repeat("folder/", 30)+")").Headline)
}

func TestAFindingGivesThePlainFactFirst(t *testing.T) {
	run, err := baselines.Builtin("cuda-13.3")
	require.NoError(t, err)
	result := run.ByName()["r2c-f32-8384-noise+callback"]
	assert.Regexp(t, `^every bin is zero \(`, One(nil, result).Seen)

	out := result.Outputs[0]
	out.Errors.Extent = &compare.Extent{Bins: 4000, Members: 1}
	partly := *result
	partly.Outputs = []baselines.Output{out}
	assert.Regexp(t, `^4000 bins are wrong \(`, One(nil, &partly).Seen)
}
