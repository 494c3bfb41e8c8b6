package harness

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fftdrift/fftdrift/cases"
)

func TestTheQueueHoldsEveryCaseOnce(t *testing.T) {
	t.Parallel()
	var selection cases.Selection
	var places []int
	for n := range 50 {
		selection.Add(cases.MustParse(fmt.Sprintf("c2c-f32-%d-noise", n+1)), true)
		places = append(places, n)
	}
	order := func(inOrder bool) (order []int) {
		for _, q := range newQueue(Job{Cases: selection.Entries, InOrder: inOrder}) {
			assert.Equal(t, selection.Entries[q.index], q.Entry)
			order = append(order, q.index)
		}
		return order
	}
	assert.Equal(t, places, order(true))
	assert.ElementsMatch(t, places, order(false))
	assert.False(t, slices.IsSorted(order(false)))
}
