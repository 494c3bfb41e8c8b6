package judge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fftdrift/fftdrift/baselines"
	"github.com/fftdrift/fftdrift/internal/envdiff"
	"github.com/fftdrift/fftdrift/internal/model"
)

// Group is the GPUs of one model that ran one label, and so should agree bit for bit.
type Group struct {
	Label string `json:"label"`
	Model string `json:"model"`
	// Members holds the [Place] of each GPU.
	Members []string `json:"members"`
	Odd     []Odd    `json:"odd,omitempty"`
}

// Odd is a GPU that stands apart from its group. Its own comparison fails, or is in doubt.
type Odd struct {
	Place  string   `json:"place"`
	Host   string   `json:"host"`
	UUID   string   `json:"uuid,omitempty"`
	Run    string   `json:"run"`
	Reason string   `json:"reason"`
	Cases  []string `json:"cases,omitempty"` // whose results differ from its peers'
}

// Place names where a run was made: "node7 GPU 3".
func Place(run *baselines.Run) string {
	if e := run.Environment; e.GPU.Model != "" {
		return fmt.Sprintf("%s GPU %d", e.Host, e.GPU.Index)
	}
	return run.Environment.Host
}

// peer is one GPU of a group, while it is held against the rest.
type peer struct {
	*Comparison
	differing, skipped []string
	undecided          int // of the differing cases, those where no result had a majority
	// lacking counts the cases that most of its peers have and it does not, and extra those that it has and most do not.
	lacking, extra int
}

// Peers holds GPUs against the others of their label and model, given a comparison for each. A
// case fails where its bits differ from theirs, since rounding cannot explain that.
func Peers(comparisons []*Comparison) (groups []Group) {
	for _, members := range partition(comparisons, func(c *Comparison) string { return c.New.Model() + "\n" + c.New.Label }) {
		g := Group{Label: members[0].New.Label, Model: members[0].New.Model()}
		setups := bySoftware(members)
		slices.SortStableFunc(setups, func(a, b []*Comparison) int { return cmp.Compare(len(b), len(a)) })
		for i, setup := range setups {
			for _, p := range comparePeers(setup) {
				var usual *Comparison
				if i > 0 {
					usual = setups[0][0]
				}
				g.add(p, len(setup)-1, usual)
			}
		}
		groups = append(groups, g)
	}
	return groups
}

// partition groups items by a key, in the order of the keys.
func partition[T any](items []T, key func(T) string) (parts [][]T) {
	byKey := map[string][]T{}
	for _, item := range items {
		k := key(item)
		byKey[k] = append(byKey[k], item)
	}
	for _, k := range slices.Sorted(maps.Keys(byKey)) {
		parts = append(parts, byKey[k])
	}
	return parts
}

// add takes in a member. usual is one with the group's commonest software, if this one has other.
func (g *Group) add(p *peer, others int, usual *Comparison) {
	var reasons []string
	if n := len(p.differing); n > 0 {
		reason := fmt.Sprintf("differs from %s of its model in %s", Count(others, "other GPU"), Count(n, "case"))
		if p.undecided == n {
			reason += ", with no majority to say which is right"
		}
		reasons = append(reasons, reason)
	}
	doubt := func(reason string) {
		reasons, p.Doubts = append(reasons, reason), append(p.Doubts, Place(p.New)+" "+reason)
	}
	if n := len(p.skipped); n > 0 {
		doubt(fmt.Sprintf("skipped %s that its peers ran, such as %s", Count(n, "case"), p.skipped[0]))
	}
	if p.lacking+p.extra > 0 {
		doubt(fmt.Sprintf("ran other cases than its peers: it lacks %d of theirs, and has %d that they lack", p.lacking, p.extra))
	}
	if usual != nil {
		for _, change := range envdiff.Between(usual.New.Environment, p.New.Environment) {
			if slices.Contains(softwareParts, change.Part) {
				doubt(fmt.Sprintf("has %s %s, where %s has %s", change.Part, change.New, Place(usual.New), change.Old))
			}
		}
	}
	g.Members = append(g.Members, Place(p.New))
	if reasons != nil {
		e := p.New.Environment
		g.Odd = append(g.Odd, Odd{Place(p.New), e.Host, e.GPU.UUID, p.New.Name, strings.Join(reasons, "; "), p.differing})
		p.conclude()
	}
}

// vote is what one GPU gave for a case.
type vote struct {
	*Case
	from *peer
}

// comparePeers compares GPUs of one model that have the same software.
func comparePeers(setup []*Comparison) (peers []*peer) {
	votes := map[string][]vote{}
	for _, c := range setup {
		p := &peer{Comparison: c}
		peers = append(peers, p)
		for _, k := range c.Cases {
			if k.New != nil && !k.exempt() {
				votes[k.Name] = append(votes[k.Name], vote{k, p})
			}
		}
	}
	usualCases := 0
	for _, name := range slices.Sorted(maps.Keys(votes)) {
		usual := one(2*len(votes[name]) >= len(peers))
		usualCases += usual
		tried := slices.DeleteFunc(slices.Clone(votes[name]), func(v vote) bool { return !v.New.tried() })
		for _, v := range votes[name] {
			v.from.lacking, v.from.extra = v.from.lacking-usual, v.from.extra+1-usual
			if !v.New.tried() && len(tried) > 0 && !v.NeedsSpareGPU() {
				v.from.skipped = append(v.from.skipped, name)
			}
		}
		if groups := partition(tried, vote.signature); len(groups) > 1 {
			outvote(groups)
		}
	}
	for _, p := range peers {
		p.lacking += usualCases
	}
	return peers
}

// signature is equal for results that agree. Wrong or unstable bits may be chance, so
// for those only the kinds of the defects count.
func (v vote) signature() string {
	signature := v.New.Status.String()
	for _, d := range v.New.Defects {
		if d.Kind != Leak { // A small leak may show on one GPU and not on the next, and no GPU causes it.
			signature += " " + d.Kind.String()
		}
	}
	if v.New.rightValues() && !slices.ContainsFunc(v.New.Defects, func(d Finding) bool { return d.Verdict == Unstable }) {
		for _, out := range v.New.Outputs {
			signature += string(out.Digest[:])
		}
		signature += strconv.FormatInt(v.New.Watch[model.RepeatsDigest], 16)
	}
	return signature
}

// outvote fails all but the most credible group: a sound one, else the largest, else the one
// with the baseline's bits. If two are as credible, it fails them all.
func outvote(groups [][]vote) {
	credit := func(group []vote) []int {
		return []int{one(group[0].New.sound()), len(group), one(group[0].Old.tried() && !group[0].Changed)}
	}
	slices.SortStableFunc(groups, func(a, b []vote) int { return slices.Compare(credit(b), credit(a)) })
	tied := slices.Equal(credit(groups[0]), credit(groups[1]))
	for _, group := range groups[one(!tied):] {
		for _, v := range group {
			v.Findings = append(v.Findings, Found(Disagreement, ""))
			v.conclude()
			v.from.differing, v.from.undecided = append(v.from.differing, v.Name), v.from.undecided+one(tied)
		}
	}
}

func one(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
