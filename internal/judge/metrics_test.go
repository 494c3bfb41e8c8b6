package judge

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fftdrift/fftdrift/internal/model"
)

func TestAnUnknownMetricIsNeverExcused(t *testing.T) {
	r := &nodeRun("a", "x", 2, model.Metrics{"leaked_bytes": 7}).Results[0]
	c := One(r, r)
	assert.True(t, c.Fails)
	assert.Contains(t, c.Reason, `"leaked_bytes"`)
}

func TestAHangAmongOtherCasesIsADoubt(t *testing.T) {
	_, outcome := Decide(New, One(nil, &nodeRun("a", "x", 2, model.Metrics{model.HangsShared: 1}).Results[0]).Findings)
	assert.Equal(t, CouldNotTell, outcome)
}
