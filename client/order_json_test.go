package client

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const (
	usualResult = `{"status":201,"replayed":false,"order":{"id":"019b5c1e-7a10-7c3e-8f00-5d1c0a9b7e21","customer":"buyer-1",` +
		`"status":"confirmed","payment":"external","lines":[{"sku":"shoe","quantity":1,"unit_price":10,"refunded":0,"discount":0}],"total":10,` +
		`"refunds":[],"reference":null,"payment_reference":null,"created_at":"2030-01-01T00:00:00.125Z","expires_at":null,` +
		`"confirmed_at":"2030-01-01T00:00:00.125Z","business_date":"2030-01-01","place":null,"ticket":null,"coupon":null,` +
		`"subtotal":10,"discount":0,"points":0,"due":10,"earned":0,"replaces":null}}`
	unusualResult = `{"status":201,"replayed":true,"newer":[{"a":"]}\""}],"order":{"id":"2","customer":"하나 \"\\\u00e9","status":"held",` +
		`"payment":"points","lines":[{"sku":"a","quantity":2,"unit_price":9223372036854775807,"refunded":1,"discount":8,"newer":1.5},{"sku":"ab"}],` +
		`"total":-3,"refunds":[{"lines":[{"sku":"a","quantity":1}],"amount":4,"restock":true,"at":"2030-01-02T00:00:00Z"}],` +
		`"place":1,"ticket":"t","location":"l","waitlist":"w","entry":"0e","commitment":"0c","coupon":"C","subtotal":2,"discount":3,"points":4,"due":5,"earned":6,"replaces":"7",` +
		`"reference":"r","payment_reference":"p","expires_at":"2030-01-03T00:00:00Z","newer":null}}`
	refusedResult = `{"status":409,"problem":{"type":"urn:till:problem:sold_out","status":409,"code":"sold_out","detail":"d","sku":"shoe"}}`
)

func answerOf(results ...string) string { return `{"data":[` + strings.Join(results, ",") + `]}` }

// scansLikeEncodingJSON reports whether the scanner took the text, which it must then have read rightly.
func scansLikeEncodingJSON(t *testing.T, text string) bool {
	t.Helper()
	var got, want batchAnswer
	if !got.scan([]byte(text)) {
		return false
	}
	if err := json.Unmarshal([]byte(text), &want); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("%s\nwas read as %+v, want %+v and error %v", text, got, want, err)
	}
	return true
}

func TestScannerAgreesWithEncodingJSONOrGivesUp(t *testing.T) {
	t.Parallel()
	text := answerOf(usualResult, unusualResult, refusedResult, refusedResult)
	if !scansLikeEncodingJSON(t, text) {
		t.Fatal("the scanner gave up on an answer as till spells it")
	}
	for i := range len(text) {
		scansLikeEncodingJSON(t, text[:i])
		for _, other := range []string{"", " ", `"`, `\`, ",", "}", "]", "0", "\xff", "\n"} {
			scansLikeEncodingJSON(t, text[:i]+other+text[i+1:])
		}
	}
}

func TestAnswerThatAProxyReformattedIsStillRead(t *testing.T) {
	var got, want batchAnswer
	text := answerOf(usualResult, refusedResult)
	want.scan([]byte(text))
	if err := got.decode([]byte(strings.Replace(text, `"problem":`, "\n\"problem\": ", 1))); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and error %v, want %+v", got, err, want)
	}
}

// fill sets every field, so that one which is added to NewOrder must be added to appendJSON too.
func fill(value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		value.SetString("a \"\\\x01<é")
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem())
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 2, 2))
		fill(value.Index(0))
	case reflect.Struct:
		for _, member := range value.Fields() {
			fill(member)
		}
	default:
		value.SetInt(-7)
	}
}

func TestOrderIsWrittenAsEncodingJSONWouldWriteIt(t *testing.T) {
	var full NewOrder
	fill(reflect.ValueOf(&full).Elem())
	full.Otherwise = append(full.Otherwise, Choice{Lines: []Quantity{}}, Choice{Location: "north"})
	for _, order := range []NewOrder{full, {Lines: []Quantity{}}} {
		got, _ := order.appendJSON(nil)
		if want, err := encode(order); err != nil || string(got) != string(want) {
			t.Errorf("got %s, want %s and error %v", got, want, err)
		}
	}
}

// BenchmarkBatchJSON is what the client spends on writing an order of a batch and reading its result.
func BenchmarkBatchJSON(b *testing.B) {
	const size = 100
	order := NewOrder{Customer: "buyer-1", Lines: []Quantity{{SKU: "shoe", Quantity: 1}}, Payment: PaymentExternal}
	text, orders := []byte(answerOf(slices.Repeat([]string{usualResult}, size)...)), make([]encodedOrder, size)
	for b.Loop() {
		for i := range orders {
			orders[i], _ = encodeOrder(order)
		}
		batchBody(orders)
		if err := new(batchAnswer).decode(text); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/order")
}
