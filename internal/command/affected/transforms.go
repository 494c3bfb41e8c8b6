package affected

import (
	"cmp"
	"errors"
	"strings"

	"github.com/fftdrift/fftdrift/cases"
)

// functionKinds gives the kind for the names of NumPy's and PyTorch's functions, less any 2 or n at their end.
var functionKinds = map[string]string{"fft": "c2c", "ifft": "ic2c", "rfft": "r2c", "irfft": "c2r"}

// typePrecisions gives the precision for the names of their types.
var typePrecisions = map[string]string{
	"half": "f16", "float16": "f16", "complex32": "f16", "bfloat16": "bf16", "float32": "f32", "complex64": "f32",
	"double": "f64", "float64": "f64", "complex128": "f64",
}

// Described returns the names, with no signal, of the transforms that some flags describe. With no kind,
// there is one of each.
func Described(flags cases.UserFile) (names []string, err error) {
	if flags.Dims == "" {
		return nil, errors.New("give the transform's lengths with --dims, such as 512x512")
	}
	kinds := []string{"c2c", "ic2c", "r2c", "c2r"}
	if flags.Kind != "" {
		kinds = []string{cmp.Or(functionKinds[strings.TrimRight(flags.Kind, "2n")], flags.Kind)}
	}
	for _, kind := range kinds {
		names = append(names, strings.TrimSuffix(kind+"-"+cmp.Or(typePrecisions[flags.Precision], flags.Precision, "f32")+"-"+flags.Dims+"+"+flags.Options, "+"))
	}
	return names, nil
}

// LacksSignal reports whether a word is a case's name without its signal, such as r2c-f32-400+batch=8.
func LacksSignal(word string) bool {
	head, _, _ := strings.Cut(word, "+")
	return !cases.IsPattern(word) && strings.Count(head, "-") == 2
}

// OnAnyData returns the transform of such a name.
func OnAnyData(name string) (cases.Entry, error) {
	noise := "-" + cases.Noise.String()
	head, _, _ := strings.Cut(name, "+")
	c, err := cases.Parse(head + noise + name[len(head):])
	if err != nil {
		return cases.Entry{}, err
	}
	name = strings.Replace(c.String(), noise, "", 1)
	c.Signal = cases.Data
	return cases.Entry{Case: c, Name: name, Named: true}, nil
}
