package kafka

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"golang.org/x/net/http/httpguts"
)

var malformed = map[string]string{
	``:                         "EOF",
	`paid!`:                    "invalid character",
	`[]`:                       "JSON array",
	`null`:                     "type must be",
	`{"type":"order.paid"}`:    "type must be",
	`{"type":"order.place"}`:   "idempotency_key must be",
	`{"idempotency_key":7}`:    "idempotency_key",
	`{"idempotencyKey":"k"}`:   "idempotencyKey",
	"{\"type\":\"\xff\"}":      "invalid UTF-8",
	strings.Repeat(" ", 1<<17): "may have 65536",
	`{"type":"order.place","idempotency_key":"a\nb"}`:                                        "idempotency_key must be",
	`{"type":"order.place","idempotency_key":"k","customer":"ana"}`:                          "takes no customer",
	`{"type":"order.confirm","idempotency_key":"k"}`:                                         "order_id must be",
	`{"type":"stock.adjust","idempotency_key":"k","sku":"` + strings.Repeat("a", 129) + `"}`: "sku must be",
}

func TestMalformedMessagesNameTheirFault(t *testing.T) {
	for value, want := range malformed {
		if _, err := parseCommand("cafe", []byte(value)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.70q: got %v, want %q", value, err, want)
		}
	}
}

func TestDataIsTheRoutesBodyWhateverItsFields(t *testing.T) {
	for head, data := range map[string]string{
		`"type":"order.place"`:              `{"location":"north","wait_seconds":60,"otherwise":[{"location":"south"}],"claims":[{"key":"card"}]}`,
		`"type":"stock.adjust","sku":"bun"`: `{"add":4,"location":"south","from":"north"}`,
	} {
		command, err := parseCommand("cafe", []byte(`{`+head+`,"idempotency_key":"k","data":`+data+`}`))
		if sent, _ := json.Marshal(command.request.Body); err != nil || string(sent) != data {
			t.Errorf("%s was sent as %s, with the error %v", data, sent, err)
		}
	}
}

// A request that cannot be sent would be retried for ever.
func FuzzEveryParsedCommandCanBeSent(f *testing.F) {
	f.Add(`{"type":"stock.adjust","idempotency_key":" \"키\" ","sku":"../a b?","data":{"add":1}}`)
	f.Add(`{"type":"order.cancel","idempotency_key":"k","order_id":"%","data":null}`)
	f.Fuzz(func(t *testing.T, value string) {
		command, err := parseCommand("cafe", []byte(value))
		if err != nil {
			return
		}
		request := command.request
		if _, err := json.Marshal(request.Body); err != nil {
			t.Errorf("body: %v", err)
		}
		if !httpguts.ValidHeaderFieldValue(request.IdempotencyKey) {
			t.Errorf("key %q cannot be a header", request.IdempotencyKey)
		}
		if parts := strings.Count(request.Path, "/"); (parts != 4 && parts != 6) || strings.ContainsAny(request.Path, "?# ") {
			t.Errorf("path %q is not the route's", request.Path)
		}
	})
}
