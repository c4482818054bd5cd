package client

import (
	"context"
	"encoding/json"
	"net/http"
)

// sendPatch sends the fields that are set, and null for each that is to be cleared.
func sendPatch[T any](ctx context.Context, c *Client, path, key string, fields any, cleared []string) (*T, error) {
	given, err := encode(fields)
	if err != nil {
		return nil, err
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(given, &members); err != nil {
		return nil, err
	}
	for _, name := range cleared {
		if members[name] != nil {
			return nil, unsendable(name + " is both set and cleared")
		}
		members[name] = nil
	}
	return fetch[T](ctx, c, keyed(http.MethodPatch, path, key, members))
}
