package server_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"till/internal/service/tilltest"
)

func TestAGeneratedGoClientPlacesAnOrder(t *testing.T) {
	t.Parallel()
	server := tilltest.NewStores(t).Serve(t)
	// The generator is pinned in a module of its own, so that till does not depend on it.
	dir := t.TempDir()
	tilltest.Must(t, os.CopyFS(dir, os.DirFS("testdata/generated")))
	document, err := filepath.Abs("openapi.yaml")
	tilltest.Must(t, err)
	goCommand := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Stderr = dir, t.Output()
		out, err := cmd.Output()
		tilltest.Must(t, err)
		return string(out)
	}
	goCommand("tool", "oapi-codegen", "-generate", "types,client", "-package", "main", "-o", "client.go", document)
	const want = "1 confirmed sold_out 5000000000 2 true\n"
	if got := goCommand("run", ".", server.URL(), tilltest.AdminKey, "generated"); got != want {
		t.Errorf("the client printed %q, want %q", got, want)
	}
}

func TestTheDocumentAvoidsWhatMisleadsGenerators(t *testing.T) {
	t.Parallel()
	document, err := openapi3.NewLoader().LoadFromFile("openapi.yaml")
	tilltest.Must(t, err)
	for name, component := range document.Components.Schemas {
		tilltest.EachSchema(component, func(schema *openapi3.Schema) {
			for flaw, present := range map[string]bool{
				"a default, which openapi-typescript takes for a required field": schema.Default != nil,
				"an object without properties, which it takes for an empty one":  schema.Type.Is("object") && len(schema.Properties) == 0,
				"nullable without a type, which Ajv refuses":                     schema.Nullable && schema.Type == nil,
				"a maximum past 32 bits without int64":                           schema.Max != nil && *schema.Max >= 1<<31 && schema.Format != "int64",
			} {
				if present {
					t.Errorf("%s has %s", name, flaw)
				}
			}
		})
	}
	tilltest.EachAnswerSchema(document, func(schema *openapi3.Schema) {
		if open := schema.AdditionalProperties.Has; open != nil && !*open {
			t.Errorf("the answer with %q would reject a field that a later release adds", schema.Required)
		}
	})
}
