// Package findings holds only tests. Each reproduces a draft in findings/ with zarf's own library, and fails once zarf
// has changed: then delete the workaround that the draft names, the draft and the test.
package findings
