package worker

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// mappedFiles returns the sorted paths of the files mapped into a library's process that keep accepts.
func mappedFiles(library Library, keep func(path string) bool) (paths []string) {
	process := "self"
	if remote, ok := library.(Remote); ok {
		process = strconv.Itoa(remote.ProcessID())
	}
	for _, m := range mappings(process) {
		if keep(m.path) {
			paths = append(paths, m.path)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// MappedAt returns the file that an address in this process was mapped from, or "".
func MappedAt(address uintptr) string {
	for _, m := range mappings("self") {
		var start, end uintptr
		if _, err := fmt.Sscanf(m.addresses, "%x-%x", &start, &end); err == nil && start <= address && address < end {
			return m.path
		}
	}
	return ""
}

type mapping struct{ addresses, path string }

// mappings does not use prometheus/procfs, which turns a run of spaces in a path into one.
func mappings(process string) (files []mapping) {
	text, _ := os.ReadFile("/proc/" + process + "/maps") // Without it, the library has no path and cannot be hashed.
	for line := range strings.Lines(string(text)) {
		if at := strings.IndexByte(line, '/'); at >= 0 {
			addresses, _, _ := strings.Cut(line, " ")
			files = append(files, mapping{addresses, strings.TrimSuffix(line[at:], "\n")})
		}
	}
	return files
}

// deletedMark follows the path of a mapped file that has since been removed or replaced.
const deletedMark = " (deleted)"
