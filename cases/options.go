package cases

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/fftdrift/fftdrift/internal/model"
)

// option is one +key[=value] of a name.
type option struct {
	key string
	set func(c *Case, value string) error
	get func(c *Case) (value string, given bool)
}

const (
	defaultSeed = 1
	defaultRate = 44100
	fileDigits  = 16
	maxChurn    = 100000
	maxThreads  = 64
	maxAlive    = 20000
	// gridSide is the most blocks along the second and third axes of a CUDA grid.
	gridSide = 65535
)

// MinChurn is the fewest plans of a leak check. Fewer would hide a leak of 40 kB a plan within one page of GPU memory.
const MinChurn = 50

var fileHash = regexp.MustCompile(`^[0-9a-f]{16}$`)

// options is sorted by key, the order of a canonical name.
var options = []option{
	{
		key: "after",
		set: func(c *Case, v string) error { return c.After.Set(v) },
		get: func(c *Case) (string, bool) { return c.After.String(), c.After != 0 },
	},
	bounded("alive", 1, maxAlive, func(c *Case) *int { return &c.Alive }),
	{
		key: "api",
		set: func(c *Case, v string) error { return c.API.Set(v) },
		get: func(c *Case) (string, bool) { return c.API.String(), c.API != model.Xt },
	},
	count("batch", 1, 1, func(c *Case) *int { return &c.Batch }),
	{
		key: "callback",
		set: func(c *Case, v string) error {
			return c.Callback.Set(cmp.Or(v, model.Load.String()))
		},
		get: func(c *Case) (string, bool) {
			if c.Callback == model.Load {
				return "", true
			}
			return c.Callback.String(), c.Callback != 0
		},
	},
	bounded("churn", MinChurn, maxChurn, func(c *Case) *int { return &c.Churn }),
	flag("explicit", func(c *Case) *bool { return &c.Explicit }),
	{
		key: "file",
		set: func(c *Case, v string) error {
			c.File = v
			if !fileHash.MatchString(v) {
				return errors.New("takes 16 hexadecimal digits, not a path: pass a file with --input, which names it")
			}
			return nil
		},
		get: func(c *Case) (string, bool) { return c.File, c.File != "" },
	},
	bounded("gpus", 2, model.MaxGPUs, func(c *Case) *int { return &c.GPUs }),
	flag("graph", func(c *Case) *bool { return &c.Graph }),
	{
		key: "idist",
		set: func(c *Case, v string) (err error) {
			c.In.Dist, err = parseCount(v, 0)
			c.In.Shared = c.In.Dist == 0
			return err
		},
		get: func(c *Case) (string, bool) { return strconv.Itoa(c.In.Dist), c.In.Dist != 0 || c.In.Shared },
	},
	sides("iembed", func(c *Case) *[]int { return &c.In.Embed }),
	flag("inplace", func(c *Case) *bool { return &c.InPlace }),
	count("ioffset", 0, 0, func(c *Case) *int { return &c.In.Offset }),
	count("istride", 1, 0, func(c *Case) *int { return &c.In.Stride }),
	flag("managed", func(c *Case) *bool { return &c.Managed }),
	flag("minimal", func(c *Case) *bool { return &c.Minimal }),
	flag("nonhermitian", func(c *Case) *bool { return &c.NonHermitian }),
	count("odist", 1, 0, func(c *Case) *int { return &c.Out.Dist }),
	sides("oembed", func(c *Case) *[]int { return &c.Out.Embed }),
	count("ooffset", 0, 0, func(c *Case) *int { return &c.Out.Offset }),
	count("ostride", 1, 0, func(c *Case) *int { return &c.Out.Stride }),
	flag("patient", func(c *Case) *bool { return &c.Patient }),
	count("period", 3, 0, func(c *Case) *int { return &c.Period }),
	count("rate", 1, defaultRate, func(c *Case) *int { return &c.Rate }),
	count("seed", 1, defaultSeed, func(c *Case) *int { return &c.Seed }),
	flag("stream", func(c *Case) *bool { return &c.Stream }),
	bounded("threads", 2, maxThreads, func(c *Case) *int { return &c.Threads }),
	flag("workarea", func(c *Case) *bool { return &c.WorkArea }),
}

func optionKeys() []string {
	keys := make([]string, len(options))
	for i, o := range options {
		keys[i] = o.key
	}
	return keys
}

func flag(key string, field func(*Case) *bool) option {
	return option{
		key: key,
		set: func(c *Case, v string) error {
			*field(c) = true
			if v != "" {
				return errors.New("takes no value")
			}
			return nil
		},
		get: func(c *Case) (string, bool) { return "", *field(c) },
	}
}

