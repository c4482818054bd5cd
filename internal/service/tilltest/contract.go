package tilltest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A contract is the OpenAPI document that the servers publish.
type contract struct {
	routes  routers.Router
	problem *openapi3.Schema
}

var published struct {
	sync.Mutex
	*contract
}

// contract reads the document from the first server that is asked.
func (s *Server) contract() (*contract, error) {
	published.Lock()
	defer published.Unlock()
	if published.contract != nil {
		return published.contract, nil
	}
	location, err := url.Parse(s.URL() + "/openapi.yaml")
	if err != nil {
		return nil, err
	}
	document, err := (&openapi3.Loader{ReadFromURIFunc: openapi3.ReadFromHTTP(httpClient)}).LoadFromURI(location)
	if err != nil {
		return nil, err
	}
	EachAnswerSchema(document, forbidUndocumentedFields)
	routes, err := gorillamux.NewRouter(document)
	if err != nil {
		return nil, err
	}
	openapi3filter.RegisterBodyDecoder("application/x-ndjson", decodeLines)
	published.contract = &contract{routes, document.Components.Schemas["Problem"].Value}
	return published.contract, nil
}

// The document leaves answers open for later releases. This release must send only what it lists.
func forbidUndocumentedFields(schema *openapi3.Schema) {
	if schema.Type.Is(openapi3.TypeObject) && len(schema.Properties) > 0 {
		schema.AdditionalProperties.Has = new(false)
	}
}

// check holds a response to the document, and its request too if the server accepted that.
func (c *contract) check(request *http.Request, sent string, response *Response) error {
	route, parts, err := c.routes.FindRoute(request)
	if err != nil {
		var problem any
		if err := json.Unmarshal(response.Body, &problem); err != nil {
			return fmt.Errorf("the route is not documented: %w", err)
		}
		return c.problem.VisitJSON(problem)
	}
	for name, part := range parts {
		parts[name], _ = url.PathUnescape(part) // net/http has parsed it already.
	}
	options := &openapi3filter.Options{
		IncludeResponseStatus: true, SkipSettingDefaults: true, AuthenticationFunc: openapi3filter.NoopAuthenticationFunc,
		ExcludeRequestBody: strings.TrimSpace(sent) == "" || route.Operation.RequestBody == nil,
	}
	input := &openapi3filter.RequestValidationInput{Request: request, PathParams: parts, Route: route, Options: options}
	err = openapi3filter.ValidateResponse(context.Background(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: response.Status, Header: response.Header,
		Body: io.NopCloser(bytes.NewReader(response.Body)), Options: options,
	})
	if err != nil || response.Status/100 != 2 {
		return err
	}
	if route.Operation.OperationID == "placeOrders" && bytes.Contains(response.Body, []byte(`{"status":400,`)) {
		return nil // The server did not accept all of it.
	}
	request.Header.Set("Content-Type", "application/json")
	request.Body = io.NopCloser(strings.NewReader(sent))
	return openapi3filter.ValidateRequest(context.Background(), input)
}

// decodeLines reads NDJSON as an array.
func decodeLines(body io.Reader, _ http.Header, _ *openapi3.SchemaRef, _ openapi3filter.EncodingFn) (any, error) {
	lines := []any{}
	for decoder := jsontext.NewDecoder(body); ; {
		var line any
		if err := json.UnmarshalDecode(decoder, &line); errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
}
