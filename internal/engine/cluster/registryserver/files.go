package registryserver

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/remotecommand"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

//go:embed answer.sh
var answerScript string

// oneByte is how dd counts it.
const oneByte = "1+0"

// Finding is what the volume says of a tag, a manifest or a blob.
type Finding int

// The findings.
const (
	// Unknown is for all that is neither whole nor plainly absent, such as a damaged file or a pod with no shell.
	Unknown Finding = iota
	Absent
	Whole
)

// Files reads the registry's volume through a shell in its pod. A question costs a hundredth of a request,
// for each of which the registry checks a bcrypt hash. It is safe for concurrent use.
type Files struct{ session *session }

// OpenFiles returns at once. The shell runs until the context ends.
func OpenFiles(ctx context.Context, zarf *cluster.Cluster) *Files {
	return &Files{startSession(ctx, func(ctx context.Context, stdin io.Reader, stdout io.Writer) error {
		pod, err := kube.ReadyRegistryPod(ctx, zarf)
		if err != nil {
			return err
		}
		root := provenRoot(pod.Spec)
		if root == "" {
			return errors.New("the registry may keep its images elsewhere than on its volume")
		}
		executor, err := kube.Executor(zarf, pod, &corev1.PodExecOptions{
			Container: pod.Spec.Containers[0].Name, Command: []string{"sh", "-c", answerScript, "zarf-ansible", root},
			Stdin: true, Stdout: true,
		})
		if err != nil {
			return err
		}
		return executor.StreamWithContext(ctx, remotecommand.StreamOptions{Stdin: stdin, Stdout: stdout})
	})}
}

// Tag returns the digest of the whole manifest that a tag names.
func (f *Files) Tag(ctx context.Context, repository, tag string) (digest.Digest, Finding) {
	if !plainName.MatchString(repository + "/" + tag) {
		return "", Unknown
	}
	named, found := f.link(ctx, repository, "_manifests/tags/"+tag+"/current")
	if found != Whole {
		return "", found
	}
	if f.Manifest(ctx, repository, named) != Whole {
		return "", Unknown
	}
	return named, Whole
}

// Manifest finds one whole if the repository links to it, and its file has its digest.
func (f *Files) Manifest(ctx context.Context, repository string, name digest.Digest) Finding {
	if !isSHA256(name) {
		return Unknown
	}
	sum := f.session.ask(ctx, "sum "+dataOf(name))
	return f.linked(ctx, repository, "_manifests/revisions", name, func() bool { return sum() == name.Encoded() })
}

// Blob finds one whole if the repository links to it, and its last byte can be read where its size puts that.
//
// If a manifest refers to it, it must also have been written before that manifest. A later file has replaced
// another, and a registry that has seen a damaged one serves that one's size until it restarts.
func (f *Files) Blob(ctx context.Context, repository string, blob ocispec.Descriptor, manifest digest.Digest) Finding {
	if !isSHA256(blob.Digest) || blob.Size < 1 || (manifest != "" && !isSHA256(manifest)) {
		return Unknown
	}
	data := dataOf(blob.Digest)
	rest := f.session.ask(ctx, fmt.Sprintf("rest %s %d", data, blob.Size-1))
	isOriginal := func() bool { return true }
	if manifest != "" {
		order := f.session.ask(ctx, fmt.Sprintf("order %s %s", data, dataOf(manifest)))
		isOriginal = func() bool { return order() == "before" }
	}
	return f.linked(ctx, repository, "_layers", blob.Digest, func() bool { return rest() == oneByte && isOriginal() })
}

func (f *Files) linked(
	ctx context.Context, repository, folder string, name digest.Digest, isWhole func() bool,
) Finding {
	target, found := f.link(ctx, repository, folder+"/sha256/"+name.Encoded())
	if found == Whole && (target != name || !isWhole()) {
		return Unknown
	}
	return found
}

// link reads one of the files by which a repository refers to content.
func (f *Files) link(ctx context.Context, repository, folder string) (digest.Digest, Finding) {
	if !plainName.MatchString(repository) {
		return "", Unknown
	}
	file := path.Join("repositories", repository, folder, "link")
	switch text := f.session.ask(ctx, "text "+file)(); {
	case isSHA256(digest.Digest(text)):
		return digest.Digest(text), Whole
	case strings.Contains(text, file) && strings.HasSuffix(text, ": No such file or directory"):
		return "", Absent
	}
	return "", Unknown
}

// plainName is one word to the shell, and stays below the folder in which it starts.
var plainName = regexp.MustCompile(`^\w[\w.-]*(/\w[\w.-]*)*$`)

func isSHA256(name digest.Digest) bool {
	return name.Validate() == nil && name.Algorithm() == digest.SHA256
}

func dataOf(name digest.Digest) string {
	return path.Join("blobs/sha256", name.Encoded()[:2], name.Encoded(), "data")
}