func count(key string, least, usual int, field func(*Case) *int) option {
	return option{
		key: key,
		set: func(c *Case, v string) (err error) {
			*field(c), err = parseCount(v, least)
			return err
		},
		get: func(c *Case) (string, bool) {
			n := *field(c)
			return strconv.Itoa(n), n != usual && n != 0
		},
	}
}

// bounded is a count that is absent by default, and has limits of its own.
func bounded(key string, least, most int, field func(*Case) *int) option {
	o := count(key, least, 0, field)
	o.set = func(c *Case, v string) error {
		n, err := strconv.Atoi(strings.TrimSpace(v))
		if err != nil || n < least || n > most {
			return fmt.Errorf("%q is not a whole number from %d to %d", v, least, most)
		}
		*field(c) = n
		return nil
	}
	return o
}

func sides(key string, field func(*Case) *[]int) option {
	return option{
		key: key,
		set: func(c *Case, v string) (err error) {
			// cuFFT does not use an embed's first side, and programs often leave it 0.
			rest, unset := strings.CutPrefix(v+"x", "0x")
			if unset {
				v = strings.TrimSuffix("1x"+rest, "x")
			}
			*field(c), err = ParseDims(v)
			if err == nil && unset {
				(*field(c))[0] = 0
			}
			return err
		},
		get: func(c *Case) (string, bool) { return model.FormatDims(*field(c)), *field(c) != nil },
	}
}

// checkOptions says which options of c cannot go together.
func (c Case) checkOptions() error {
	for _, rule := range []struct {
		broken bool
		text   string
	}{
		{c.Kind.Pipeline() && (c.advanced() || c.Callback != 0 || c.In.Offset+c.Out.Offset != 0),
			"a pipeline takes no strides, distances, embeds, offsets or callbacks"},
		{c.Kind == model.Convolve && len(c.Dims) != 2, "convolve needs two dimensions"},
		{(c.Kind == model.Laplace || c.Kind == model.Convolve) && c.Precision.Half(), "laplace and convolve need f32 or f64"},
		{c.Precision.Half() && c.API != model.Xt, "only api=xt has half precision"},
		{c.Precision.Half() && c.Callback != 0, "callbacks need f32 or f64"},
		{c.API == model.Simple && c.advanced(), "api=simple takes no strides, distances or embeds"},
		{c.API == model.Simple && c.Batch > 1 && len(c.Dims) > 1, "api=simple has batches only in one dimension"},
		{c.GPUs > 0 && (c.advanced() || c.In.Offset != 0), "gpus takes no strides, distances, embeds or offsets"},
		{c.GPUs > 0 && c.Precision.Half(), "gpus needs f32 or f64"},
		{c.GPUs > 0 && c.Beyond(model.MultiGPU, model.APIs, model.PatientJIT) != "", "of the options of a call, gpus takes only api and patient"},
		{c.Period > 0 && c.Kind.Pipeline(), "a pipeline takes no period"},
		{c.Period > 0 && c.Period%2 == 0, "period must be odd, so that an index that wraps round meets other values"},
		{c.Period > 0 && c.Batch > gridSide && gridSide%c.Period == 0, "in so large a batch, period must not divide 65535, where an index may wrap round: take 7, or 21 with callbacks"},
		{c.Period > 0 && c.NonHermitian, "nonhermitian takes no period, since equal members need not give equal values"},
		{c.Period%3 != 0 && c.Callback != 0, "with callbacks, period must be a multiple of 3, as their weights repeat after 3 elements"},
		{c.Minimal && (c.Kind.Real() || c.Precision.Half()), "cuFFT has the minimal policy only for complex transforms in f32 and f64"},
		{c.Minimal && c.WorkArea, "with minimal, a plan has no work area to be given"},
		{c.After == model.OtherDirection && c.Kind.Real(), "after=direction needs a complex transform"},
		{c.After == model.OtherWorkArea && !c.WorkArea, "after=workarea needs the option workarea"},
		{c.After != 0 && c.After != model.Failure && !c.Small(), "after takes buffers of up to 512 MiB, unless it is after=failure"},
		{c.NonHermitian && c.Kind != model.C2R, "nonhermitian applies to c2r only"},
		{c.Signal == Data && c.File == "", "the data signal needs a file: pass one with --input"},
		{c.File != "" && c.Signal != Data && c.Signal != Audio, "file applies to the data and audio signals only"},
		{c.Rate != defaultRate && c.Signal != Audio, "rate applies to the audio signal only"},
		{c.InPlace && c.Out.Offset != 0, "in place there is one pointer: move it with ioffset"},
	} {
		if rule.broken {
			return errors.New(rule.text)
		}
	}
	return nil
}
