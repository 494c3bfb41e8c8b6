// Package releases is the table of CUDA's releases, and the parser of the words that name them.
package releases

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/fftdrift/fftdrift/internal/model"
	"github.com/fftdrift/fftdrift/internal/tomlfile"
)

// Release is a cuFFT, and what the table knows of it.
type Release struct {
	CUDA  string `toml:"cuda" json:"cuda,omitempty"` // such as 12.3; empty if it is not the cuFFT of a release in the table
	CuFFT string `toml:"cufft" json:"cufft"`         // as the library reports itself, such as 11.0.12
	Build string `toml:"build" json:"-"`             // the number that follows that in a package's version
	// Update is set, and CuFFT is empty, for an update of CUDA, such as 11.3.0, whose cuFFT the table does not know.
	Update string `toml:"-" json:"update,omitempty"`
	// Measured is true if the catalogue of defects rests on runs of the release on a GPU.
	Measured bool `toml:"measured" json:"measured"`
	// Unmapped is true if those runs lack the sweeps, which show where a defect ends.
	Unmapped bool `toml:"unmapped" json:"-"`
	// Caveat is a sentence on what the catalogue's answer for some transforms does not say of this release.
	Caveat string `toml:"caveat" json:"-"`
	// NamedOnly keeps the release out of most ranges: see [Parse].
	NamedOnly bool `toml:"named_only" json:"-"`
	// Source is nil if the table does not say where to fetch the library.
	Source *Source `toml:"source" json:"-"`
}

// Source is some files in some packages of conda-forge.
type Source struct {
	Packages []string       `toml:"packages"` // each NAME=VERSION
	Files    []string       `toml:"files"`
	Pins     map[string]Pin `toml:"pins"` // by platform
}

// Pin holds a build for each package of a source, and a hash for each file.
type Pin struct {
	Builds []string       `toml:"builds"`
	SHA256 []model.Digest `toml:"sha256"`
}

// FullVersion returns the cuFFT's version with any build number, such as 11.0.12.1.
func (r Release) FullVersion() string { return strings.TrimSuffix(r.CuFFT+"."+r.Build, ".") }

// Word returns the word that names r alone.
func (r Release) Word() string {
	if r.CUDA == "" {
		return CuFFTPrefix + r.FullVersion()
	}
	return CUDAPrefix + cmp.Or(r.Update, r.CUDA)
}

func (r Release) String() string {
	if r.CUDA == "" {
		return "cuFFT " + r.CuFFT
	} else if r.Update != "" {
		return "CUDA " + r.Update
	}
	return fmt.Sprintf("CUDA %s (cuFFT %s)", r.CUDA, r.CuFFT)
}

//go:embed releases.toml
var tableText []byte

type tableFile struct {
	Releases  []Release          `toml:"release"`
	Builds    []Release          `toml:"build"`
	Updates   map[string]string  `toml:"updates"`
	Wheels    []wheels           `toml:"pytorch"`
	FirstCUDA map[string]string  `toml:"first_cuda"`
	Compilers map[string]*Source `toml:"compilers"` // by CUDA release
	Drivers   []Driver           `toml:"driver"`
	SDK       *Source            `toml:"sdk"`
}

var table = sync.OnceValue(func() (t tableFile) {
	if err := tomlfile.Decode("releases.toml", tableText, &t); err != nil {
		panic(err) // It is embedded, and tested.
	}
	return t
})

// All returns the table's releases, oldest first.
func All() []Release { return slices.Clone(table().Releases) }

// Newest returns the last of them.
func Newest() Release { return table().Releases[len(table().Releases)-1] }

// Builds returns the table's other versions of cuFFT, which only cufft:VERSION names.
func Builds() []Release { return slices.Clone(table().Builds) }

// FirstCUDA returns the first release that has code for a compute capability, or "".
func FirstCUDA(architecture string) string { return table().FirstCUDA[architecture] }

// Compilers returns the source of the release's own NVRTC and nvJitLink, or nil.
func (r Release) Compilers() *Source { return table().Compilers[r.CUDA] }

// SDK returns the source of what cufft-worker is compiled against.
func SDK() *Source { return table().SDK }

// Driver is NVIDIA's forward-compatibility package of a driver.
type Driver struct {
	Version string `toml:"version"`
	Source  Source `toml:"source"`
}

// Drivers returns the table's drivers, oldest first.
func Drivers() []Driver { return slices.Clone(table().Drivers) }

// DriverOf returns the newest of them that has a version.
func DriverOf(version model.Version) (Driver, error) {
	var known []string
	for _, d := range slices.Backward(table().Drivers) {
		if version.Covers(d.Version) {
			return d, nil
		}
		known = append(known, d.Version)
	}
	return Driver{}, fmt.Errorf("this fftdrift fetches only %s: for another, unpack NVIDIA's cuda-compat package and give its folder", strings.Join(known, ", "))
}

// Of returns the release of a library, which has no CUDA if the table lacks it. A Python module has
// the release of the cuFFT that it loaded.
func Of(library model.Library) Release {
	if library.Backend != model.CuFFT {
		return OfCuFFT(library.CuFFT)
	}
	for _, r := range table().Releases {
		if r.CuFFT == library.Version && r.Source != nil && r.Source.hasFile(library.SHA256) {
			return r
		}
	}
	return OfCuFFT(library.FullVersion())
}

func (s *Source) hasFile(hash model.Digest) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.Pins)), func(p Pin) bool { return slices.Contains(p.SHA256, hash) })
}

// OfCuFFT is [Of] for a version of cuFFT, whatever build number it ends in. Where two releases differ only in
// that number, as CUDA 11.6 and 11.7 do, it is the later unless the number says otherwise.
func OfCuFFT(version string) Release {
	found := Release{CuFFT: version}
	for _, r := range table().Releases {
		if version == r.FullVersion() {
			return r
		} else if strings.HasPrefix(version+".", r.CuFFT+".") {
			found = r
		}
	}
	return found
}

// Neighbours returns the nearest measured release on each side of one that was not measured. An unknown
// update may lie on either side of its own release, so it has that one too.
func (r Release) Neighbours() []Release {
	measured := slices.DeleteFunc(All(), func(other Release) bool { return !other.Measured })
	if r.Update != "" {
		at, found := slices.BinarySearchFunc(measured, r, func(a, b Release) int { return model.CompareVersions(a.CUDA, b.CUDA) })
		if found {
			return measured[max(at-1, 0):min(at+2, len(measured))]
		}
		return measured[at-1 : at+1]
	} else if r.CuFFT == "" {
		return nil
	}
	next, _ := slices.BinarySearchFunc(measured, r, func(a, b Release) int { return model.CompareVersions(a.CuFFT, b.CuFFT) })
	return measured[max(next-1, 0):min(next+1, len(measured))]
}

// Known reports whether the catalogue can answer for a release: it was measured, or lies between two that were.
func (r Release) Known() bool { return r.Measured || len(r.Neighbours()) >= 2 }
