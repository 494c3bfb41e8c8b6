package affected

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/fftdrift/fftdrift/internal/config"
	"github.com/fftdrift/fftdrift/internal/defects"
)

// spellings holds the ways in which people, pip and conda write a release, each with its word.
var spellings = []struct {
	typed *regexp.Regexp
	word  string
}{
	{regexp.MustCompile(`^(?i)(?:py)?torch[\s=:~-]*(\d\S*?)?(?:\.\*)?$`), "torch==$1"},
	{regexp.MustCompile(`^(?i)cuda[\s=]*(\d[\d.]*)$`), "cuda:$1"},
	{regexp.MustCompile(`^(?i)(?:nvidia-|lib)?cufft(?:-cu\d+)?[\s=]+(\d[\d.]*)$`), "cufft:$1"},
}

// Respell returns the words for the releases and the statuses that users typed in their own way, such as
// "torch 2.1" as one word or several. The name of a file or of a configured target stays.
func Respell(settings config.Config, typed []string) []string {
	words := slices.Clone(typed)
	for i := 0; i < len(words); i++ {
		if _, err := os.Stat(words[i]); err == nil || settings.Target(words[i]) != nil {
			continue
		}
		for end := min(i+3, len(words)); end > i; end-- {
			if word := respelled(strings.Join(words[i:end], " ")); word != "" {
				words = slices.Replace(words, i, end, word)
				break
			}
		}
	}
	return words
}

func respelled(text string) string {
	text = strings.TrimSpace(text)
	for _, s := range spellings {
		if s.typed.MatchString(text) {
			return s.typed.ReplaceAllString(text, s.word)
		}
	}
	status := "CUFFT_" + strings.TrimPrefix(strings.ToUpper(text), "CUFFT_")
	if _, err := defects.OtherCauses(status); err == nil {
		return status
	}
	return ""
}
