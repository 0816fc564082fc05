package preview

import (
	"io/fs"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

func TestAFilesSecretsAreMasked(t *testing.T) {
	for name, test := range map[string]struct {
		path, before, after string
		// blind is the same as after, unless it is given.
		blind string
		old   OldSecrets
		// want has both texts, with a bar between them. X, B and A stand for the mask alone, of a before and of an after.
		want string
	}{
		"no secret":              {before: "a: 1\nold\n", after: "a: 2\n", want: "a: 1\nold\n|a: 2\n"},
		"known":                  {before: "x known-canary y\n", after: "z\n", want: "x B y\n|z\n"},
		"rotated":                {before: "a=1\nb=canary1\n", after: "a=2\nb=canary2\n", blind: "a=2\nb=other\n", old: OtherSecrets, want: "a=1\nb=B\n|a=2\nb=A\n"},
		"kept":                   {before: "a=1\nb=canary\n", after: "a=2\nb=canary\n", blind: "a=2\nb=other\n", old: OtherSecrets, want: "a=1\nb=X\n|a=2\nb=X\n"},
		"added by hand":          {before: "b=canary\nc=1\n", after: "b=canary\n", blind: "b=other\n", want: "b=X\nc=1\n|b=X\n"},
		"replaced by hand":       {before: "canary one\n", after: "canary2\n", blind: "other\n", want: "B\n|A\n"},
		"that looks like a key":  {before: "canary one\n", after: "canary two\n", blind: "other\n", old: OtherSecrets, want: "B\n|A\n"},
		"of an earlier build":    {before: "a=1\ngone=canary\n", after: "a=1\n", old: OtherSecrets, want: "a=1\nB\n|a=1\n"},
		"of a dropped variable":  {before: "a=canary\n", after: "a=1\n", old: AnySecrets, want: "a=B\n|a=1\n"},
		"with no second render":  {after: "a=canary\n", blind: "\n", want: "|X\n"},
		"by name":                {after: "DB_PASSWORD=canary\nrun --token canary\n{\"a\": 1, \"apiKey\": \"canary\"}\nuseToken: true\n", want: "|DB_PASSWORD=X\nrun --token X\n{\"a\": 1, \"apiKey\": X\nuseToken: true\n"},
		"below a name":           {after: "password: |\n  canary\nuser: me\n", want: "|password: X\n  X\nuser: me\n"},
		"in a list of variables": {after: "- name: API_TOKEN\n  value: canary\n- name: B\n  value: c\n", want: "|- name: API_TOKEN\n  value: X\n- name: B\n  value: c\n"},
		"in an address":          {after: "url = https://me:canary@host/\n", want: "|url = https://me:X@host/\n"},
		"a private key":          {after: "-----BEGIN PRIVATE KEY-----\ncanary\n-----END PRIVATE KEY-----\nb\n", want: "|X\nX\nX\nb\n"},
		"a PGP key":              {after: "-----BEGIN PGP PRIVATE KEY BLOCK-----\ncanary\n-----END PGP PRIVATE KEY BLOCK-----\nb\n", want: "|X\nX\nX\nb\n"},
		"in a header":            {after: "Authorization: Bearer canary\nrequirepass canary\n", want: "|Authorization: X\nrequirepass X\n"},
		"a netrc":                {path: "/root/.netrc", after: "machine a login b password canary\n", want: "|X\n"},
		"by the file's ending":   {path: "/etc/join.token", after: "canary\n", want: "|X\n"},
		"a Secret":               {after: "kind: Secret\ndata:\n  a: canary\ntype: Opaque\n", want: "|kind: Secret\ndata:\n  X\ntype: Opaque\n"},
		"by the file's name":     {path: "/etc/join-token.txt", before: "canary1\n", after: "canary2\n", want: "B\n|A\n"},
	} {
		masker := Masker{Secrets: &redact.Set{}}
		masker.Secrets.Add("known-canary")
		if test.blind == "" {
			test.blind = test.after
		}
		before, after := masker.maskFile(test.path, test.before, render.FileText{Text: test.after, Blind: test.blind}, test.old)
		got := strings.NewReplacer(redact.Placeholder+oldMark, "B", redact.Placeholder+newMark, "A", redact.Placeholder, "X").Replace(before + "|" + after)
		assert.Check(t, cmp.Equal(got, test.want), name)
	}
}

func TestFilesWithNoLinesToShowTakeOneLine(t *testing.T) {
	file := func(hash, text string, mode fs.FileMode, size int64) render.FileText {
		return render.FileText{File: drift.File{Path: "/a", SHA256: hash, Mode: mode}, Text: text, Blind: text, Size: size}
	}
	for want, change := range map[string]FileChange{
		"file /a (updated): mode 0700, in place of 0600\n":                       {Before: new(file("1", "a", 0o600, 1)), After: file("1", "a", 0o700, 1)},
		"file /a (updated): a text of 1 B, in place of a large file of 2.0 MB\n": {Before: new(file("1", "", 0o600, 2e6)), After: file("2", "a", 0o600, 1)},
		"file /a (created): a binary file of 4 B\n":                              {After: file("1", "\x1b[2J", 0o600, 4)},
		"file /a (created): a text of 0 B\n":                                     {After: file("1", "", 0o600, 0)},
	} {
		assert.DeepEqual(t, Masker{Secrets: &redact.Set{}}.FileDiffs([]FileChange{change}), Lines([]string{strings.TrimSpace(want)}))
	}

	many := make([]FileChange, 1000)
	for i := range many {
		many[i].After = file("1", "a\n", 0o600, 2)
	}
	diffs := Masker{Secrets: &redact.Set{}}.FileDiffs(many)
	assert.Assert(t, cmp.Len(diffs, mostFiles+1))
	assert.Check(t, strings.HasSuffix(diffs[mostFiles].Prepared, "\nand 750 more\n"))
}
