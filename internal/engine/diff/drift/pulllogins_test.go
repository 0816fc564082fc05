package drift

import (
	"testing"

	"gotest.tools/v3/assert"
	corev1 "k8s.io/api/core/v1"
)

func TestLoginIn(t *testing.T) {
	const entry = `{"username": "AWS", "password": "to:ken"}`
	found := login{"AWS", "to:ken"}
	for auths, want := range map[string]login{
		`"1.ecr.test/team": {"auth": "QVdTOnRvOmtlbg=="}`:                           found,
		`"1.ecr.test": ` + entry:                                                    found,
		`"https://1.ecr.test/v2/": ` + entry:                                        found,
		`"*.ecr.test": ` + entry:                                                    found,
		`"1.ecr.test": {"username": "wider"}, "https://1.ecr.test/team/": ` + entry: found,
		`"*.test": ` + entry:                                                        {},
		`"1.ecr.test:5000": ` + entry:                                               {},
		`"1.ecr.test/other": ` + entry:                                              {},
		`"1.ecr.test": {"auth": "!"}`:                                               {},
		`not JSON`:                                                                  {},
	} {
		secret := &corev1.Secret{Data: map[string][]byte{corev1.DockerConfigJsonKey: []byte(`{"auths": {` + auths + `}}`)}}
		assert.Equal(t, loginIn(secret, "1.ecr.test/team"), want, auths)
	}
}
