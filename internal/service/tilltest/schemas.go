package tilltest

import (
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
)

// EachAnswerSchema visits every schema that is part of some answer.
func EachAnswerSchema(document *openapi3.T, visit func(*openapi3.Schema)) {
	for _, path := range document.Paths.Map() {
		for _, operation := range path.Operations() {
			for _, response := range operation.Responses.Map() {
				for _, content := range response.Value.Content {
					EachSchema(content.Schema, visit)
				}
			}
		}
	}
}

// EachSchema visits a schema and all those within it.
func EachSchema(ref *openapi3.SchemaRef, visit func(*openapi3.Schema)) {
	if ref == nil {
		return
	}
	schema := ref.Value
	visit(schema)
	parts := slices.Concat(schema.AllOf, schema.AnyOf, schema.OneOf, openapi3.SchemaRefs{schema.Items})
	for _, part := range slices.AppendSeq(parts, maps.Values(schema.Properties)) {
		EachSchema(part, visit)
	}
}
