package server

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/go-cmp/cmp"
)

func loadDocument(t *testing.T) *openapi3.T {
	t.Helper()
	document, err := openapi3.NewLoader().LoadFromData(openAPI)
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func TestDocumentAndItsExamplesAreValid(t *testing.T) {
	if err := loadDocument(t).Validate(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestBatchedOrderIsDocumentedAsANewOrderWithAKey(t *testing.T) {
	schemas := loadDocument(t).Components.Schemas
	batched := schemas["BatchedOrder"].Value.Properties
	delete(batched, "idempotency_key")
	delete(schemas["NewOrder"].Value.Properties, "replaces") // An exchange cannot be batched.
	got, _ := json.Marshal(batched)
	want, _ := json.Marshal(schemas["NewOrder"].Value.Properties)
	if difference := cmp.Diff(string(want), string(got)); difference != "" {
		t.Errorf("NewOrder (-) and BatchedOrder (+) differ:\n%s", difference)
	}
}

func TestDocumentListsTheRoutesOfTheTable(t *testing.T) {
	type operation struct {
		Public bool
		Query  []string
	}
	served, documented := map[string]operation{}, map[string]operation{}
	for _, r := range routes() {
		served[r.method+" "+r.path] = operation{r.scope == public, slices.Sorted(strings.FieldsSeq(r.query))}
	}
	for path, item := range loadDocument(t).Paths.Map() {
		for method, each := range item.Operations() {
			var query []string
			for _, parameter := range slices.Concat(item.Parameters, each.Parameters) {
				if parameter.Value.In == openapi3.ParameterInQuery {
					query = append(query, parameter.Value.Name)
				}
			}
			slices.Sort(query)
			documented[method+" "+path] = operation{each.Security != nil && len(*each.Security) == 0, query}
		}
	}
	if difference := cmp.Diff(served, documented); difference != "" {
		t.Errorf("routes.go (-) and openapi.yaml (+) differ:\n%s", difference)
	}
}
