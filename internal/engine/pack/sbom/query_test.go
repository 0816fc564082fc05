package sbom

import (
	"testing"

	"github.com/anchore/packageurl-go"
	"gotest.tools/v3/assert"
)

func TestMatch(t *testing.T) {
	const (
		log4j             = "pkg:maven/org.apache.logging.log4j/log4j-core"
		yes, no, doubtful = "yes", "no", "doubtful"
	)
	for _, row := range [][3]string{
		{log4j + " < 2.17", log4j + "@2.14.1", yes},
		{log4j + " < 2.17", log4j + "@2.9", yes},
		{log4j + " < 2.17", log4j + "@2.0-beta9", yes},
		{log4j + " < 2.17", log4j + "@2.17.0", no},
		{log4j + " < 2.17", log4j + "@2.100", no},
		{log4j + "@<2.17", log4j + "@2.14.1?type=jar", yes},
		{log4j + "<2.17", log4j + "@2.14.1", yes},
		{log4j + " below 2.17", log4j + "@2.17.1", no},
		{log4j + "?type=jar >=2.0 <2.17", log4j + "@2.14.1", yes},
		{log4j + " >= 2.0, < 2.17", log4j + "@1.2.17", no},
		{log4j + " < 2.3.1 || >= 2.4, < 2.12.3", log4j + "@2.12.2", yes},
		{log4j + " < 2.3.1 || >= 2.4, < 2.12.3", log4j + "@2.3.2", no},
		{log4j + "@2.14.1", log4j + "@2.14.1", yes},
		{log4j + "@2.14.1", log4j + "@2.14.0", no},
		{log4j, log4j, yes},
		{log4j + " < 2.17", log4j, doubtful},
		{log4j + " < 2.17", log4j + "@UNKNOWN", doubtful},
		{log4j + " < 2.17", "pkg:maven/log4j-core/log4j-core@2.14.1", doubtful},
		{log4j + " < 2.17", "pkg:maven/log4j-core/log4j-core@2.20.0", no},
		{log4j, "pkg:maven/com.example/log4j-core@1", no},
		{log4j, "pkg:maven/org.apache.logging.log4j/log4j-api@1", no},
		{log4j, "pkg:npm/log4j-core@1", no},
		{"pkg:maven/log4j-core", log4j + "@1", yes},
		{"pkg:maven/org.apache.logging.log4j/*", log4j + "@1", yes},
		{"pkg:maven/jetty-server <= 9.4.51", "pkg:maven/org.eclipse.jetty/jetty-server@9.4.51.v20230217", yes},
		{"pkg:maven/jetty-server < 9.4.51", "pkg:maven/org.eclipse.jetty/jetty-server@9.4.51.v20230217", no},
		{"pkg:maven/guava@31.1", "pkg:maven/com.google.guava/guava@31.1-jre", yes},
		{"pkg:maven/guava@31.1", "pkg:maven/com.google.guava/guava@31.1.2", no},
		{log4j + "@2.0", log4j + "@2.0-beta9", no},
		{"pkg:deb/zlib <= 1.2.13", "pkg:deb/debian/zlib@1:1.2.13.dfsg-1", yes},
		{"pkg:golang/golang.org/x/net/http2 < 0.17", "pkg:golang/golang.org/x/net@v0.9.0", yes},
		{"pkg:golang/golang.org/x/net/http2 < 0.17", "pkg:golang/golang.org/x/net@v0.17.0", no},
		{"pkg:golang/golang.org/x/network", "pkg:golang/golang.org/x/net@v0.9.0", no},
		{"pkg:golang/github.com/golang-jwt/jwt/v4/request", "pkg:golang/github.com/golang-jwt/jwt/v4@v4.5.0", yes},
		{"pkg:golang/github.com/golang-jwt/jwt/v4/request", "pkg:golang/github.com/golang-jwt/jwt/v5@v5.0.0", no},
		{"pkg:golang/runc", "pkg:golang/github.com/opencontainers/runc@v1.1.5", yes},
		{"pkg:npm/@babel/core < 7.10", "pkg:npm/%40babel/core@7.9.0", yes},
		{"pkg:npm/core", "pkg:npm/%40babel/core@7.9.0", no},
		{"pkg:npm/lodash < 4.17.21", "pkg:npm/lodash@4.17.21-rc.1", yes},
		{"pkg:npm/lodash < 4.17.21", "pkg:npm/lodash@4.x.latest", doubtful},
		{"pkg:pypi/Ruamel.Yaml < 1.0", "pkg:pypi/ruamel_yaml@1.0rc1", yes},
		{"pkg:pypi/django <= 4.2", "pkg:pypi/django@4.2.post1", no},
		{"pkg:cargo/time < 0.2.23", "pkg:cargo/time@0.2.9", yes},
		{"pkg:gem/rack < 2.2.10", "pkg:gem/rack@2.2.9", yes},
		{"pkg:nuget/newtonsoft.json < 13.0.1", "pkg:nuget/Newtonsoft.Json@12.0.3", yes},
		{"pkg:generic/openssl < 1.1.1n", "pkg:generic/openssl@1.1.1k", yes},
		{"pkg:golang/stdlib < 1.22.5", "pkg:golang/stdlib@go1.22.4", yes},
		{"pkg:golang/golang.org/x/net < 0.17.0", "pkg:golang/golang.org/x/net@v0.9.0", yes},
		{"pkg:golang/golang.org/x/net < 0.17.0", "pkg:golang/golang.org/x/net@(devel)", doubtful},
		{"pkg:golang/github.com/golang-jwt/jwt < 4.5.1", "pkg:golang/github.com/golang-jwt/jwt@v4.5.0#v4", yes},
		{"pkg:golang/github.com/golang-jwt/jwt/v4", "pkg:golang/github.com/golang-jwt/jwt@v4.5.0#v4", yes},
		{"pkg:golang/github.com/golang-jwt/jwt/v4", "pkg:golang/github.com/golang-jwt/jwt/v5@v5.0.0", no},
		{"pkg:deb/debian/openssl < 3.0.13", "pkg:deb/debian/libssl3@3.0.11-1~deb12u2?arch=amd64&upstream=openssl", yes},
		{"pkg:deb/debian/openssl < 3.0.11-1~deb12u2", "pkg:deb/debian/openssl@3.0.11-1~deb12u1", yes},
		{"pkg:deb/debian/openssl < 3.0.11-1~deb12u2", "pkg:deb/debian/openssl@3.0.11-1", no},
		{"pkg:deb/debian/openssl", "pkg:deb/ubuntu/openssl@3.0.2", no},
		{"pkg:deb/openssh < 9.8", "pkg:deb/debian/openssh-server@1:9.2p1-2?upstream=openssh", yes},
		{"pkg:deb/xz-utils >= 5.6.0, <= 5.6.1", "pkg:deb/debian/liblzma5@9?upstream=xz-utils%405.6.1-1", yes},
		{"pkg:rpm/openssl < 1.1.1n", "pkg:rpm/redhat/openssl-libs@1.1.1k-4.el8?epoch=1&upstream=openssl-1.1.1k-4.el8.src.rpm", yes},
		{"pkg:apk/alpine/busybox@1.36.1", "pkg:apk/alpine/busybox@1.36.1-r15", yes},
		{"pkg:apk/alpine/busybox < 1.36.1-r9", "pkg:apk/alpine/busybox@1.36.1-r15", no},
	} {
		query, err := ParseQuery(row[0], "")
		assert.NilError(t, err)
		purl, err := packageurl.FromString(row[1])
		assert.NilError(t, err)
		got := no
		if hit, isHit := query.Match(NewLibrary(purl.Name, purl.Version, row[1])); isHit {
			got = map[bool]string{true: yes, false: doubtful}[hit.Doubt == ""]
		}
		assert.Check(t, got == row[2], "%v: %s", row, got)
		again, err := ParseQuery(query.Text, "")
		assert.Check(t, err == nil && again.Text == query.Text, query.Text)
	}
}

