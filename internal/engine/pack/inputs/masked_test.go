package inputs

import (
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

func TestAMaskIsNotDeployedAsASecret(t *testing.T) {
	const mask = "********"
	pkg := v1alpha1.ZarfPackage{Variables: []v1alpha1.InteractiveVariable{{Variable: v1alpha1.Variable{Name: "LOGIN", Sensitive: true}}}}
	for name, test := range map[string]struct {
		variables       Variables
		values          map[string]any
		overrides       ChartOverrides
		refused, warned bool
	}{
		"by its name":         {variables: Variables{"DB_PASSWORD": mask}, refused: true},
		"by the package":      {variables: Variables{"LOGIN": mask}, refused: true},
		"in an address":       {variables: Variables{"URL": "postgres://shop:" + mask + "@db"}, refused: true},
		"a value":             {values: map[string]any{"db": map[string]any{"password": mask}}, refused: true},
		"a listed override":   {overrides: ChartOverrides{"web": {"shop": {"dsn": mask}}}, refused: true},
		"no secret":           {variables: Variables{"FILLER": mask}, warned: true},
		"a line of asterisks": {variables: Variables{"BANNER": mask + mask}},
	} {
		task := &module.Task{}
		err := Sensitive{Values: []string{"dsn"}}.RefuseMasked(task, pkg, test.variables, test.values, test.overrides)
		assert.Check(t, (err != nil) == test.refused && (len(task.Warnings()) > 0) == test.warned, "%s: %v %v", name, err, task.Warnings())
	}
}
