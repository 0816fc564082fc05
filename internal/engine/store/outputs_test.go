package store

import (
	"bytes"
	"os"
	"strconv"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

func TestOutputsFormats(t *testing.T) {
	sample, err := os.ReadFile("testdata/outputs-format-1.json")
	assert.NilError(t, err)
	stored, err := outputsFormat.Parse(sample, "it")
	assert.NilError(t, err)
	outputs := stored.Outputs
	assert.DeepEqual(t, outputs, Outputs{"db": {"DB_HOST": {Value: "db.shop.svc"}, "DB_PASSWORD": {Value: "example", Sensitive: true}}})

	_, err = outputsFormat.Parse(bytes.Replace(sample, []byte(`"format": 1`), []byte(`"format": 2`), 1), "it")
	assert.ErrorContains(t, err, "has format 2")
	_, err = outputsFormat.Parse(sample[:20], "it")
	assert.ErrorContains(t, err, "is damaged")
}

func TestOnlyItsReceiptVouchesForAnOutput(t *testing.T) {
	for name, outdate := range map[string]func(Contents){
		"a deploy that did not finish":   func(c Contents) { c.Receipts.Void("db") },
		"a deploy that did not store it": func(c Contents) { c.Receipts.Put("db", receipt.Receipt{}) },
		"a removal":                      func(c Contents) { c.Receipts.Drop("db") },
		"an edit":                        func(c Contents) { c.Outputs["db"]["HOST"] = Output{Value: "other"} },
	} {
		contents := Contents{Receipts: &receipt.Set{Receipts: map[string]*receipt.Receipt{"db": {}}}}
		contents.PutOutput("db", "HOST", Output{Value: "db.shop.svc"})
		_, before := contents.Output("db", "HOST")
		outdate(contents)
		_, after := contents.Output("db", "HOST")
		assert.Check(t, before && !after, name)
	}
}

func TestAReceiptThatIsPutBackFindsItsOutput(t *testing.T) {
	contents := Contents{Receipts: &receipt.Set{Receipts: map[string]*receipt.Receipt{}}}
	var receipts []receipt.Receipt
	for deploy := range earlierKept + 2 {
		contents.Receipts.Put("db", receipt.Receipt{})
		contents.PutOutput("db", "HOST", Output{Value: strconv.Itoa(deploy)})
		receipts = append(receipts, *contents.Receipts.Receipts["db"])
	}
	for deploy, earlier := range receipts {
		contents.Receipts.Put("db", earlier)
		output, isKnown := contents.Output("db", "HOST")
		assert.Equal(t, isKnown && output.Value == strconv.Itoa(deploy), deploy > 0, "deploy %d", deploy)
	}
}