func TestALibraryWithNoPackageURLIsInDoubt(t *testing.T) {
	query, err := ParseQuery("pkg:maven/org.apache.logging.log4j/log4j-core", "< 2.17")
	assert.NilError(t, err)
	hit, isHit := query.Match(NewLibrary("log4j-core", "2.14.1", ""))
	assert.Check(t, isHit && hit.Doubt != "")
}

func TestAQueryThatCouldMatchNothingIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"pkg:log4j":                           "no package URL",
		"pkg:mavn/a/b":                        "maven",
		"pkg:oci/nginx":                       "found by its name",
		"pkg:maven/org.apache:log4j-core":     "a character",
		"pkg:maven/a/b=2.1":                   "a character",
		"pkg:maven/a/b?vers=vers:maven%2F2.1": "in place of vers",
		"pkg:maven/a/b@2.1 < 3":               "a range too",
		"pkg:maven/a/b != 2.1":                "no range",
		"pkg:maven/a/b ^2.1":                  "no range",
		"pkg:maven/a/b@2.x":                   "no range",
		"pkg:maven/a/b@2.*":                   "no range",
		"pkg:maven/a/b [2.0,2.17)":            "no range",
		"pkg:maven/a/b < latest":              "no range",
		"pkg:maven/a/b <":                     "no range",
		"pkg:maven/a/b < 2 ||":                "no range",
		"pkg:maven/a/b 2.0 - 2.17":            "no range",
		"pkg:maven/a/b 2.0-2.17":              "no range",
		"pkg:maven/a/b 2.0..2.17":             "no range",
		"pkg:maven/a/b, pkg:npm/c":            "a character",
		"pkg:maven/a/b > 3, < 2":              "no version is within",
		"pkg:maven/a/b 2.14.0, 2.14.1":        "no version is within",
	} {
		_, err := ParseQuery(text, "")
		assert.Check(t, err != nil, text)
		assert.ErrorContains(t, err, want, text)
	}
}
