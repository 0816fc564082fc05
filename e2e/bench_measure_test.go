package e2e

import (
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// contender prepares one run, untimed, and returns it with the check of its output.
type contender func() (*exec.Cmd, func(tools.Output))

// A case in which a run takes more than longRun seconds is measured only once.
const longRun = 60

// race runs the two in alternating pairs, and reports their median times, the ratio, and the peak memory of each.
func race(b *testing.B, ours, zarfs contender) {
	b.Helper()
	raceAs(b, [2]string{"ours", "zarf"}, ours, zarfs)
}

// raceAs also takes a single contender, which has no ratio.
func raceAs(b *testing.B, names [2]string, contenders ...contender) {
	b.Helper()
	var seconds, megabytes [2][]float64
	slowest := 0.0
	for pair := 0; b.Loop(); pair++ {
		if slowest > longRun {
			continue
		}
		for turn := range contenders {
			who := (pair + turn) % len(contenders) // Each goes first in every other pair.
			took, peak := measure(b, contenders[who])
			seconds[who], megabytes[who] = append(seconds[who], took), append(megabytes[who], peak)
			if pair == 0 {
				slowest = max(slowest, took)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(seconds[0])), "pairs")
	if len(contenders) > 1 {
		b.ReportMetric(median(seconds[0])/median(seconds[1]), "ratio")
	}
	for who := range contenders {
		b.ReportMetric(median(seconds[who]), names[who]+"-s")
		b.ReportMetric(slices.Max(megabytes[who]), names[who]+"-MB")
	}
}

// meter starts the program from a small process: Linux would count this large one's memory as the child's own.
const meter = `import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[2:], executable=sys.argv[1])
print("\n", time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(status)`

func measure(b *testing.B, prepare contender) (seconds, megabytes float64) {
	b.Helper()
	program, check := prepare()
	cmd := tools.Command(tools.Path("conda/ansible/bin/python3"), append([]string{"-c", meter, program.Path}, program.Args...)...)
	cmd.Env, cmd.Dir, cmd.Stdin = program.Env, program.Dir, program.Stdin
	output := tools.Run(b, cmd)
	check(output)
	fields := strings.Fields(output.Stderr)
	seconds, err := strconv.ParseFloat(fields[len(fields)-2], 64)
	assert.NilError(b, err)
	kilobytes, err := strconv.ParseFloat(fields[len(fields)-1], 64)
	assert.NilError(b, err)
	return seconds, kilobytes * 1024 / 1e6
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

func ourModule(b *testing.B, module string, args ansible.Args, want ansible.Status, options ...ansible.Option) contender {
	b.Helper()
	return func() (*exec.Cmd, func(tools.Output)) {
		cmd := ansible.DirectCommand(b, module, args, append(options, ansible.On(cluster.Shared(b)))...)
		return cmd, func(output tools.Output) { ansible.Answer(b, output).Is(b, want) }
	}
}

// withNoCache gives each run an empty cache folder.
func withNoCache(b *testing.B, run contender) contender {
	b.Helper()
	return func() (*exec.Cmd, func(tools.Output)) {
		cmd, check := run()
		cmd.Env = append(cmd.Env, "XDG_CACHE_HOME="+b.TempDir())
		return cmd, check
	}
}

func plainZarf(b *testing.B, args ...string) contender {
	b.Helper()
	return func() (*exec.Cmd, func(tools.Output)) {
		cmd := tools.ZarfCommand(b, args...)
		cmd.Env = append(cmd.Env, "KUBECONFIG="+cluster.Shared(b).Kubeconfig())
		return cmd, func(output tools.Output) { output.OK(b) }
	}
}

// reportFloor adds what no run can beat: the start-up of its program, and one pass over the archive, if there is one.
func reportFloor(b *testing.B, program, archive string) {
	b.Helper()
	var starts []float64
	for range 5 {
		took, _ := measure(b, func() (*exec.Cmd, func(tools.Output)) {
			return tools.Command(ansible.Binary(b, program), "--version"), func(output tools.Output) { output.OK(b) }
		})
		starts = append(starts, took)
	}
	b.ReportMetric(median(starts), "start-s")
	if archive == "" {
		return
	}
	started := time.Now()
	file, err := os.Open(archive)
	assert.NilError(b, err)
	defer file.Close()
	stream, err := zstd.NewReader(file)
	assert.NilError(b, err)
	defer stream.Close()
	_, err = io.Copy(io.Discard, stream)
	assert.NilError(b, err)
	b.ReportMetric(time.Since(started).Seconds(), "pass-s")
}
