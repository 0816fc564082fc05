package artifact

import "github.com/zarf-ansible/zarf-ansible/internal/base/phrase"

// The findings that no push repairs, and that many images or refs can earn at once.
var (
	sharedTag = phrase.Kind{
		Says:    " holds another image with the same path and tag as",
		Heading: "plain tags hold another image than the package's of that path and tag",
		Cure:    "Refer to each by its digest or its -zarf- tag.",
	}
	movedTag = phrase.Kind{
		Says: ", and zarf never moves a tag", Heading: "git tags differ, and zarf never moves a tag",
		Cure: "Delete it there to have it pushed.",
	}
	diverged = phrase.Kind{
		Says: ", and zarf never forces a push", Heading: "git branches differ, and zarf never forces a push",
		Cure: "Merge the two, or delete the branch there.",
	}
)

var takenTag = phrase.Kind{
	Says:    " holds an image that zarf is not known to have pushed, and that is kept under the tag",
	Heading: "tags hold images that zarf is not known to have pushed, and each image is kept under a tag of its own",
	Cure:    "No prune deletes such an image: delete it yourself when nothing needs it.",
}

// GroupWarnings makes one warning of the details of all findings of one kind.
func GroupWarnings(warnings []string) []string {
	return phrase.Group(warnings, sharedTag, movedTag, diverged, takenTag)
}
